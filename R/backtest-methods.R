#' Results of a backtest
#'
#' Returns are net of costs. A trade's turnover and cost are booked in the first period after it.
#'
#' @param object,x A result of [backtest_index()].
#' @inheritParams tracker_methods
#' @param newdata Later returns or prices, in any form that [track_index()] takes.
#' @param row.names,optional Passed on to [as.data.frame()].
#' @return
#' * `as.data.frame()` and `augment()`: a row per period tested, with its `date`, the returns of the
#'   `portfolio` and the `index`, their `difference`, the `turnover` and the `cost`.
#' * `weights()`: a matrix of the weights just after each trade, with a row per rebalance and a
#'   column per stock. `tidy()` gives the non-zero ones as `date`, `stock` and `weight`, beside
#'   the given or inferred `index_weight`.
#' * `predict()`: the returns on `newdata` of the final holdings, or else the returns tested.
#' * `glance()`: one row of the statistics below. `summary()` holds them as `statistics`, with
#'   the `rebalances`, `forced_sales`, `relaxed` and `cleaned` of [backtest_index()].
#'
#' | statistic | meaning |
#' | --- | --- |
#' | `tracking_error` | Annualised standard deviation of the difference in returns |
#' | `expected_tracking_error` | Its forecasts, averaged over the rebalances |
#' | `clean_tracking_error` | The error without periods in which a holding had a `cleaned` return |
#' | `portfolio_return`, `index_return` | Compound annual returns |
#' | `tracking_difference` | The first of these minus the second |
#' | `beta`, `correlation` | Of the portfolio's returns with the index's |
#' | `turnover` | Purchases plus sales a year, as a share of value, without the first trade |
#' | `cost` | Trading costs a year, as a share of value, with the first trade |
#' | `max_drawdown`, `index_drawdown` | The largest fall from a peak, as a positive share |
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 300, seed = 1)
#' test <- backtest_index(prices, "index", k = 5, window = 150, rebalance = 50, input = "prices")
#' head(as.data.frame(test))
#' tidy(test)
#' glance(test)
#' @name backtest_methods
NULL

#' @rdname backtest_methods
#' @export
summary.sturdy_backtest <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  structure(
    list(
      heading = backtest_heading(object), statistics = backtest_statistics(object),
      rebalances = object$rebalances, forced_sales = object$forced_sales, relaxed = object$relaxed,
      cleaned = object$cleaned
    ),
    class = "summary.sturdy_backtest"
  )
}

