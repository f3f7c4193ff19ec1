#' Backtest an index-tracking portfolio
#'
#' Walks through history. At each rebalance it chooses a portfolio as [track_index()] does, from the
#' data up to that date alone. It then trades, pays the costs and lets the weights drift with prices
#' until the next rebalance.
#'
#' The first portfolio is chosen after `window` periods. It is bought from cash, or from `current`
#' if that is given. Later ones take the drifted weights as `current`, so they trade only what is
#' worth its `trading_cost`, and `max_turnover` applies to each. Returns are used as given, so a bad
#' tick in a holding shows in the results. The summary then also gives the error without it.
#'
#' Windows are estimated on the workers of your [future::plan()], if you have set one. Long runs
#' show progress in an interactive session.
#'
#' @section Limits:
#' Limits hold for each trade as it is made, and drift may carry the portfolio past them until the
#' next. With a `lag`, the stocks are chosen at the decision, and their weights are set again at the
#' prices of the trade. A chosen stock that cannot then be traded is replaced. A stock in `include`
#' is held whenever it can be bought.
#'
#' A forced sale or a suspension can make a limit impossible. The backtest then raises
#' `max_turnover` to the least that it finds enough. If no turnover is enough, it comes as close to
#' the other limits as it can. It records each in `relaxed` and goes on. Only a conflict in the
#' first portfolio, other than with `max_turnover`, is an error.
#'
#' @section Halts and delistings:
#' A holding with no price, or with a frozen one, cannot be sold, and takes its whole move when it
#' trades again. After `max_suspension` periods it counts as delisted: it earns the
#' `delisting_return` and becomes cash. If it trades again after all, the difference from its new
#' price is booked then, so a loss is never missed. A price of 0 is a total loss.
#'
#' @inheritParams track_index
#' @param k The most stocks to hold, a whole number.
#' @param window The number of periods of returns that each fit uses, at least 10.
#' @param rebalance The number of periods between rebalances, or one of `"week"`, `"month"`,
#'   `"quarter"` and `"year"` to rebalance on the last date of each.
#' @param ... The constraints, trading and estimation options of [track_index()], by name.
#' @param index_weights The index's weights at the close of some dates: a table with a date column
#'   and a column per stock, or a long one of dates, symbols and weights. Each rebalance takes the
#'   latest row and moves it with prices, so a row a month is enough. `NULL` infers them.
#' @param expanding If `TRUE`, each fit uses all earlier periods, and `window` is the first one's.
#' @param trading_cost The cost as a share of the value bought or sold, so that 0.001 is 10 basis
#'   points: one number, or one for each stock. It applies to the first purchase too.
#' @param lag The number of periods from choosing a portfolio to trading. With 0, the trade is at
#'   the last prices that the fit saw.
#' @param universe Which stocks may be held when: a table of `TRUE` and `FALSE` by date, in the
#'   forms of `index_weights`. Each row applies from its date until the next row. `NULL` allows all.
#' @param delisting_return What a delisted holding earns on its last price, such as -0.3: one
#'   number, or a named vector for some stocks.
#' @return A list of class `sturdy_backtest`, to use with [its methods][backtest_methods] and
#'   [plot()][plot.sturdy_backtest]. It has these data frames:
#'   * `rebalances`: the dates, turnover, cost and expected annual tracking error of each.
#'   * `forced_sales`: the `date`, `stock`, `weight` and `reason` of each sale that was no choice,
#'     and the `return` that was booked with it.
#'   * `relaxed`: the `date` and `limit` of each breach, with the `allowed` and the actual `value`.
#'   * `cleaned`: the returns that some fit ignored.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 400, delistings = 6, seed = 1)
#' test <- backtest_index(prices, "index", k = 10, window = 150, rebalance = "quarter",
#'   input = "prices", trading_cost = 0.001, lag = 1, delisting_return = -0.3,
#'   index_weights = attr(prices, "weights_by_date")
#' )
#' summary(test)
#' plot(test, "active")
#' @export
backtest_index <- function(x, index, k, window, rebalance, input = "returns", method = "swap", ...,
                           index_weights = NULL, expanding = FALSE, trading_cost = 0, lag = 0,
                           universe = NULL, delisting_return = 0, periods_per_year = NULL,
                           threads = NULL) {
  refuse_missing(topic = "backtest_index", c(
    x = missing(x), index = missing(index), k = missing(k), window = missing(window),
    rebalance = missing(rebalance)
  ))
  input <- check_choice(input, market_inputs)
  plan <- list(
    k = check_count(k),
    window = check_count(window, min = least_tracking_periods),
    rebalance = check_rebalance(rebalance),
    expanding = check_flag(expanding),
    lag = check_count(lag, min = 0)
  )
  threads <- resolve_threads(threads)
  market <- as_market(x, index, input)
  decisions <- decision_periods(market, plan)
  first <- decisions[1L]
  options <- c(
    tracking_options(market, first, method, ..., known = names(formals())),
    market_options(market, trading_cost, periods_per_year)
  )
  plan$delisting_return <- check_delisting_return(delisting_return, options$stocks)
  market$universe <- as_universe(universe, market, first)
  market$index_weights <- as_index_weights(index_weights, market, first, by_date_only = TRUE)
  plan$periods_per_year <- options$periods_per_year %||%
    periods_in_year(market$dates[-seq_len(first + plan$lag - 1L)]) %||% assume_trading_days()

  history <- run_backtest(market, decisions, plan, options, threads)
  report_gaps(market$values)
  report_cleaned(history$cleaned)
  report_relaxed(history$relaxed)
  settings <- list(
    format = fit_format, input = input, named = market$named, method = options$method,
    trading_cost = unique(range(options$trading_cost))
  )
  structure(c(settings, plan, history), class = "sturdy_backtest")
}

