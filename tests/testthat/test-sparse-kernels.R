skip_if_not_installed("Matrix")

tight <- svm_control(tolerance = 1e-6)

test_that("sparse and dense copies give the same model, whichever kind of row is predicted", {
  data <- mixed_density_problem()
  new <- mixed_density_problem(70, seed = 2)
  kernels <- list(kernel_rbf(), kernel_laplace(), kernel_polynomial(3, coef0 = 1), kernel_linear())
  for (kernel in kernels) {
    for (loss in list(loss_epsilon(), loss_squared())) {
      fits <- lapply(data[c("dense", "sparse")], sturdy_svm, data$y,
        kernel = kernel, loss = loss, control = tight, intercept = "penalised", threads = 1
      )
      expected <- decisions(fits$dense, new$dense)
      expect_within(decisions(fits$dense, new$sparse), expected, 1e-7)
      expect_within(decisions(fits$sparse, new$dense), expected, 1e-4)
      expect_within(decisions(fits$sparse, new$sparse), expected, 1e-4)
      expect_within(decisions(fits$sparse, new$sparse[3, , drop = FALSE]), expected[3], 1e-4)
    }
  }
})

test_that("pairs of classes, zero rows and threads work on sparse data", {
  data <- mixed_density_problem(700)
  y <- cut(data$y, c(-Inf, -0.5, 0.5, Inf))
  fit <- function(x, threads) sturdy_svm(x, y, loss = loss_hinge(), threads = threads)
  sparse <- fit(data$sparse, 1)
  expect_within(decisions(sparse, data$sparse), decisions(fit(data$dense, 1), data$dense), 0.005)
  expect_identical(fit(data$sparse, 2)$machines, sparse$machines)
  expect_length(predict(sparse, data$sparse[0, ]), 0L)
})

test_that("rows that share a wild cell in a rare column keep their distance", {
  data <- mixed_density_problem()
  data$dense[1:2, 10] <- 1e12
  fit <- function(x) sturdy_svm(x, data$y, loss = loss_squared(), scale = FALSE, control = tight)
  sparse <- Matrix::Matrix(data$dense, sparse = TRUE)
  expect_within(decisions(fit(sparse), sparse), decisions(fit(data$dense), data$dense), 1e-4)
})

test_that("a matrix that could not be made dense is fitted, and has no common column", {
  set.seed(1)
  rows <- 2000
  x <- Matrix::sparseMatrix(rep(seq_len(rows), 50), sample(1e5), x = stats::runif(1e5))
  y <- stats::rnorm(rows)
  fit <- sturdy_svm(x, y,
    loss = loss_squared(), kernel = kernel_rbf(0.05), cost = 1, scale = FALSE, control = tight
  )
  expect_s4_class(fit$vectors, "dgCMatrix")
  norms <- Matrix::rowSums(x^2)
  kernel <- exp(-0.05 * outer(norms[1:5], norms, `+`))
  diag(kernel) <- 1
  expected <- drop(kernel %*% coef(fit)) + fit$machines[[1L]]$intercept
  expect_within(decisions(fit, x[1:5, ]), expected, 1e-4)
  expect_within(2 * (y[1:5] - expected), coef(fit)[1:5], 1e-3)
})

test_that("bias scores of sparse and dense copies agree", {
  data <- mixed_density_problem()
  expect_equal(bias_scores(data$sparse), bias_scores(data$dense), tolerance = 1e-8)
})
