#' Tidy a sparse twin SVM
#'
#' @param x A fit from [twin_svm()].
#' @param path `TRUE` for the coefficients at every `lambda`, not only the chosen one.
#' @param data The data that the model was fitted to.
#' @param newdata Other rows to predict, in place of `data`.
#' @param ... Must be empty.
#' @return A tibble. `tidy()` has a row for the intercept and each slope that is not zero: `term`,
#'   `estimate`, `lambda`, and with more than two classes `pair`. `glance()` has one row: `lambda`,
#'   `features`, `objective`, `cv_error` and `bic` (`NA` unless it chose `lambda`), `converged` and
#'   `nobs`. `augment()` is the data with `.fitted`, and for the training rows of a regression
#'   `.resid`.
#' @examples
#' fit <- twin_svm(mpg ~ ., mtcars, features = 3)
#' tidy(fit)
#' glance(fit)
#' augment(fit, mtcars)
#' @export
tidy.twin_svm <- function(x, path = FALSE, ...) {
  check_format(x)
  check_dots_empty(..., known = names(formals()))
  lambdas <- if (check_flag(path)) x$path$lambda else x$lambda
  parts <- lapply(lambdas, function(lambda) {
    values <- as.matrix(stats::coef(x, lambda = lambda))
    at <- which(values != 0 | row(values) == 1L, arr.ind = TRUE)
    as_tidy_frame(
      pair = colnames(values)[at[, 2L]], term = rownames(values)[at[, 1L]], estimate = values[at],
      lambda = lambda
    )
  })
  do.call(rbind, parts)
}

#' @rdname tidy.twin_svm
#' @export
glance.twin_svm <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  step <- x$path[x$chosen, ]
  as_tidy_frame(
    lambda = x$lambda, features = step$features, objective = step$objective,
    cv_error = step$cv_error %||% NA_real_, bic = step$bic %||% NA_real_, converged = x$converged,
    nobs = length(x$y)
  )
}

#' @rdname tidy.twin_svm
#' @export
augment.twin_svm <- function(x, data = NULL, newdata = NULL, ...) {
  check_format(x)
  check_dots_empty(..., known = names(formals()))
  if (!is.null(newdata)) {
    return(augment_frame(newdata, .fitted = stats::predict(x, newdata)))
  }
  if (is.null(data)) {
    stop_sturdy("argument", c(
      "The fit does not keep its data.",
      i = "Pass the data that it was fitted to as {.arg data}, or other rows as {.arg newdata}."
    ))
  }
  used <- match(seq_len(max(NROW(data), x$rows)), x$rows)
  augment_frame(
    data,
    .fitted = x$fitted[used], .resid = if (x$task == "regression") training_residuals(x)[used]
  )
}
