#' Tidy a sparse twin SVM
#'
#' @param x A fit from [twin_svm()].
#' @param path `TRUE` for the coefficients at every `lambda`, not only the chosen one.
#' @param data The data that the model was fitted to.
#' @param newdata Other rows to predict, in place of `data`.
#' @inheritParams predict.sturdy_svm
#' @param ... Must be empty.
#' @return A tibble, or a data frame if the tibble package is not installed.
#'
#'   `tidy()` has a row for the intercept and each slope that is not zero: `term`,
#'   `estimate`, `lambda`, and with more than two classes `pair`. `glance()` has one row: `task`,
#'   `lambda`, `features`, `objective`, `cv_error` and `bic` (`NA` unless it chose `lambda`),
#'   `converged` and `nobs`. `augment()` is the data with `.fitted`, `.resid`, and probabilities or
#'   an interval, as
#'   [for a support vector machine][tidy.sturdy_svm].
#' @examples
#' fit <- twin_svm(mpg ~ ., mtcars, features = 3)
#' tidy(fit)
#' glance(fit)
#' augment(fit, mtcars)
#' @export
tidy.twin_svm <- function(x, path = FALSE, ...) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()))
  lambdas <- if (check_flag(path)) x$path$lambda else x$lambda
  parts <- lapply(lambdas, function(lambda) {
    values <- as.matrix(stats::coef(x, lambda = lambda))
    tidy_coefficients(values, values != 0 | row(values) == 1L, lambda = lambda)
  })
  do.call(rbind, parts)
}

#' @rdname tidy.twin_svm
#' @export
glance.twin_svm <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  step <- x$path[x$chosen, ]
  as_tidy_frame(
    task = x$task, lambda = x$lambda, features = step$features, objective = step$objective,
    cv_error = step$cv_error %||% NA_real_, bic = step$bic %||% NA_real_, converged = x$converged,
    nobs = length(x$y)
  )
}

#' @rdname tidy.twin_svm
#' @export
augment.twin_svm <- function(x, data = NULL, newdata = NULL, ..., interval = "none", level = 0.95) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()), aliases = newdata_aliases)
  level <- check_interval(interval, level, x)
  if (!is.null(newdata)) {
    return(augment_with_uncertainty(x, newdata, level))
  }
  ends <- if (!is.null(data)) lapply(interval_columns(x, data, level), `[`, x$rows)
  augment_training(x, data, c(ends, probability_columns(x$probabilities)))
}

# New rows with their predictions, and their probabilities or intervals. The rows have given their
# warnings by the time that those are asked for.
augment_with_uncertainty <- function(fit, newdata, level) {
  fitted <- predict(fit, newdata)
  extra <- suppressWarnings(classes = "sturdysvm_warning", c(
    interval_columns(fit, newdata, level),
    if (!is.null(fit$calibration)) probability_columns(predict(fit, newdata, "prob"))
  ))
  augment_newdata(fit, newdata, fitted, extra)
}
