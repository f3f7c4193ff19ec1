nu_fit <- function(data, nu, ...) {
  sturdy_svm(data$x, data$y, loss = loss_nu(nu), scale = "sd", threads = 1, ...)
}

test_that("nu fits have e1071's decision values", {
  skip_if_not_installed("e1071")
  cases <- expand.grid(nu = c(0.25, 0.6), classes = c(0, 2, 3), rows = c(60, 700))
  for (k in seq_len(nrow(cases))) {
    data <- surface_data(cases$rows[k], cases$classes[k], seed = k)
    type <- if (cases$classes[k] == 0) "nu-regression" else "nu-classification"
    new <- data$x[1:50, ] + 0.05
    peer <- e1071_decisions(data$x, data$y, new, type = type, nu = cases$nu[k], tolerance = 1e-8)
    at <- function(tolerance) {
      fit <- nu_fit(data, cases$nu[k], cost = 1, control = svm_control(tolerance))
      expect_true(fit$converged)
      decisions(fit, new)
    }
    expect_within(at(1e-3), peer, 0.01)
    expect_within(at(1e-6), peer, 1e-3)
  }
})

test_that("nu lies between the share of errors and the share of support vectors", {
  for (seed in 1:20) {
    data <- surface_data(150, 2 * seed %% 2, seed = seed)
    nu <- withr::with_seed(seed, runif(1, 0.3, 1))
    fit <- nu_fit(data, nu, cost = 10^(seed %% 5 - 3), control = svm_control(1e-6))
    sizes <- abs(coef(fit)) / max(abs(coef(fit)))
    expect_equal(sum(sizes) / 150, nu, tolerance = 0.02)
    expect_lte(sum(sizes > 1 - 1e-9), 150 * nu + 1)
    expect_gte(length(sizes), 150 * nu - 1)
  }
})

test_that("linear, low-rank and weighted nu fits agree with their plain forms", {
  for (classes in c(0, 2)) {
    data <- surface_data(200, classes)
    values <- function(...) decisions(nu_fit(..., nu = 0.7, cost = 1), data$x)
    linear <- kernel_linear()
    by_dual <- values(data, kernel = linear, solver = "smo")
    expect_within(values(data, kernel = linear), by_dual, 0.03)
    expect_within(values(data, rank = 200), values(data), 0.03)
    rows <- c(1:200, 1:40)
    repeated <- list(x = data$x[rows, ], y = data$y[rows])
    expect_within(values(data, weights = tabulate(rows)), values(repeated), 0.01)
  }
})

test_that("a nu that cannot be met is refused with its limit", {
  data <- surface_data(100, 2)
  rare <- list(x = data$x, y = factor(1:100 <= 10))
  expect_refusal(nu_fit(rare, 0.5), "argument", "at most 0.2")
  expect_refusal(nu_fit(data, 0.01, kernel = kernel_linear()), "argument", "at least 0.[1-9]")
  expect_refusal(loss_nu(0), "argument", "above 0")
  expect_refusal(loss_bounded(loss_nu()), "argument", "under a cap")
  expect_refusal(online_svm(data$x, data$y, loss = loss_nu()), "argument", "stream")
})

test_that("nu can be tuned, and a constant response is fitted", {
  withr::local_seed(1)
  tuned <- tune_svm(dist ~ speed, cars,
    loss = loss_nu(), grid = list(nu = c(0.2, 0.8), cost = c(1, 4)), folds = 2
  )
  expect_length(unique(tuned$results$rmse), 4L)
  expect_equal(unname(fitted(sturdy_svm(1:10, rep(3, 10), loss = loss_nu()))), rep(3, 10))
})