#' @export
print.sturdy_backtest <- function(x, ...) {
  x <- check_format(x)
  writeLines(c(backtest_heading(x), "", format_statistics(backtest_statistics(x))))
  events <- c(
    if (nrow(x$forced_sales) > 0L) count_of(nrow(x$forced_sales), "forced sale"),
    if (nrow(x$relaxed) > 0L) count_of(nrow(x$relaxed), "relaxed limit")
  )
  if (length(events) > 0L) {
    writeLines(sprintf("\nsummary() lists %s.", paste(events, collapse = " and ")))
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

#' @export
print.summary.sturdy_backtest <- function(x, ...) {
  writeLines(c(x$heading, "", format_statistics(x$statistics), ""))
  shown <- utils::tail(x$rebalances, 12L)
  shown$turnover <- format_percent(shown$turnover, 1L)
  shown$cost <- format_percent(shown$cost, 3L)
  shown$expected_tracking_error <- format_error(shown$expected_tracking_error)
  writeLines(if (nrow(shown) < nrow(x$rebalances)) "The last 12 rebalances:" else "Rebalances:")
  print(shown, row.names = FALSE)
  largest <- utils::head(order(-abs(x$forced_sales$weight)), 12L)
  print_shares("Forced sales:", x$forced_sales[sort(largest), ], c("weight", "return"))
  print_more(nrow(x$forced_sales) - 12L, "$forced_sales")
  if (nrow(x$relaxed) > 0L) {
    writeLines("\nLimits that had to be relaxed:")
    print(utils::head(x$relaxed, 12L), digits = 4L, row.names = FALSE)
    print_more(nrow(x$relaxed) - 12L, "$relaxed")
  }
  print_cleaned(x$cleaned)
  invisible(x)
}

backtest_heading <- function(test) {
  every <- if (is.numeric(test$rebalance)) paste(test$rebalance, "periods") else test$rebalance
  c(
    sprintf("Backtest of at most %d of %d stocks over %s", test$k, ncol(test$weights),
            describe_periods(test$returns$date)),
    sprintf("%s window of %d periods, rebalanced every %s, lag %d, trading cost %s",
            if (test$expanding) "Expanding" else "Rolling", test$window, every, test$lag,
            paste(format_percent(test$trading_cost), collapse = " to ")),
    sprintf("Annual figures take %s periods a year", format(test$periods_per_year, digits = 4L))
  )
}

backtest_statistics <- function(test) {
  returns <- test$returns
  years <- nrow(returns) / test$periods_per_year
  annual <- function(series) prod(1 + series)^(1 / years) - 1
  data.frame(
    tracking_error = sqrt(test$periods_per_year) * stats::sd(returns$difference),
    expected_tracking_error = mean(test$rebalances$expected_tracking_error),
    clean_tracking_error =
      sqrt(test$periods_per_year) * stats::sd(returns$difference[!spoilt_periods(test)]),
    tracking_difference = annual(returns$portfolio) - annual(returns$index),
    portfolio_return = annual(returns$portfolio),
    index_return = annual(returns$index),
    beta = stats::cov(returns$portfolio, returns$index) / stats::var(returns$index),
    correlation = stats::cor(returns$portfolio, returns$index),
    turnover = sum(test$rebalances$turnover[-1L]) / years,
    cost = sum(returns$cost) / years,
    max_drawdown = max_drawdown(returns$portfolio),
    index_drawdown = max_drawdown(returns$index),
    periods = nrow(returns),
    rebalances = nrow(test$rebalances)
  )
}

# Whether a split or a bad tick in the index or in a holding is part of each period's result.
spoilt_periods <- function(test) {
  cleaned <- test$cleaned[test$cleaned$date > test$rebalances$traded[1L], ]
  trade <- findInterval(cleaned$date, test$rebalances$traded, left.open = TRUE)
  weight <- test$weights[cbind(trade, match(cleaned$stock, colnames(test$weights)))]
  test$returns$date %in% cleaned$date[is.na(weight) | weight != 0]
}

max_drawdown <- function(returns) max(drawdowns(returns))

drawdowns <- function(returns) {
  value <- cumprod(1 + returns)
  1 - value / pmax(cummax(value), 1)
}

format_statistics <- function(statistics) {
  percent <- lapply(statistics, format_percent)
  lines <- c(
    "Tracking error" = sprintf("%s a year (expected: %s)", percent$tracking_error,
                               percent$expected_tracking_error),
    "Without bad data" = if (!identical(percent$clean_tracking_error, percent$tracking_error)) {
      paste(percent$clean_tracking_error, "a year, leaving out splits and bad ticks in holdings")
    },
    "Tracking difference" = sprintf("%s a year (portfolio %s, index %s)",
                                    percent$tracking_difference, percent$portfolio_return,
                                    percent$index_return),
    "Beta" = sprintf("%.3f", statistics$beta),
    "Correlation" = sprintf("%.4f", statistics$correlation),
    "Turnover" = paste(format_percent(statistics$turnover, 0L), "a year, purchases plus sales"),
    "Trading costs" = paste(percent$cost, "a year"),
    "Largest drawdown" = sprintf("%s (index %s)", percent$max_drawdown, percent$index_drawdown)
  )
  paste(format(names(lines)), lines, sep = "  ")
}

#' @rdname backtest_methods
#' @export
weights.sturdy_backtest <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  object$weights
}

#' @rdname backtest_methods
#' @export
predict.sturdy_backtest <- function(object, newdata = NULL, input = NULL, ...) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  drop_single_k(if (is.null(newdata)) {
    with_date_names(cbind(object$returns$portfolio), object$returns$date)
  } else {
    predict_portfolio(object, cbind(object$holdings), newdata, input)
  })
}

# `...` is open because data.frame() passes its own arguments through it.
#' @rdname backtest_methods
#' @export
as.data.frame.sturdy_backtest <- function(x, row.names = NULL, # nolint: object_name_linter.
                                          optional = FALSE, ...) {
  x <- check_format(x)
  as.data.frame(x$returns, row.names = row.names, optional = optional, ...)
}

#' @rdname backtest_methods
#' @export
tidy.sturdy_backtest <- function(x, ...) {
  x <- check_format(x)
  held <- which(t(weights(x, ...)) != 0, arr.ind = TRUE)
  as_tidy_frame(data.frame(
    date = x$rebalances$traded[held[, 2L]], stock = colnames(x$weights)[held[, 1L]],
    weight = t(x$weights)[held], index_weight = t(x$index_weights)[held]
  ))
}

#' @rdname backtest_methods
#' @export
glance.sturdy_backtest <- function(x, ...) as_tidy_frame(summary(x, ...)$statistics)

#' @rdname backtest_methods
#' @export
augment.sturdy_backtest <- function(x, ...) {
  check_dots_empty(...)
  as_tidy_frame(as.data.frame(x))
}
