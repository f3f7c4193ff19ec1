noisy_rows <- function(size, noise = function(data) rnorm(nrow(data), sd = 0.3)) {
  data <- data.frame(a = runif(size, -2, 2), b = runif(size), idle = rnorm(size))
  data$y <- 2 * sin(data$a) + noise(data)
  data
}

interval_for <- function(fit, data, level = 0.9) {
  as.data.frame(predict(fit, data, interval = "prediction", level = level))
}

coverage <- function(ends, y) mean(y >= ends$lwr & y <= ends$upr)

test_that("intervals cover their level, for automatic and classical fits", {
  withr::local_seed(1)
  train <- noisy_rows(800)
  test <- noisy_rows(4000)
  for (fit in list(sturdy_svm(y ~ ., train), sturdy_svm(y ~ ., train, loss = loss_epsilon()))) {
    for (level in c(0.5, 0.9)) {
      ends <- interval_for(fit, test, level)
      expect_within(coverage(ends, test$y), level, 0.04)
      expect_equal(mean(ends$upr - ends$lwr), 0.6 * qnorm((1 + level) / 2), tolerance = 0.12)
    }
    expect_equal(ends$fit, predict(fit, test))
  }
})

test_that("they are wider where the noise is larger, also along a variable that moves no mean", {
  withr::local_seed(1)
  noise <- function(data) rnorm(nrow(data), sd = 0.1 + 0.9 * data$b)
  fit <- sturdy_svm(y ~ ., noisy_rows(1500, noise), cost = 1)
  test <- noisy_rows(6000, noise)
  ends <- interval_for(fit, test)
  for (rows in split(seq_len(6000), cut(test$b, 3))) {
    expect_within(coverage(ends[rows, ], test$y[rows]), 0.9, 0.04)
  }
  widths <- ends$upr - ends$lwr
  expect_gt(mean(widths[test$b > 0.8]) / mean(widths[test$b < 0.2]), 3)
})

test_that("they are lopsided under skewed noise, and stop where the response does", {
  withr::local_seed(1)
  noise <- function(data) rexp(nrow(data))
  test <- noisy_rows(4000, noise)
  ends <- interval_for(sturdy_svm(y ~ ., noisy_rows(1000, noise), cost = 1), test)
  expect_gt(mean(ends$upr - ends$fit), 1.5 * mean(ends$fit - ends$lwr))
  expect_within(c(mean(test$y < ends$lwr), mean(test$y > ends$upr)), c(0.05, 0.05), 0.025)
  amounts <- transform(noisy_rows(300), y = pmax(y, 0))
  expect_identical(min(interval_for(sturdy_svm(y ~ ., amounts, cost = 1), amounts)$lwr), 0)
})

test_that("errors in the training data do not widen them", {
  withr::local_seed(1)
  train <- transform(noisy_rows(800), y = add_outliers(y, 0.2, c(3, 10)))
  test <- noisy_rows(4000)
  for (fit in list(sturdy_svm(y ~ ., train), sturdy_svm(y ~ ., train, cost = 3))) {
    expect_within(coverage(interval_for(fit, test), test$y), 0.9, 0.04)
  }
})

test_that("a short table's intervals come from folds that each learn their own kernel", {
  fit <- sturdy_svm(mpg ~ ., mtcars)
  ends <- interval_for(fit, mtcars)
  expect_gt(optimism(fit), max_optimism)
  fit$held_out$decision <- fit$held_out$decision + 1
  expect_identical(interval_for(fit, mtcars), ends)
})

test_that("the quantiles are conformal, and go on smoothly beyond the last residual", {
  values <- c(3, 1, 2, 5, 4, 9, 7, 8, 6)
  at <- function(prob) conformal_quantile(values, rep(1, 9), prob)
  expect_equal(c(at(0.5), at(0.8), at(0.9)), c(5, 8, 9))
  expect_equal(at(0.9 + 1e-9), 9, tolerance = 1e-6)
  expect_gt(at(0.99), at(0.95))
})

