distrusted <- function(y, fitted = 0 * y + mean(y), ...) {
  which(native_judge_residuals(as.double(y), fitted, ...)$trust < 0.5)
}

test_that("real tails of many shapes are left alone", {
  withr::local_seed(1)
  shapes <- list(
    normal = function() rnorm(500), gamma = function() rgamma(500, 0.5),
    lognormal = function() rlnorm(500, 0, 1.2), counts = function() rnbinom(500, 0.3, mu = 2),
    claims = function() rbinom(1000, 1, 0.1) * rgamma(1000, 8), t = function() rt(500, 4)
  )
  for (name in names(shapes)) {
    expect_lt(mean(replicate(30, length(distrusted(shapes[[name]]())))), 1, label = name)
  }
})

test_that("errors are found at their local scale, on either side and at any size", {
  withr::local_seed(1)
  fitted <- runif(2000, 1, 10)
  y <- fitted + 0.05 * fitted * rnorm(2000)
  y[1:200] <- y[1:200] + 0.6 * fitted[1:200]
  y[201:260] <- -999
  y[261] <- 1e200
  found <- distrusted(y, fitted)
  expect_gt(mean(1:261 %in% found), 0.95)
  expect_lt(sum(found > 261), 5)
})

test_that("the verdict follows neither units nor order, and a weight of 2 is a repeated row", {
  withr::local_seed(1)
  fitted <- rnorm(300)
  y <- fitted + rnorm(300) + 9 * (1:300 <= 30)
  noise <- native_judge_residuals(y, fitted)
  other <- native_judge_residuals(rev(1e9 * y + 5), rev(1e9 * fitted + 5))
  expect_equal(rev(other$trust), noise$trust)
  expect_equal(other$reach / 1e9, noise$reach)
  weights <- sample(2, 300, TRUE)
  rows <- rep(1:300, weights)
  expect_equal(
    native_judge_residuals(y[rows], fitted[rows])$trust,
    native_judge_residuals(y, fitted, as.double(weights))$trust[rows]
  )
})

test_that("errors that are small beside the signal are set aside under every kernel", {
  withr::local_seed(2)
  data <- data.frame(x = runif(400, 0, 100))
  data$y <- data$x + rnorm(400) + 25 * (1:400 <= 80)
  for (kernel in list(kernel_learned(), kernel_linear(), kernel_rbf())) {
    fit <- sturdy_svm(y ~ x, data, kernel = kernel)
    expect_lt(abs(mean(fitted(fit) - data$x)), 0.3)
    expect_gt(sum(outliers(fit)$row <= 80), 76)
  }
})

test_that("counts and amounts keep their total, and a slipped decimal point is caught", {
  withr::local_seed(3)
  data <- data.frame(a = rnorm(1000), b = rnorm(1000))
  responses <- list(
    counts = rpois(1000, exp(-1 + 0.5 * data$a)),
    amounts = rbinom(1000, 1, plogis(2 * data$a - 2)) * rgamma(1000, 8)
  )
  for (y in responses) {
    slipped <- which(y > 2)[1L]
    fit <- sturdy_svm(data, replace(y, slipped, 10 * y[slipped]))
    expect_identical(outliers(fit)$row, slipped)
    expect_equal(sum(fitted(fit)), sum(y), tolerance = 0.1)
  }
})

test_that("a small group with a large effect is fitted, and a second mode is kept", {
  withr::local_seed(4)
  data <- data.frame(a = rnorm(600), tier = rep(c("firm", "plus", "basic"), c(5, 295, 300)))
  data$y <- 10 * data$a + 300 * (data$tier == "firm") + rnorm(600, sd = 5)
  for (kernel in list(kernel_learned(), kernel_linear())) {
    fit <- sturdy_svm(y ~ ., data, kernel = kernel)
    expect_equal(mean(fitted(fit)[1:5]), 300, tolerance = 0.1)
  }
  expected <- seq(2, 18, length.out = 2000)
  y <- ifelse(runif(2000) < rep(c(0.1, 0.1, 1, 1), each = 500), 18, 2) + rnorm(2000, sd = 0.5)
  fitted <- ifelse(expected < 10, 3.6, 18) + expected / 100
  expect_length(distrusted(y, fitted, x = matrix(expected)), 0L)
})

test_that("a linear fit withstands a cluster of high leverage", {
  withr::local_seed(5)
  x <- matrix(rnorm(300), 100)
  y <- drop(x %*% c(2, -1, 0.5)) + rnorm(100, sd = 0.3)
  x[1:25, ] <- 0.3 * x[1:25, ] + 3
  y[1:25] <- rnorm(25, -6, 0.3)
  fit <- sturdy_svm(x, y, kernel = kernel_linear())
  expect_within(coef(fit), coef(lm(y ~ x, subset = 26:100)), 0.1)
  expect_setequal(outliers(fit)$row, 1:25)
})
