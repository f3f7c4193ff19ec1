# Rare columns, a few well-filled ones, and one with a large offset.
mixed_density_problem <- function(rows = 300, columns = 60, seed = 1) {
  set.seed(seed)
  density <- c(1, 0.7, 0.3, rep(0.04, columns - 3))
  x <- vapply(density, function(p) stats::rexp(rows) * (stats::runif(rows) < p), numeric(rows))
  signal <- drop(scale(x %*% stats::rnorm(columns)))
  x[, 1L] <- x[, 1L] + 1e6
  y <- signal + stats::rnorm(rows, sd = 0.3)
  list(dense = x, sparse = Matrix::Matrix(x, sparse = TRUE), y = y, class = factor(y > 0))
}

decisions <- function(fit, x) unname(predict(fit, x, type = "decision"))

expect_within <- function(actual, expected, distance, label = NULL) {
  testthat::expect_lt(max(abs(actual - expected)), distance, label = label)
}
