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
  list(x = x, y = factor(y), score = x[, 1] + x[, 2])
}

test_that("a linear classifier recovers from flips of its most confident labels", {
  # Heavy tails give the confident rows enough leverage to turn a convex fit around.
  spread_out <- function(rows, seed) {
    withr::local_seed(seed)
    x <- matrix(rt(rows * 5, df = 3), rows)
    score <- x[, 1] + x[, 2]
    list(x = x, y = score + rlogis(rows) > 0, score = score)
  }
  test <- spread_out(3000, 2)
  accuracy <- function(x, y, ...) {
    fit <- sturdy_svm(x, factor(y), kernel = kernel_linear(), ...)
    mean(predict(fit, test$x) == test$y)
  }
  for (rows in c(600, 5000)) {
    data <- spread_out(rows, 1)
    clean <- accuracy(data$x, data$y, loss = loss_hinge())
    results <- vapply(list(data$score, abs(data$score)), function(confidence) {
      dirty <- xor(data$y, rank(-confidence) <= rows / 10)
      c(
        hinge = accuracy(data$x, dirty, loss = loss_hinge()), default = accuracy(data$x, dirty),
        sparse = accuracy(Matrix::Matrix(data$x, sparse = TRUE), dirty)
      )
    }, numeric(3))
    lost <- clean - rowMeans(results)
    expect_gt(lost[["hinge"]], 0.05)
    expect_lt(lost[["default"]], lost[["hinge"]] / 3)
    expect_equal(results["sparse", ], results["default", ], tolerance = 0.005)
  }
})

test_that("a rare class at one end of the data is not taken for flipped labels", {
  for (gap in c(1, 1.5, 3)) {
    data <- clouds(3000, 3, positive = 0.1, gap = gap)
    fit <- function(...) sturdy_svm(data$x, data$y, kernel = kernel_linear(), ...)
    expect_gt(mean(fitted(fit()) == fitted(fit(loss = loss_hinge()))), 0.97)
    expect_identical(fit()$loss, sturdy_svm(data$x, data$y)$loss)
  }
})

test_that("flipped labels deep in the other class are listed as outliers", {
  data <- clouds(400, 4, gap = 3)
  dirty <- factor(xor(data$y == "TRUE", seq_len(400) <= 20))
  found <- outliers(sturdy_svm(data$x[, 1:2], dirty))$row
  expect_gte(sum(found <= 20), 18)
  expect_lte(sum(found > 20), 4)
})
