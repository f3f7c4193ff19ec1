#' Coefficients, fitted values and residuals of a support vector machine
#'
#' @param object A fit from [sturdy_svm()].
#' @param ... Must be empty.
#' @return For a linear kernel, `coef()` gives the intercept and the slopes in the units of the
#'   data. For other kernels it gives the support vectors' coefficients on the scaled data, named by
#'   row. With more than two classes it is a matrix with a column for each pair.
#'
#'   `fitted()` and `residuals()` give a value for each row used, and `NA` for those left out by
#'   [na.exclude()]. A classifier's residual is 1 for a misclassified row and otherwise 0.
#' @examples
#' fit <- sturdy_svm(mpg ~ wt + hp, mtcars, kernel = kernel_linear())
#' coef(fit)
#' head(cbind(fitted(fit), residuals(fit)))
#' @export
coef.sturdy_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  columns <- if (is_linear(object$kernel)) user_slopes else support_coefficients
  values <- lapply(object$machines, columns, object)
  if (length(values) == 1L) {
    return(values[[1L]])
  }
  do.call(cbind, stats::setNames(values, colnames(class_pairs(object$levels))))
}

user_slopes <- function(machine, fit) {
  slopes <- fit$y_scale * machine$slopes / fit$scaling$scale
  intercept <- fit$y_center + fit$y_scale * machine$intercept - sum(slopes * fit$scaling$center)
  features <- fit$blueprint$all_features
  slopes <- c(slopes, 0)[match(features, fit$blueprint$features, length(slopes) + 1L)]
  stats::setNames(c(intercept, slopes), c("(Intercept)", features))
}

support_coefficients <- function(machine, fit) {
  values <- numeric(length(fit$support))
  values[machine$rows] <- machine$coef
  stats::setNames(values, fit$row_names[match(fit$support, fit$rows)] %||% fit$support)
}

#' @rdname coef.sturdy_svm
#' @export
fitted.sturdy_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  fitted_values(object, "response")
}

#' @rdname coef.sturdy_svm
#' @export
residuals.sturdy_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  by_training_row(object, training_residuals(object))
}

training_residuals <- function(fit) residuals_of(fit$y, fit$fitted)

fitted_values <- function(fit, type) {
  if (type == "response" || fit$task == "regression") {
    return(by_training_row(fit, fit$fitted))
  }
  if (type == "prob") {
    return(by_training_row(fit, fit$probabilities))
  }
  if (is.null(fit$decision)) {
    stop_sturdy("argument", c(
      "A fit with more than two classes does not keep its decision values.",
      i = "Pass the training data as {.arg newdata}."
    ))
  }
  by_training_row(fit, fit$decision)
}

by_training_row <- function(fit, values) {
  stats::naresid(fit$na_action, name_rows(values, fit$row_names))
}

#' @export
nobs.sturdy_svm <- function(object, ...) length(object$y)
