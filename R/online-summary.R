#' Summarise an online model
#'
#' It leads with how well the newest rows were predicted before they were learnt, beside the best
#' constant for those rows. The errors that follow cover the whole stream, and are taken against the
#' response as given, outliers included.
#'
#' @param object A model from [online_svm()] or [learn()][learn.online_svm].
#' @param ... Must be empty.
#' @return A list of class `summary.online_svm` with the elements `fit`, `scores` (for the newest
#'   rows, as in [summary.sturdy_svm()]), `errors` (the running `mae`
#'   and `rmse`, or `error_rate`), `last_batch` (the same for the last batch), `left_out` (rows with
#'   missing values), `set_aside` (rows that the loss distrusted) and `changes`. That is a data
#'   frame of the latest 32 abrupt changes, with the `row` at which each began and its `kind`:
#'   `"level"` if only the level of the response moved, `"restart"` if the model began again.
#' @examples
#' summary(online_svm(depth ~ lat + long, quakes))
#' @export
summary.online_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  misses <- stats::na.omit(stats::residuals(object))
  structure(
    list(
      fit = object,
      scores = if (object$state$rows > 2) held_out_scores(object),
      errors = running_errors(object),
      last_batch = unlist(error_measures(object, length(misses), sum(abs(misses)), sum(misses^2))),
      left_out = object$left_out,
      set_aside = object$state$set_aside,
      changes = stream_changes(object)
    ),
    class = "summary.online_svm"
  )
}

error_measures <- function(fit, count, absolute, squared) {
  count[count == 0] <- NA
  if (fit$task == "classification") {
    list(error_rate = absolute / count)
  } else {
    list(mae = absolute / count, rmse = sqrt(squared / count))
  }
}

# A row for each period so far: its number of predictions, and their absolute and squared errors.
error_sums <- function(fit) {
  periods <- seq_len(ceiling(fit$state$rows / fit$state$period))
  matrix(fit$state$error_sums, ncol = 3L, byrow = TRUE)[periods, , drop = FALSE]
}

running_errors <- function(fit) {
  sums <- colSums(error_sums(fit))
  unlist(error_measures(fit, sums[1L], sums[2L], sums[3L]))
}

error_history <- function(fit) {
  sums <- error_sums(fit)
  running <- error_measures(fit, cumsum(sums[, 1L]), cumsum(sums[, 2L]), cumsum(sums[, 3L]))
  names(running) <- paste0("running_", names(running))
  last <- pmin(seq_len(nrow(sums)) * fit$state$period, fit$state$rows)
  c(list(row = last), error_measures(fit, sums[, 1L], sums[, 2L], sums[, 3L]), running)
}

stream_changes <- function(fit) {
  changes <- matrix(as.double(fit$state$changes), 2L)
  changes <- changes[, changes[1L, ] > 0, drop = FALSE]
  data.frame(row = changes[1L, ], kind = c("level", "restart")[changes[2L, ]])
}

support_count <- function(fit) length(fit$state$support) %/% fit$state$width

format_errors <- function(errors) {
  if (anyNA(errors)) {
    "none yet"
  } else if (length(errors) == 1L) {
    sprintf("%.1f%% misclassified", 100 * errors)
  } else {
    toString(paste(toupper(names(errors)), signif(errors, 3L)))
  }
}

#' @export
print.online_svm <- function(x, ...) {
  x <- check_format(x)
  print_heading("Online support vector machine", x$task, x$classes)
  print_stream_model(x)
  invisible(x)
}

print_stream_model <- function(x) {
  settings <- x$settings
  print_fields(
    Method = paste0(
      settings$method, if (settings$method == "ogd") paste(", rate", signif(settings$rate, 3L))
    ),
    Loss = format(x$loss),
    Kernel = format(x$kernel),
    Cost = format(x$cost, digits = 3L),
    `Scale of y` = if (x$task == "regression") format(x$state$scale, digits = 3L),
    Data = describe_data(x$state$rows, x$state$width),
    Support = paste0(
      count_of(support_count(x), "vector"),
      if (settings$budget < .Machine$integer.max) paste(" of at most", settings$budget)
    ),
    Errors = format_errors(running_errors(x))
  )
}

#' @export
print.summary.online_svm <- function(x, ...) {
  state <- x$fit$state
  print_heading("Online support vector machine", x$fit$task, x$fit$classes)
  if (!is.null(x$scores)) {
    print_fields(`Scored on` = paste("the newest", count_of(length(state$window_y), "row")))
    print_held_out_scores(x$scores)
    cat("\nModel:\n")
  }
  print_stream_model(x$fit)
  print_fields(
    `Last batch` = format_errors(x$last_batch),
    `Left out` = if (x$left_out > 0) paste(count_of(x$left_out, "row"), "with missing values"),
    `Set aside` = paste(count_of(x$set_aside, "row"), "that the loss distrusted"),
    Memory = if (!is.null(state$memory)) paste("about", count_of(signif(state$memory, 2L), "row")),
    Changes = if (!is.null(state$change_count)) count_of(state$change_count, "abrupt one")
  )
  if (nrow(x$changes) > 0L) {
    cat("\n")
    print(x$changes, row.names = FALSE)
  }
  invisible(x)
}

#' Plot an online model's error over time
#'
#' Draws the mean absolute error, or the share misclassified, of the predictions made before each
#' row was learnt: by period, and since the start. Dotted lines mark the abrupt changes.
#'
#' @param x A model from [online_svm()] or [learn()][learn.online_svm].
#' @param ... Graphical parameters for [plot()], such as `log = "y"`.
#' @return `x`, invisibly. [tidy()][tidy.online_svm] gives the numbers.
#' @examples
#' plot(online_svm(depth ~ lat + long, quakes))
#' @export
plot.online_svm <- function(x, ...) {
  x <- check_format(x)
  if (anyNA(running_errors(x))) {
    stop_sturdy("no_rows", c("The model has predicted nothing yet.", i = "Call {.fn learn}."))
  }
  history <- error_history(x)
  measure <- names(history)[2L]
  errors <- cbind(history[[measure]], history[[paste0("running_", measure)]])
  label <- if (measure == "mae") "Mean absolute error" else "Share misclassified"
  withr::local_par(mar = margins_for(errors))
  draw_frame(c(1, history$row), errors, list(xlab = "Row", ylab = label), ...)
  changes <- stream_changes(x)$row
  keys <- seq_len(2L + (length(changes) > 0L))
  colours <- c("grey60", ink$model, ink$outlier)
  graphics::abline(v = changes, lty = 3L, lwd = 2, col = colours[3L])
  graphics::matlines(history$row, errors, lty = 1L, lwd = 1:2, col = colours[1:2])
  period <- paste("Every", count_of(x$state$period, "row"))
  draw_legend(
    c(period, "Since the start", "Abrupt change")[keys],
    col = colours[keys], lty = c(1L, 1L, 3L)[keys], lwd = c(1, 2, 2)[keys]
  )
  invisible(x)
}
