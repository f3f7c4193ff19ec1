linear_problem <- function(task, rows = 120, columns = 5, density = 1, seed = 1) {
  withr::local_seed(seed)
  x <- matrix(rnorm(rows * columns) * (runif(rows * columns) < density), rows)
  signal <- drop(scale(x %*% rnorm(columns))) + rnorm(rows, sd = 0.4) + 0.3
  regression <- task == "regression"
  y <- if (regression) add_outliers(signal, 0.1, c(3, 6)) else flip_labels(sign(signal), 0.1)
  list(
    x = if (density < 1) Matrix::Matrix(x, sparse = TRUE) else x, y = y, task = task,
    weights = runif(rows, 0.5, 1.5), cost = 0.7, gram = tcrossprod(x),
    sign = if (regression) rep(1, rows) else -y
  )
}

fit_linear <- function(x, y, ..., tolerance = 1e-3, threads = 1) {
  control <- svm_control(tolerance)
  sturdy_svm(x, y, kernel = kernel_linear(), control = control, threads = threads, ...)
}

# The fit as one of the linear kernel's columns, for the helpers that judge kernel fits.
as_kernel_fit <- function(fit) {
  fit$kernel <- kernel_polynomial(1, 1, 0)
  fit
}