# Format 1 had no forecast and no index weights, and recorded no forced sales.
#' @export
from_format_1.sturdy_backtest <- function(fit) { # nolint: object_name_linter.
  fit$rebalances$expected_tracking_error <- NA_real_
  fit$index_weights <- fit$weights * NA
  no_dates <- fit$returns$date[0L]
  fit$forced_sales <- forced_sales(no_dates)
  fit$relaxed <- data.frame(
    date = no_dates, limit = character(), allowed = numeric(), value = numeric()
  )
  fit$cleaned$kind <- rep("wild return", nrow(fit$cleaned))
  fit
}

assume_trading_days <- function() {
  inform_sturdy("annualised", c(
    "Without dates that span some weeks, annual figures assume {trading_days} periods a year.",
    i = "Set {.arg periods_per_year} if that is wrong."
  ))
  trading_days
}

check_delisting_return <- function(value, stocks) {
  returns <- per_name(as_named_numbers(value), stocks, 0, "delisting_return")
  check_shares(returns, 1, "delisting_return")
}

check_rebalance <- function(rebalance) {
  if (is.character(rebalance)) {
    check_choice(rebalance, c("week", "month", "quarter", "year"))
  } else {
    check_count(rebalance)
  }
}

# The periods at whose close a portfolio is chosen.
decision_periods <- function(market, plan) {
  last <- length(market$index) - plan$lag - 1L
  if (last < plan$window) {
    stop_sturdy("data", c(
      "{.arg x} gives {length(market$index)} period{?s} of returns, so none is left to test on after
       a {.arg window} of {plan$window} and a {.arg lag} of {plan$lag}.",
      i = "Shorten the window."
    ))
  }
  if (is.numeric(plan$rebalance)) {
    return(seq.int(plan$window, last, by = plan$rebalance))
  }
  if (!is.object(market$dates)) {
    stop_sturdy("dates", c(
      "Rebalancing by {plan$rebalance} needs dates, and {.arg x} has none.",
      i = "Add a date column, or give {.arg rebalance} as a number of periods."
    ))
  }
  ends <- which(diff(as.integer(cut(market$dates, plan$rebalance))) != 0L)
  c(plan$window, ends[ends > plan$window & ends <= last])
}
