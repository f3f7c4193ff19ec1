#' Summaries of a tracking portfolio
#'
#' The errors here are per period, on the periods of the fit. See [tracking_error()] for new data.
#'
#' @param object,x A result of [track_index()].
#' @param newdata,index,input The stocks, the index and their units, as in [tracking_error()].
#' @param ... Must be empty.
#' @return
#' * `tidy()`: a row per holding, largest first, with `k`, `stock`, `weight` and any `sector`.
#' * `glance()`: a row per `k`, with the number of `stocks` held, the `tracking_error`, `beta` and
#'   `correlation`, the number of `periods` and, given `current`, the `turnover`.
#' * `augment()`: a row per period and `k`, with its `date`, the return of the `index`, the
#'   portfolio's as `.fitted`, and the index's minus the portfolio's as `.resid`.
#' * `summary()`: a list of `statistics` as in `glance()`, the `holdings` and `sectors` of the
#'   largest `k`, the stocks `set_aside` and the returns `cleaned`.
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 200, bad_ticks = 1, seed = 1)
#' fit <- track_index(prices, "index", k = 5, input = "prices")
#' summary(fit)
#' tidy(fit)
#' @name tracker_summaries
NULL

#' @rdname tracker_summaries
#' @export
summary.sturdy_tracker <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  holdings <- tracker_holdings(object, length(object$k))[-1L]
  structure(
    list(
      heading = tracker_heading(object), statistics = tracker_statistics(object),
      holdings = holdings,
      sectors = if (!is.null(holdings$sector)) rowsum(holdings$weight, holdings$sector)[, 1L],
      set_aside = set_aside(object$status), cleaned = object$cleaned
    ),
    class = "summary.sturdy_tracker"
  )
}

#' @export
print.sturdy_tracker <- function(x, ...) {
  x <- check_format(x)
  writeLines(tracker_heading(x))
  if (length(x$k) > 1L) {
    print_tracker_statistics(tracker_statistics(x))
  } else {
    writeLines(sprintf("In-sample tracking error: %s a period\n",
                       format_percent(tracking_error(x), 3L)))
    holdings <- tracker_holdings(x, 1L)
    print(noquote(stats::setNames(format_percent(holdings$weight), holdings$stock)))
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

#' @export
print.summary.sturdy_tracker <- function(x, ...) {
  writeLines(x$heading)
  print_tracker_statistics(x$statistics)
  writeLines(sprintf("\nHoldings for k = %d:", max(x$statistics$k)))
  holdings <- x$holdings
  holdings$weight <- format_percent(holdings$weight)
  print(holdings, row.names = FALSE)
  if (!is.null(x$sectors)) {
    writeLines("\nSectors:")
    print(noquote(stats::setNames(format_percent(x$sectors), names(x$sectors))))
  }
  if (length(x$set_aside) > 0L) {
    writeLines(c("", strwrap(paste("Could not be bought:", describe_aside(x$set_aside)))))
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

tracker_heading <- function(fit) {
  c(
    sprintf("Index tracker: %s of %d stocks, chosen by the %s method",
            toString(colSums(fit$weights != 0)), nrow(fit$weights), fit$options$method),
    paste("Fitted on", describe_periods(fit$dates))
  )
}

tracker_holdings <- function(fit, column) {
  weights <- fit$weights[, column]
  held <- order(-abs(weights))[seq_len(sum(weights != 0))]
  holdings <- data.frame(
    k = rep(fit$k[column], length(held)), stock = rownames(fit$weights)[held],
    weight = unname(weights[held])
  )
  holdings$sector <- fit$options$sector_names[fit$options$sector[held]]
  holdings
}

tracker_statistics <- function(fit) {
  statistics <- data.frame(
    k = fit$k, stocks = as.integer(colSums(fit$weights != 0)), tracking_error = tracking_error(fit),
    beta = stats::cov(fit$fitted, fit$index) / stats::var(fit$index),
    correlation = stats::cor(fit$fitted, fit$index), periods = length(fit$index), row.names = NULL
  )
  current <- fit$options$current
  if (!is.null(current)) statistics$turnover <- unname(colSums(abs(fit$weights - current)))
  statistics
}

print_tracker_statistics <- function(statistics) {
  writeLines("\nIn sample, per period:")
  statistics$tracking_error <- format_percent(statistics$tracking_error, 3L)
  print(statistics[names(statistics) != "periods"], digits = 4L, row.names = FALSE)
}

print_cleaned <- function(cleaned) {
  if (nrow(cleaned) > 0L) {
    note <- "Estimation ignored %s. The figures above use the data as given."
    writeLines(c("", strwrap(sprintf(note, describe_cleaned(cleaned)))))
  }
}

describe_periods <- function(dates) {
  span <- if (is.object(dates)) paste(",", paste(format(range(dates)), collapse = " to "))
  paste0(length(dates), " periods", span)
}

format_percent <- function(shares, digits = 2L) sprintf("%.*f%%", digits, 100 * shares)

#' @rdname tracker_summaries
#' @export
tidy.sturdy_tracker <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  as_tidy_frame(do.call(rbind, lapply(seq_along(x$k), tracker_holdings, fit = x)))
}

#' @rdname tracker_summaries
#' @export
glance.sturdy_tracker <- function(x, ...) as_tidy_frame(summary(x, ...)$statistics)

#' @rdname tracker_summaries
#' @export
augment.sturdy_tracker <- function(x, newdata = NULL, index = NULL, input = NULL, ...) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()))
  returns <- tracker_returns(x, newdata, index, input, "newdata")
  as_tidy_frame(data.frame(
    k = rep(x$k, each = length(returns$index)), date = rep(returns$dates, length(x$k)),
    index = rep(returns$index, length(x$k)), .fitted = as.vector(returns$portfolio),
    .resid = as.vector(returns$index - returns$portfolio)
  ))
}

#' @export
as.data.frame.sturdy_tracker <- function(x, ...) as.data.frame(tidy.sturdy_tracker(x), ...)
