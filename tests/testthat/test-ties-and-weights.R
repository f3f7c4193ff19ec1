test_that("rows on the boundary get the same class in any row order", {
  for (seed in 1:4) {
    withr::local_seed(seed)
    x <- matrix(sample(1:5, 12500, TRUE), 2500)
    y <- xor(x[, 1] - x[, 2] + rnorm(2500, sd = 0.5) > 0, runif(2500) < 0.15)
    for (loss in list(NULL, loss_baen(), loss_hinge())) {
      classes <- function(rows) {
        predict(sturdy_svm(x[rows, ], y[rows], loss = loss, kernel = kernel_linear()), x)
      }
      expect_lt(mean(classes(1:2500) != classes(2500:1)), 0.005)
    }
  }
})

test_that("the small decision values of a small cost are not taken for ties", {
  flowers <- droplevels(iris[1:100, ])
  fit <- sturdy_svm(Species ~ ., flowers, loss = loss_squared(), cost = 1e-6)
  expect_identical(unname(fitted(fit)), flowers$Species)
})

test_that("with the cost left open, only the ratios of the weights matter", {
  shares <- withr::with_seed(1, prop.table(rlnorm(150, 0, 0.5)))
  for (model in list(Sepal.Width ~ ., Species ~ .)) {
    values <- function(total) {
      fit <- sturdy_svm(model, iris, kernel = kernel_rbf(), weights = shares * total)
      predict(fit, iris, type = "decision")
    }
    expect_within(values(1), values(3e8), 0.005)
  }
})
