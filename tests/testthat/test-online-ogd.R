# The published update, written out. `slope` is the loss's derivative and `signs` the labels as -1
# and 1, for classification.
transcribed_ogd <- function(x, y, kernel, slope, cost, rate, budget = Inf, signs = FALSE) {
  coef <- numeric()
  support <- integer()
  before <- numeric(nrow(x))
  f <- function(row) sum(coef * kernel(x[support, , drop = FALSE], row))
  for (k in seq_len(nrow(x))) {
    before[k] <- f(x[k, ])
    gradient <- if (signs) -y[k] * slope(1 - y[k] * before[k]) else slope(before[k] - y[k])
    step <- rate / sqrt(k)
    coef <- (1 - step) * coef
    if (gradient != 0) {
      coef <- utils::tail(c(coef, -step * cost * gradient), min(budget, k))
      support <- utils::tail(c(support, k), min(budget, k))
    }
  }
  list(before = before, after = apply(x[1:20, ], 1L, f), support = length(support))
}

rbf <- function(rows, row) exp(-2 * colSums((t(rows) - row)^2))

tipl_slope <- function(tau, epsilon, delta) {
  function(u) (u >= epsilon && u < delta) - tau * (u >= -delta / tau && u < -epsilon / tau)
}

unit_stream <- function(n) {
  set.seed(2)
  x <- matrix(runif(3 * n), n)
  list(x = x, y = (sin(4 * x[, 1]) + x[, 2]) / 3 + rnorm(n, sd = 0.05) + 2 * (runif(n) < 0.1))
}

expect_transcription <- function(fit, x, truth) {
  testthat::expect_equal(fitted(fit), truth$before, tolerance = 1e-9)
  testthat::expect_equal(predict(fit, x[1:20, ]), truth$after, tolerance = 1e-9)
  testthat::expect_equal(glance(fit)$support, truth$support)
}

test_that("ogd is the published update, for TIPOSVR and its three baselines", {
  data <- unit_stream(300)
  cases <- list(
    list(loss_tipl(0.8, 0.04, 0.8), tipl_slope(0.8, 0.04, 0.8)),
    list(loss_canal(0.04, 0.8), tipl_slope(1, 0.04, 0.8)),
    list(loss_pinball(0.8, 0.04), tipl_slope(0.8, 0.04, Inf)),
    list(loss_epsilon(0.04), tipl_slope(1, 0.04, Inf))
  )
  for (case in cases) {
    fit <- online_svm(
      data$x, data$y,
      method = "ogd", loss = case[[1]], kernel = kernel_rbf(2), cost = 0.5, rate = 1,
      scale = FALSE, budget = Inf
    )
    expect_transcription(fit, data$x, transcribed_ogd(data$x, data$y, rbf, case[[2]], 0.5, 1))
  }
})

test_that("ogd follows the update with every kernel, past its budget and its warm-up", {
  data <- unit_stream(1200)
  kernels <- list(
    list(kernel_rbf(2), rbf),
    list(kernel_laplace(0.7), function(rows, row) exp(-0.7 * sqrt(colSums((t(rows) - row)^2)))),
    list(kernel_linear(), function(rows, row) drop(rows %*% row)),
    list(kernel_polynomial(2, 0.5, 1.5), function(rows, row) (0.5 * drop(rows %*% row) + 1.5)^2)
  )
  for (kernel in kernels) {
    fit <- online_svm(
      data$x, data$y,
      method = "ogd", loss = loss_squared(), kernel = kernel[[1]], cost = 0.3, rate = 0.3,
      scale = FALSE, budget = 70
    )
    truth <- transcribed_ogd(data$x, data$y, kernel[[2]], function(u) 2 * u, 0.3, 0.3, 70)
    expect_transcription(fit, data$x, truth)
  }
})

test_that("ogd classifies by the same update", {
  x <- unit_stream(300)$x
  signs <- ifelse(x[, 1] > x[, 2], 1, -1)
  fit <- online_svm(
    x, signs,
    method = "ogd", loss = loss_hinge(), kernel = kernel_rbf(2), cost = 20, rate = 0.1,
    scale = FALSE
  )
  truth <- transcribed_ogd(x, signs, rbf, function(z) z > 0, 20, 0.1, signs = TRUE)
  expect_equal(predict(fit, x[1:20, ], type = "decision"), truth$after, tolerance = 1e-9)
})

test_that("ogd's default steps learn with steep losses and unbounded kernels", {
  data <- wave_stream(3000)
  data$y <- data$y + 1e6
  error <- function(...) {
    wave_error(start_online(data, method = "ogd", budget = 3000, ...), function(y, rows) y + 1e6)
  }
  expect_lt(error(), 0.2)
  expect_lt(error(loss = loss_squared(), scale = "sd"), 0.3)
  expect_lt(error(kernel = kernel_linear()), 0.6)
  expect_lt(error(kernel = kernel_polynomial(coef0 = 1)), 0.6)
})

test_that("steps that diverge are an error, and the old model still works", {
  data <- wave_stream(2000)
  fit <- start_online(data[1:2, ], method = "ogd", loss = loss_squared(), cost = 1e6, rate = 1)
  expect_error(learn(fit, data), "rate", class = "sturdysvm_error_overflow")
  expect_true(all(is.finite(predict(fit, data))))
})
