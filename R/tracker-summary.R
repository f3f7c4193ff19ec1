#' Summaries of a tracking portfolio
#'
#' Errors are annual if the fit had dates or `periods_per_year`, and otherwise per period.
#'
#' `expected_tracking_error` is the forecast for the coming periods, if markets stay about as
#' volatile as they were. It allows for what is unknown of the index, and for the luck in choosing
#' the stocks that looked best. `tracking_error` is measured on the periods of the fit with today's
#' weights, and is no guide to later ones.
#'
#' A stock's `contribution` is its weight minus the index's, times the rate at which the expected
#' error grows with its weight. A stock that is not held contributes too, and a hedge contributes
#' less than zero. The error that comes from not knowing the index is shared out by index weight, so
#' the contributions of all stocks, and of all sectors, sum to the expected error.
#'
#' @param object,x A result of [track_index()].
#' @param all If `TRUE`, the stocks that are not held are listed too.
#' @param newdata,index,input The stocks, the index and their units, as in [tracking_error()].
#' @param ... Must be empty.
#' @return
#' * `tidy()`: a row per holding, largest first, with `k`, `stock`, `weight`, the given or inferred
#'   `index_weight`, the `contribution` and any `sector`.
#' * `glance()`: a row per `k`, with the number of `stocks` held, the `expected_tracking_error`, the
#'   past `tracking_error`, `beta` and `correlation`, the number of `periods` and, given `current`,
#'   the `turnover`.
#' * `augment()`: a row per period and `k`, with its `date`, the return of the `index`, the
#'   portfolio's as `.fitted`, and the index's minus the portfolio's as `.resid`.
#' * `summary()`: a list of `statistics` as in `glance()`, the stocks `set_aside` and the returns
#'   `cleaned`. For the largest `k` it has the `holdings`, the stocks `not_held`, the `sectors` and
#'   the `limits` with the portfolio's value for each.
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 200, bad_ticks = 1, seed = 1)
#' fit <- track_index(prices, "index", k = 5, input = "prices", sectors = attr(prices, "sectors"))
#' summary(fit)
#' tidy(fit)
#' @name tracker_summaries
NULL

#' @rdname tracker_summaries
#' @export
summary.sturdy_tracker <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  stocks <- tracker_holdings(object, length(object$k), all = TRUE)[-1L]
  others <- stocks[stocks$weight == 0, ]
  sectors <- if (!is.null(stocks$sector)) {
    sums <- rowsum(stocks[c("weight", "index_weight", "contribution")], stocks$sector)
    data.frame(sector = rownames(sums), sums, row.names = NULL)
  }
  structure(
    list(
      heading = tracker_heading(object), unit = error_unit(object),
      statistics = tracker_statistics(object), holdings = stocks[stocks$weight != 0, ],
      not_held = others[order(-others$contribution), ], sectors = sectors, limits = object$limits,
      set_aside = set_aside(object$status), cleaned = object$cleaned
    ),
    class = "summary.sturdy_tracker"
  )
}

# Longer lists are for tidy().
printed_holdings <- 30L

