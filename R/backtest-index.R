#' Backtest an index-tracking portfolio
#'
#' Walks through history. At each rebalance it chooses a portfolio as [track_index()] does, from the
#' data up to that date alone. It then trades, pays the costs and lets the weights drift with prices
#' until the next rebalance.
#'
#' The first portfolio is chosen after `window` periods. It is bought from cash, or from `current`
#' if that is given. Later ones take the drifted weights as `current`, so `max_turnover` and
#' `turnover_penalty` apply to each rebalance. Constraints hold for the portfolio as chosen; drift
#' may carry it past them until the next one. Set one of the two if you rebalance often: many
#' portfolios track almost equally well, so a free choice replaces many stocks each time.
#'
#' A stock with no price on the day of the trade is neither bought nor sold, and money meant for it
#' stays in cash. With a `lag`, a holding that is suspended in the meantime can take the portfolio
#' past `k` stocks. A stock in `include` is held whenever it can be bought. Returns are used as
#' given, so a bad tick in a holding shows in the results.
#'
#' Windows are fitted on the workers of your [future::plan()], if you have set one. With a turnover
#' limit or penalty each depends on the last, so they run in turn. Long runs show progress in an
#' interactive session.
#'
#' @inheritParams track_index
#' @param k The most stocks to hold, a whole number.
#' @param window The number of periods of returns that each fit uses, at least 10.
#' @param rebalance The number of periods between rebalances, or one of `"week"`, `"month"`,
#'   `"quarter"` and `"year"` to rebalance on the last date of each.
#' @param ... The constraints and estimation options of [track_index()], by name.
#' @param expanding If `TRUE`, each fit uses all earlier periods, and `window` is the first one's.
#' @param trading_cost The cost as a share of the value bought or sold: 0.001 is 10 basis points. It
#'   applies to the first purchase too.
#' @param lag The number of periods from choosing a portfolio to trading. With 0, the trade is at
#'   the last prices that the fit saw.
#' @param universe Which stocks may be held when, such as the members of the index: a table of
#'   `TRUE` and `FALSE` with a date column and a column per stock. Each row applies from its date
#'   until the next row. `NULL` allows all.
#' @param periods_per_year A positive number for annual figures. `NULL` infers it from the dates.
#' @return A list of class `sturdy_backtest`, to use with [its methods][backtest_methods]
#'   and [plot()][plot.sturdy_backtest]. Its `cleaned` is a data frame of the wild returns that some
#'   fit ignored.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 400, seed = 1)
#' test <- backtest_index(prices, "index", k = 10, window = 200, rebalance = "quarter",
#'   input = "prices", trading_cost = 0.001, max_turnover = 0.4
#' )
#' summary(test)
#' plot(test)
#' @export
backtest_index <- function(x, index, k, window, rebalance, input = "returns", method = "swap", ...,
                           expanding = FALSE, trading_cost = 0, lag = 0, universe = NULL,
                           periods_per_year = NULL, threads = NULL) {
  refuse_missing(topic = "backtest_index", c(
    x = missing(x), index = missing(index), k = missing(k), window = missing(window),
    rebalance = missing(rebalance)
  ))
  input <- check_choice(input, c("returns", "prices"))
  plan <- list(
    k = check_count(k),
    window = check_count(window, min = least_tracking_periods),
    rebalance = check_rebalance(rebalance),
    expanding = check_flag(expanding),
    trading_cost = check_number(trading_cost, 0, 0.1),
    lag = check_count(lag, min = 0)
  )
  periods_per_year <- check_positive(periods_per_year, null = TRUE)
  threads <- resolve_threads(threads)
  market <- as_market(x, index, input)
  options <- tracking_options(colnames(market$values), method, ..., known = names(formals()))
  decisions <- decision_periods(market, plan)
  market$universe <- as_universe(universe, market, decisions[1L])
  periods_per_year <- periods_per_year %||% infer_periods_per_year(market$dates)

  history <- run_backtest(market, decisions, plan, options, threads)
  report_gaps(market$values)
  report_cleaned(history$cleaned)
  settings <- list(
    format = fit_format, input = input, named = market$named, method = options$method,
    periods_per_year = periods_per_year
  )
  structure(c(settings, plan, history), class = "sturdy_backtest")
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
  if (is.null(market$dates)) {
    stop_sturdy("dates", c(
      "Rebalancing by {plan$rebalance} needs dates, and {.arg x} has none.",
      i = "Add a date column, or give {.arg rebalance} as a number of periods."
    ))
  }
  ends <- which(diff(as.integer(cut(market$dates, plan$rebalance))) != 0L)
  c(plan$window, ends[ends > plan$window & ends <= last])
}

# Returns list(members, row): the membership table, and the row of it that applies in each period.
as_universe <- function(universe, market, first_decision) {
  if (is.null(universe)) {
    return(NULL)
  }
  table <- in_date_order(as_series_table(universe, "universe"), "universe")
  if (is.null(table$dates) || is.null(market$dates)) {
    stop_sturdy("dates", "To use {.arg universe}, give both it and {.arg x} a date column.")
  }
  columns <- match_columns(colnames(market$values), colnames(table$values), "universe")
  members <- table$values[, columns, drop = FALSE]
  if (!all(members %in% c(0, 1))) {
    stop_sturdy("data", "{.arg universe} must hold only TRUE and FALSE, with no NA.")
  }
  row <- findInterval(as.POSIXct(market$dates), as.POSIXct(table$dates))
  if (row[first_decision] == 0L) {
    stop_sturdy("dates", c(
      "{.arg universe} starts after the first rebalance, {format(market$dates[first_decision])}.",
      i = "Add an earlier row."
    ))
  }
  list(members = members == 1, row = row)
}
