#' Tidy a support vector machine
#'
#' @param x A fit from [sturdy_svm()].
#' @param data The data that the model was fitted to, with any rows that it left out.
#' @param newdata Other rows to predict, in place of `data`.
#' @inheritParams predict.sturdy_svm
#' @param interval `"none"`, or in regression `"prediction"`.
#' @param ... Must be empty.
#' @return A tibble, or a data frame if the tibble package is not installed.
#'
#'   `tidy()` has the values of [coef()][coef.sturdy_svm] as `term` and `estimate`, and with more
#'   than two classes `pair`. A term is the intercept or a feature for a linear kernel, and
#'   otherwise the row of a support vector.
#'
#'   `glance()` has one row: `task`, `loss`, `kernel`, `cost`, `support` (the number of support
#'   vectors), `set_aside` (of [outliers()]), the training `mae` and `rmse` or `error_rate`,
#'   `converged` and `nobs`.
#'
#'   `augment()` has the columns of the data and
#'   \describe{
#'     \item{`.fitted`}{The prediction.}
#'     \item{`.resid`}{The response less the prediction; for classes, 1 if they differ and
#'       otherwise 0. For `newdata`, only if it holds the response of the fit's formula.}
#'     \item{`.lower`, `.upper`}{With `interval`, the ends of the prediction interval for a new row
#'       with these predictors: see [predict()][predict.sturdy_svm].}
#'     \item{`.prob_<class>`}{With `probability = TRUE`, each class's probability.}
#'     \item{`.weight`}{For `data`, the share of its weight that the row kept, as in [outliers()].}
#'   }
#'   These are `NA` for the rows of `data` that the fit left out.
#' @examples
#' fit <- sturdy_svm(mpg ~ wt + hp, mtcars, kernel = kernel_linear())
#' tidy(fit)
#' glance(fit)
#' augment(fit, mtcars[c("mpg", "wt", "hp")])
#' @export
tidy.sturdy_svm <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  values <- as.matrix(stats::coef(x))
  tidy_coefficients(values, values != 0 | is_linear(x$kernel))
}

#' @rdname tidy.sturdy_svm
#' @export
glance.sturdy_svm <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  weights <- case_weights(x)
  mean_error <- function(power) stats::weighted.mean(abs(training_residuals(x))^power, weights)
  regression <- x$task == "regression"
  as_tidy_frame(
    task = x$task, loss = format(x$loss), kernel = format(x$kernel), cost = x$cost,
    support = length(x$support), set_aside = sum(is_outlier(x)),
    mae = if (regression) mean_error(1), rmse = if (regression) sqrt(mean_error(2)),
    error_rate = if (!regression) mean_error(1), converged = x$converged, nobs = nobs(x)
  )
}

#' @rdname tidy.sturdy_svm
#' @export
augment.sturdy_svm <- function(x, data = NULL, newdata = NULL, ..., interval = "none",
                               level = 0.95) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()), aliases = c(newdata_aliases, predict_aliases))
  level <- check_interval(interval, level, x)
  if (is.null(newdata)) {
    ends <- if (!is.null(data)) lapply(interval_columns(x, data, level), `[`, x$rows)
    extra <- c(ends, probability_columns(x$probabilities), list(.weight = kept_weights(x)))
    return(augment_training(x, data, extra))
  }
  if (is.null(x$calibration)) {
    return(augment_newdata(x, newdata, extra = interval_columns(x, newdata, level)))
  }
  probabilities <- predict(x, newdata, "prob")
  classes <- most_probable(probabilities, x$class_weights)
  augment_newdata(x, newdata, classes, probability_columns(probabilities))
}

# NULL without a `level`.
interval_columns <- function(fit, data, level) {
  if (!is.null(level)) {
    ends <- predict(fit, data, interval = "prediction", level = level)
    list(.lower = ends[, "lwr"], .upper = ends[, "upr"])
  }
}

probability_columns <- function(probabilities) {
  if (!is.null(probabilities)) {
    stats::setNames(table_columns(probabilities), paste0(".prob_", colnames(probabilities)))
  }
}