#' @export
print.sturdy_tracker <- function(x, ...) {
  x <- check_format(x)
  writeLines(tracker_heading(x))
  statistics <- tracker_statistics(x)
  if (length(x$k) > 1L) {
    print_tracker_statistics(statistics, error_unit(x))
  } else {
    past <- format_error(statistics$tracking_error)
    writeLines(c(
      if (is.na(x$expected)) {
        paste("In-sample tracking error:", past, error_unit(x))
      } else {
        paste("Expected tracking error:", format_error(statistics$expected_tracking_error),
              error_unit(x))
      },
      if (!is.null(statistics$turnover)) {
        paste("Turnover:", format_percent(statistics$turnover, 1L), "in purchases plus sales")
      },
      ""
    ))
    holdings <- utils::head(tracker_holdings(x, 1L), printed_holdings)
    print(noquote(stats::setNames(format_percent(holdings$weight), holdings$stock)))
    print_more(statistics$stocks - nrow(holdings), "tidy()")
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

#' @export
print.summary.sturdy_tracker <- function(x, ...) {
  writeLines(x$heading)
  print_tracker_statistics(x$statistics, x$unit)
  shares <- c("weight", "index_weight", "contribution")
  print_shares(sprintf("Holdings for k = %d:", max(x$statistics$k)),
               utils::head(x$holdings, printed_holdings), shares)
  print_more(nrow(x$holdings) - printed_holdings, "tidy()")
  missed <- x$not_held[which(x$not_held$contribution > 0), names(x$not_held) != "weight"]
  print_shares("Not held, and adding most to the error:", utils::head(missed, 5L), shares)
  print_shares("Sectors:", x$sectors, shares)
  if (NROW(x$limits) > 0L) {
    writeLines("\nLimits:")
    x$limits[-1L] <- lapply(x$limits[-1L], function(values) sprintf("%.4g", values))
    print(x$limits, row.names = FALSE)
  }
  if (length(x$set_aside) > 0L) {
    writeLines(c("", strwrap(paste("Could not be bought:", describe_aside(x$set_aside)))))
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

# Prints a table that has rows, with the named columns in percent.
print_shares <- function(title, table, shares) {
  if (NROW(table) > 0L) {
    table <- Filter(function(column) !all(is.na(column)), table)
    shares <- intersect(shares, names(table))
    table[shares] <- lapply(table[shares], format_percent)
    writeLines(c("", title))
    print(table, row.names = FALSE)
  }
}

print_more <- function(count, where) {
  if (count > 0L) writeLines(sprintf("and %d more, in %s", count, where))
}

tracker_heading <- function(fit) {
  source <- if (fit$index_known) "; index weights given" else "; index weights inferred"
  c(
    sprintf("Index tracker: %s of %d stocks, chosen by the %s method",
            toString(colSums(fit$weights != 0)), nrow(fit$weights), fit$options$method),
    paste0("Fitted on ", describe_periods(fit$dates), source)
  )
}

error_unit <- function(fit) if (is.null(fit$periods_per_year)) "a period" else "a year"

expected_errors <- function(fit) fit$expected * sqrt(fit$periods_per_year %||% 1)

tracker_holdings <- function(fit, column, all = FALSE) {
  weights <- unname(fit$weights[, column])
  shown <- order(-abs(weights), -fit$index_weights)
  if (!all) shown <- shown[seq_len(sum(weights != 0))]
  holdings <- data.frame(
    k = rep(fit$k[column], length(shown)), stock = rownames(fit$weights)[shown],
    weight = weights[shown], index_weight = unname(fit$index_weights[shown]),
    contribution = expected_errors(fit)[column] * unname(fit$shares[shown, column])
  )
  holdings$sector <- fit$options$sector_names[fit$options$sector[shown]]
  holdings
}

tracker_statistics <- function(fit) {
  statistics <- data.frame(
    k = fit$k, stocks = as.integer(colSums(fit$weights != 0)),
    expected_tracking_error = expected_errors(fit), tracking_error = tracking_error(fit),
    beta = stats::cov(fit$fitted, fit$index) / stats::var(fit$index),
    correlation = stats::cor(fit$fitted, fit$index), periods = length(fit$index), row.names = NULL
  )
  current <- fit$options$current
  if (!is.null(current)) {
    statistics$turnover <-
      unname(colSums(abs(fit$weights - current))) + sum(abs(fit$options$outside))
  }
  statistics
}

print_tracker_statistics <- function(statistics, unit) {
  writeLines(sprintf("\nTracking error %s, and the fit to past returns:", unit))
  shown <- data.frame(
    statistics[c("k", "stocks")],
    expected = format_error(statistics$expected_tracking_error),
    in_sample = format_error(statistics$tracking_error), statistics[c("beta", "correlation")]
  )
  if (!is.null(statistics$turnover)) shown$turnover <- format_percent(statistics$turnover, 1L)
  print(shown, digits = 4L, row.names = FALSE)
}

print_cleaned <- function(cleaned) {
  if (nrow(cleaned) > 0L) {
    note <- "Estimation ignored %s. Past returns are shown as given."
    writeLines(c("", strwrap(sprintf(note, describe_cleaned(cleaned)))))
  }
}

describe_periods <- function(dates) {
  span <- if (is.object(dates)) paste(",", paste(format(range(dates)), collapse = " to "))
  paste0(length(dates), " periods", span)
}

format_percent <- function(shares, digits = 2L) {
  ifelse(is.na(shares), "unknown", sprintf("%.*f%%", digits, 100 * shares))
}

format_error <- function(errors) format_percent(errors, if (isTRUE(min(errors) < 0.005)) 3L else 2L)

#' @rdname tracker_summaries
#' @export
tidy.sturdy_tracker <- function(x, all = FALSE, ...) {
  x <- check_format(x)
  check_dots_empty(..., known = "all")
  all <- check_flag(all)
  as_tidy_frame(do.call(rbind, lapply(seq_along(x$k), tracker_holdings, fit = x, all = all)))
}

#' @rdname tracker_summaries
#' @export
glance.sturdy_tracker <- function(x, ...) {
  check_dots_empty(...)
  as_tidy_frame(tracker_statistics(check_format(x)))
}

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
