test_that("the default regression fits dirty rows as well as it fits the clean ones alone", {
  test <- surface_data(500, seed = 99)
  for (seed in 1:3) {
    data <- surface_data(500, seed = seed)
    bad <- seq_len(c(50, 100, 150)[seed])
    shift <- withr::with_seed(seed, runif(length(bad), 3, 10)) * sd(data$y)
    data$y[bad] <- data$y[bad] + if (seed == 1) 2 * shift * c(-1, 1) else shift
    error <- function(fit) root_mean_square(predict(fit, test$x) - test$y)
    fit <- sturdy_svm(data$x, data$y)
    expect_lt(error(fit), 1.15 * error(sturdy_svm(data$x[-bad, ], data$y[-bad])))
    expect_equal(fit$y_scale, sd(data$y[-bad]), tolerance = 0.3)
    expect_gt(mean(bad %in% outliers(fit)$row), 0.9)
  }
})

test_that("a row of enormous leverage barely moves a polynomial fit", {
  data <- surface_data(300)
  fit <- function(x, y) sturdy_svm(x, y, kernel = kernel_polynomial(coef0 = 1))
  wild <- data$x
  wild[7, 2] <- 1e12
  expect_no_warning(disturbed <- fit(wild, data$y))
  expect_within(predict(disturbed, data$x), predict(fit(data$x[-7, ], data$y[-7]), data$x), 0.1)
  expect_true(7 %in% outliers(disturbed)$row)
})

clouds <- function(rows, seed, positive = 0.5, gap = 0.9) {
  withr::local_seed(seed)
  y <- runif(rows) < positive
  x <- matrix(rnorm(rows * 6), rows)
  x[, 1:2] <- x[, 1:2] + ifelse(y, gap, -gap) / sqrt(2)
  list(x = x, y = factor(y))
}

test_that("a rare class at one end of the data is not taken for flipped labels", {
  for (gap in c(1, 1.5, 3)) {
    data <- clouds(3000, 3, positive = 0.1, gap = gap)
    fit <- function(...) sturdy_svm(data$x, data$y, kernel = kernel_linear(), ...)
    expect_gt(mean(fitted(fit()) == fitted(fit(loss = loss_hinge()))), 0.97)
    expect_identical(fit()$loss, sturdy_svm(data$x, data$y, kernel = kernel_rbf())$loss)
  }
})

test_that("flipped labels deep in the other class are listed as outliers", {
  data <- clouds(400, 4, gap = 3)
  dirty <- factor(xor(data$y == "TRUE", seq_len(400) <= 20))
  found <- outliers(sturdy_svm(data$x[, 1:2], dirty))$row
  expect_gte(sum(found <= 20), 18)
  expect_lte(sum(found > 20), 4)
})
