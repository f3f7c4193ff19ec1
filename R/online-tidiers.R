#' Tidy an online model
#'
#' @param x A model from [online_svm()] or [learn()][learn.online_svm].
#' @param data The rows of the last batch, to be joined with their predict-then-learn values.
#' @param newdata Other rows to predict, without learning from them.
#' @inheritParams predict.sturdy_svm
#' @param ... Must be empty.
#' @return A tibble, or a data frame if the tibble package is not installed.
#'
#'   `tidy()` has a row for each of at most 256 equal periods of the stream: the period's last
#'   `row`, its `mae` and `rmse` or its `error_rate`, and the same since the start as `running_*`.
#'
#'   `glance()` has one row: `method`, `task`, `nobs`, `support`, `set_aside`, `changes` and the
#'   running errors.
#'
#'   `augment()` has the columns of `data` or `newdata`, `.fitted`, and where the response is
#'   known `.resid`. With neither, the last batch's response stands for `data`. For `newdata` a
#'   classifier adds a `.prob_` column for each class, and an `interval` adds `.lower` and `.upper`.
#' @examples
#' fit <- online_svm(depth ~ lat + long, quakes)
#' tidy(fit)
#' glance(fit)
#' augment(fit, quakes)
#' @export
tidy.online_svm <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  as_tidy_frame(error_history(x))
}

#' @rdname tidy.online_svm
#' @export
glance.online_svm <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  counts <- list(
    method = x$settings$method, task = x$task, nobs = x$state$rows, support = support_count(x),
    set_aside = x$state$set_aside, changes = x$state$change_count %||% NA_real_
  )
  as_tidy_frame(counts, running_errors(x))
}

#' @rdname tidy.online_svm
#' @export
augment.online_svm <- function(x, data = NULL, newdata = NULL, ..., interval = "none",
                               level = 0.95) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()), aliases = newdata_aliases)
  level <- check_interval(interval, level, x)
  if (!is.null(newdata)) {
    return(augment_with_uncertainty(with_stream_calibration(x), newdata, level))
  }
  if (!is.null(level)) stop_argument("newdata", "given for intervals", NULL)
  # Every row of the batch gets a place, whatever na.action said.
  if (!is.null(x$batch$na_action)) class(x$batch$na_action) <- "exclude"
  if (is.null(data)) {
    data <- list(unname(by_training_row(x$batch, x$batch$y)))
    names(data) <- x$blueprint$response
  }
  augment_frame(data, .fitted = stats::fitted(x), .resid = stats::residuals(x))
}
