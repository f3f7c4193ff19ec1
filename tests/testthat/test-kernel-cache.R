wide_classes <- function(rows, features, classes = 2L) {
  withr::local_seed(1)
  y <- factor(sample(classes, rows, replace = TRUE))
  x <- matrix(rnorm(rows * features), rows) + outer(as.integer(y), rep(0.15, features))
  list(x = x, y = y)
}

fit_within <- function(cache_mb, data, ..., threads = 1) {
  control <- svm_control(tolerance = 1e-4, cache_mb = cache_mb)
  sturdy_svm(data$x, data$y, ..., cost = 1, scale = FALSE, control = control, threads = threads)
}

# With 2,200 rows, 3 MB hold a sixth of the columns and 0.1 MB too few to keep any.
test_that("the fit is the same whether all, some or none of the kernel is kept", {
  data <- wide_classes(2200, 320)
  for (loss in list(loss_hinge(), loss_squared())) {
    decisions <- lapply(list(0.1, 3, NULL), function(cache_mb) {
      fit <- fit_within(cache_mb, data, loss = loss, kernel = kernel_rbf(1 / 320))
      expect_true(fit$machines[[1L]]$converged)
      predict(fit, data$x[1:200, ], type = "decision")
    })
    expect_lt(max(abs(decisions[[2L]] - decisions[[1L]])), 1e-3)
    expect_lt(max(abs(decisions[[3L]] - decisions[[1L]])), 1e-3)
  }
})

test_that("kept kernels of pairs of classes agree with e1071, dense or sparse", {
  skip_if_not_installed("e1071")
  skip_if_not_installed("Matrix")
  data <- wide_classes(601, 203, 3L)
  data$x[abs(data$x) < 0.5] <- 0
  sorted <- order(data$y)
  theirs <- e1071::svm(data$x[sorted, ], data$y[sorted], scale = FALSE, tolerance = 1e-4)
  expected <- -attr(predict(theirs, data$x, decision.values = TRUE), "decision.values")
  for (x in list(data$x, Matrix::Matrix(data$x, sparse = TRUE))) {
    kernel <- kernel_rbf(1 / 203)
    fit <- fit_within(NULL, list(x = x, y = data$y), loss = loss_hinge(), kernel = kernel)
    expect_lt(max(abs(predict(fit, x, type = "decision") - expected)), 1e-3)
  }
})

test_that("a kept kernel gives the same fit on any number of threads", {
  for (classes in c(2L, 5L)) {
    data <- wide_classes(2200, 320, classes)
    for (cache_mb in list(3, NULL)) {
      fits <- lapply(1:2, function(threads) {
        fit_within(cache_mb, data, loss = loss_hinge(), threads = threads)$machines
      })
      expect_identical(fits[[1L]], fits[[2L]])
    }
  }
})

test_that("the default cache follows the machine's memory, and a given one is kept", {
  tall <- matrix(0, 20000L, 1L)
  expect_equal(cache_megabytes(svm_control(cache_mb = 50), tall), 50)
  expect_equal(cache_megabytes(svm_control(), tall[1:100, , drop = FALSE]), 200)
  expect_lte(cache_megabytes(svm_control(), tall), max(200, ps::ps_system_memory()$total / 4e6))
  expect_error(svm_control(cache_mb = 0), "cache_mb")
})

test_that("the default cache leaves room in a container or a batch job", {
  megabytes <- cache_megabytes(svm_control(), matrix(0, 20000L, 1L), container = 1e9)
  expect_equal(megabytes, 250, tolerance = 0.01)
})
