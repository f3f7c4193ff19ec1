# A smooth surface in three features with noise: numbers, or two or more classes cut from them.
surface_data <- function(rows, classes = 0, columns = 3, seed = 1) {
  withr::local_seed(seed)
  x <- matrix(rnorm(rows * columns), rows, dimnames = list(NULL, paste0("x", seq_len(columns))))
  truth <- sin(2 * x[, 1]) + x[, 2] - 0.5 * x[, 3]^2
  y <- truth + rnorm(rows, sd = 0.3)
  if (classes > 0) y <- factor(letters[ceiling(classes * rank(y) / rows)])
  list(x = x, y = y, truth = truth)
}

convex_loss_for <- function(y) if (is.factor(y)) loss_hinge() else loss_epsilon(0.1)

# e1071's decision values, in this package's sign and column order.
e1071_decisions <- function(x, y, newdata, ...) {
  fit <- e1071::svm(x, y, ..., fitted = FALSE)
  predicted <- predict(fit, newdata, decision.values = TRUE)
  if (!is.factor(y)) {
    return(unname(predicted))
  }
  values <- attr(predicted, "decision.values")
  pairs <- strsplit(colnames(values), "/")
  signs <- vapply(pairs, function(pair) if (pair[1] < pair[2]) -1 else 1, 0)
  columns <- order(vapply(pairs, function(pair) paste(sort(pair), collapse = "/"), ""))
  drop(unname(t(t(values) * signs)[, columns]))
}

root_mean_square <- function(values) sqrt(mean(values^2))