test_that("a row's held-out noise is that of a model without the row", {
  withr::local_seed(1)
  basis <- cbind(1, runif(200))
  roots <- sqrt(abs(rnorm(200, sd = exp(2 * basis[, 2]))))
  refit <- sapply(1:20, function(i) {
    sum(basis[i, ] * fit_log_lines(basis[-i, ], roots[-i], rep(1, 199))$coef)
  })
  expect_within(fit_log_lines(basis, roots, rep(1, 200))$held_out[1:20], refit, 0.002)
})

test_that("there is one result per row, the same each time, and the random stream stays", {
  withr::local_seed(1)
  fit <- sturdy_svm(mpg ~ wt + hp, mtcars, loss = loss_huber())
  expect_null(fit$held_out)
  new <- replace(mtcars[1:3, ], "wt", list(c(2, NA, 3)))
  seed <- .Random.seed
  ends <- predict(fit, new, interval = "prediction")
  expect_identical(.Random.seed, seed)
  expect_identical(dimnames(ends), list(rownames(new), c("fit", "lwr", "upr")))
  expect_identical(unname(is.na(ends[, "upr"])), c(FALSE, TRUE, FALSE))
  recent_results$values <- NULL
  expect_identical(predict(unserialize(serialize(fit, NULL)), new, interval = "prediction"), ends)
  expect_equal(predict(fit, new[3, ], interval = "prediction"), ends[3, , drop = FALSE])
  expect_identical(dim(predict(fit, new[0, ], interval = "prediction")), c(0L, 3L))
  added <- augment(fit, newdata = new, interval = "prediction")
  expect_identical(added$.upper, unname(ends[, "upr"]))
  expect_identical(augment(fit, mtcars, interval = "prediction")$.lower[3] < mtcars$mpg[3], TRUE)
})

test_that("units, exact fits, sparse and precomputed data are handled", {
  withr::local_seed(1)
  data <- noisy_rows(120)
  x <- as.matrix(data[1:3])
  ends <- function(x, y, ...) {
    predict(sturdy_svm(x, y, loss = loss_huber(), ...), x, interval = "prediction")
  }
  expected <- ends(x, data$y)
  expect_equal(ends(x * 1e9, data$y * 1e-9) * 1e9, expected, tolerance = 0.01)
  expect_equal(c(ends(x, rep(2, 120))), rep(2, 360))
  gram <- unname(exp(-as.matrix(dist(scale(x)))^2 / 3))
  expect_equal(ends(gram, data$y, kernel = kernel_precomputed()), expected, tolerance = 0.05)
  skip_if_not_installed("Matrix")
  expect_equal(ends(Matrix::Matrix(x, sparse = TRUE), data$y), expected, tolerance = 0.01)
})

test_that("a large linear fit keeps no predictors, and still has intervals", {
  withr::local_seed(1)
  x <- matrix(rnorm(1.1e6), ncol = 50)
  y <- x[, 1] + rnorm(nrow(x))
  fit <- sturdy_svm(x, y, kernel = kernel_linear(), loss = loss_squared())
  expect_null(fit$training$x)
  ends <- interval_for(fit, x[1:5, ])
  expect_equal(ends$upr - ends$lwr, rep(2 * qnorm(0.95), 5), tolerance = 0.03)
})

test_that("an interval that cannot be given is refused", {
  fit <- sturdy_svm(dist ~ speed, cars, cost = 1)
  expect_refusal(predict(fit, cars, interval = "confidence"), "argument", "prediction")
  expect_refusal(interval_for(fit, cars, 95), "argument", "below 1")
  expect_refusal(predict(fit, interval = "prediction"), "argument", "newdata")
  expect_refusal(interval_for(sturdy_svm(Species ~ ., iris, cost = 1), iris), "argument", "prob")
  saved <- readRDS(test_path("fixtures", "regression-format-1.rds"))
  expect_refusal(interval_for(saved$fit, saved$newdata), "no_held_out", "Fit it again")
})
