area_under_curve <- function(scores, y) {
  (mean(rank(scores)[y]) - (sum(y) + 1) / 2) / sum(!y)
}

test_that("the default loss ranks a rare class as well as a logistic regression", {
  withr::local_seed(1)
  for (model in list(c(-3, 0.5, 0.3), c(-6, 2, 1), c(-10, 6, 3))) {
    x <- matrix(rnorm(8000 * 4), 8000)
    y <- runif(8000) < plogis(model[1L] + drop(x[, 1:2] %*% model[-1L]))
    train <- 1:4000
    slopes <- coef(suppressWarnings(glm(y[train] ~ x[train, ], family = binomial)))[-1L]
    fit <- sturdy_svm(x[train, ], y[train], kernel = kernel_linear(), threads = 1)
    expect_gt(
      area_under_curve(predict(fit, x[-train, ], type = "decision"), y[-train]),
      area_under_curve(x[-train, ] %*% slopes, y[-train]) - 0.01
    )
  }
})
