#' Track an index with a few stocks
#'
#' Chooses at most `k` stocks, and their weights, to follow an index as closely as possible from the
#' last date on, and forecasts the tracking error. By default the portfolio is long-only and fully
#' invested. [orders()] turns it into trades.
#'
#' The best fit to past returns is a poor guide to the next ones, so the default minimises an
#' estimate of the error to come. It tracks what the index holds today. Give `index_weights` if you
#' know them; otherwise they are inferred from the returns. The covariance favours recent periods,
#' and is shrunk towards the index, the principal components that stand out from noise and a
#' diagonal.
#'
#' The choice of stocks is a local search: the weights are optimal for the stocks chosen, but a
#' better set may exist. It holds exactly `k` stocks unless fewer do better.
#'
#' @param x The stocks. A wide table has one per column, and is a numeric matrix, a data frame, or a
#'   ts, xts or zoo series. Dates may be a column, the row names or the series' own; without them,
#'   the oldest row must come first. A long table is a data frame with a date, a symbol and a value
#'   in each row, as tidyquant gives it. Of several columns of prices, the adjusted one is used.
#' @param index The index: the name of a column or symbol of `x`, or one series in any of the forms
#'   of `x`.
#' @param k The most stocks to hold, a whole number. With several numbers, each gets a portfolio.
#' @param input What `x` and `index` hold: simple `"returns"`, where 0.01 is 1%, `"log_returns"` or
#'   `"prices"`.
#' @param method How stocks are chosen. `"swap"` adds them one at a time, then exchanges them while
#'   that lowers the error. `"twin"` takes the stocks with a positive slope in a [twin_svm()]
#'   regression of the index on `k` of them, and usually tracks less closely. Both then optimise the
#'   weights under the constraints.
#' @param ... Constraints, trading and estimation options, by name. They are listed below.
#' @param index_weights The index's weights on the last date, as a vector named by stock or a data
#'   frame of names and weights. A wide or long table by date also serves: its latest row is moved
#'   with prices to the last date. Members that `x` lacks may be named or left out, and their part
#'   of the index is tracked from its returns. If the weights sum to 1, only members are bought.
#' @param trading_cost The cost as a share of the value bought or sold, so that 0.001 is 10 basis
#'   points: one number, or one for each stock.
#' @param periods_per_year A positive number for annual figures. `NULL` takes it from the time that
#'   the dates span.
#' @param threads The number of threads, or `NULL` for as many as are available. Results do not
#'   depend on it.
#'
#' @section Constraints:
#' Weights are shares, so 0.05 is 5%. If the constraints cannot all hold, the error names the
#' conflict.
#' \describe{
#'   \item{`min_weight = 0`, `max_weight = 1`}{Limits on the weight of a stock that is held: one
#'     number, one per stock, or a named vector for some stocks. A negative `min_weight` allows
#'     short positions.}
#'   \item{`budget = 1`}{The sum of the weights, or a lower and an upper limit on it. The rest is
#'     cash that earns nothing.}
#'   \item{`include`, `exclude`}{Names of stocks that must, or must not, be held. An included stock
#'     with no positive `min_weight` gets at least a tenth of an equal share, `0.1 / k`. `exclude`
#'     may name stocks that are not in `x`.}
#'   \item{`sectors`}{The sector of each stock: a vector in column order, or named by stock.}
#'   \item{`sector_min`, `sector_max`}{Limits on a sector's total weight: one number, or a vector
#'     named by sector.}
#'   \item{`limits`}{A list of [limits][tracking_limits] on stocks, on any groupings and on numeric
#'     exposures, as they stand or relative to the index.}
#'   \item{`tilt`, `error_budget`}{A score for each stock, in any form that [limit_exposure()] takes
#'     numbers, and an annual tracking error such as 0.03. The portfolio gets the highest score
#'     found whose expected error is within that budget.}
#' }
#'
#' @section Trading:
#' Given `current`, the portfolio changes only where that is worthwhile. A trade must lower the
#' expected annual error by more than its `trading_cost`, plus a margin for the noise in the
#' estimates. Turnover is `sum(abs(new - current))`, so replacing the whole portfolio is 2.
#' \describe{
#'   \item{`current`}{The weights held now, named by stock. What they sum to short of 1 is cash. A
#'     holding that is not in `x` is sold.}
#'   \item{`max_turnover`}{A limit on turnover.}
#'   \item{`turnover_penalty = NULL`}{A number that replaces the rule above. It is multiplied by
#'     turnover and added to the mean squared error per period, so 0 ignores the holdings.}
#' }
#'
#' @section Estimation options:
#' \describe{
#'   \item{`risk = "squared"`}{`"downside"` counts only the periods in which the portfolio lags the
#'     index. It applies to the observed returns, so it acts in full only with `shrink = FALSE`.}
#'   \item{`shrink = TRUE`}{`FALSE` minimises the plain error on the given returns, with no margin
#'     for noise. The forecast is then too low.}
#'   \item{`clean = TRUE`}{Whether to look for splits, bad ticks and real jumps.}
#'   \item{`min_history = 0.5`}{The share of the periods in which a stock needs a return.}
#'   \item{`max_suspension = 20`}{The number of periods without trading after which a holding counts
#'     as delisted.}
#'   \item{`restarts = NULL`}{How many times `"swap"` replaces part of its best portfolio and
#'     searches again. `NULL` means 10, or none for `k` above 100 or when it starts from holdings.
#'     R's random stream is not used.}
#' }
#'
#' @section Dates:
#' Rows are sorted by date. Dates as text must have the ISO form `2024-01-31`. If `x` and `index`
#' both have dates or times, only the shared ones are used, and weekly or slower series are matched
#' by week, month, quarter or year. Prefer prices when the calendars differ: a move on an unshared
#' date then carries into the next return, whereas an unshared return is left out. Series that are
#' off by a period are refused, and so is a column of numbers that counts rows or days. An index
#' that moves with none of the stocks gets a warning.
#'
#' @section Gaps and bad data:
#' Write `NA` where a stock has no price; codes such as -99 are refused. A stock that ends worthless
#' has a last price of 0, or a last return of -1. A holding earns nothing during a gap, and its next
#' return runs from its last price. These stocks are not bought, and a message names them:
#'
#' | status | meaning | if it is held |
#' | --- | --- | --- |
#' | not trading | No value in the last row | Keeps its weight for `max_suspension` periods |
#' | frozen price | No move in the last 3 periods | The same |
#' | recent jump | A real jump within 10 periods, or one of 25% within a quarter | May be kept |
#' | pinned price | Under a fifth of the typical stock's movement for 10 periods | Is sold |
#' | short history | Fewer returns than `min_history` | Is sold |
#' | the index itself, duplicate, never moves | Near copies of the index count too | Is sold |
#'
#' A jump is a move of at least 15% and 10 robust standard deviations from what the index implies.
#' It is a bad tick if the next price reverses it. It is an unadjusted split if it has a split's
#' ratio, the index does not move with it, and the stock then carries on as before. Estimation
#' ignores these two, as it does an index return that far from the median stock, and reports them.
#' Any other jump is real, and counts in full. With `index_weights`, a stock that has just jumped
#' may be bought up to its weight in the index. Profit and past tracking error always use the data
#' as given.
#'
#' @return A list of class `sturdy_tracker`, to use with [orders()], [weights()][tracker_methods],
#'   [predict()][tracker_methods], [tracking_error()], [summary()][tracker_summaries] and
#'   [plot()][plot.sturdy_tracker]. Its `index_weights` are the given or inferred ones, its
#'   `cleaned` is a data frame of the returns ignored, and its `status` says for each stock whether
#'   it was a candidate, or why not.
#' @seealso [backtest_index()], `vignette("index-tracking", package = "sturdysvm")`
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 300, seed = 1)
#' fit <- track_index(prices[1:200, ], "index", k = 8, input = "prices")
#' fit
#' tracking_error(fit, prices[200:300, ])
#'
#' track_index(prices, "index", k = 8, input = "prices", index_weights = attr(prices, "weights"),
#'   current = weights(fit), trading_cost = 0.001, max_weight = 0.15, exclude = "S01"
#' )
#' @export
track_index <- function(x, index, k, input = "returns", method = "swap", ..., index_weights = NULL,
                        trading_cost = 0, periods_per_year = NULL, threads = NULL) {
  refuse_missing(c(x = missing(x), index = missing(index), k = missing(k)), "track_index")
  input <- check_choice(input, market_inputs)
  k <- check_sizes(k)
  threads <- resolve_threads(threads)
  market <- as_market(x, index, input)
  last <- length(market$index)
  if (last < least_tracking_periods) {
    stop_sturdy("data", c(
      "{.arg x} gives {last} period{?s} of returns.",
      i = "At least {least_tracking_periods} are needed."
    ))
  }
  options <- c(
    tracking_options(market, last, method, ..., known = names(formals())),
    market_options(market, trading_cost, periods_per_year)
  )
  per_year <- options$periods_per_year %||% periods_in_year(market$dates)
  check_fit_options(options, per_year)
  market$index_weights <- as_index_weights(index_weights, market, last)

  model <- with_native_errors(
    estimate_window(market, index_weights_at(market, last), options, threads)
  )
  idle <- idle_periods(market$values)
  day <- trading_day(market, last, options$current, options$outside, idle, options)
  status <- stats::setNames(day_status(model, day, options), options$stocks)
  check_included(status, options$include)
  choices <- lapply(k, choose_portfolio, model = model, day = day, options = options,
                    threads = threads)
  check_error_budget(choices, options$error_budget, per_year)
  report_set_aside(status[!options$include])
  report_gaps(market$values, !options$stocks %in% names(set_aside(status)))
  report_cleaned(model$cleaned)

  by_k <- function(get) {
    matrix(unlist(lapply(choices, get)), ncol = length(k), dimnames = list(names(status), k))
  }
  weights <- by_k(function(choice) choice$weights)
  structure(
    list(
      format = fit_format, k = k, weights = weights, input = input,
      index_name = if (is.character(index)) index, named = market$named, options = options,
      dates = period_labels(market), periods_per_year = per_year, index = market$index,
      fitted = portfolio_returns(market$values, weights), status = status, cleaned = model$cleaned,
      index_weights = stats::setNames(model$risk$anchor, names(status)),
      index_known = !is.null(index_weights),
      expected = vapply(choices, function(choice) choice$forecast$error, 0),
      shares = by_k(function(choice) choice$forecast$shares),
      local_risk = if (length(k) == 1L) {
        local_risk(model, weights[, 1L], choices[[1L]]$forecast$slopes)
      },
      limits = limit_table(choices[[length(k)]]$mandate$limits, unname(weights[, length(k)]))
    ),
    class = "sturdy_tracker"
  )
}

# Format 1 had no forecast and no index weights.
#' @export
from_format_1.sturdy_tracker <- function(fit) { # nolint: object_name_linter.
  fit["periods_per_year"] <- list(periods_in_year(fit$dates))
  fit$index_weights <- fit$weights[, 1L] * NA
  fit$index_known <- FALSE
  fit$expected <- fit$k * NA_real_
  fit$shares <- fit$weights * NA
  fit$options$outside <- numeric()
  fit$options$trading_cost <- numeric(nrow(fit$weights))
  fit$cleaned$kind <- rep("wild return", nrow(fit$cleaned))
  fit
}

# The options that both functions take by name.
market_options <- function(market, trading_cost, periods_per_year) {
  stocks <- colnames(market$values)
  list(
    stocks = stocks, trading_cost = check_trading_cost(trading_cost, stocks),
    periods_per_year = check_positive(periods_per_year, null = TRUE)
  )
}

check_fit_options <- function(options, per_year) {
  limited <- options$max_turnover < Inf || isTRUE(options$turnover_penalty > 0)
  if (limited && is.null(options$current)) {
    stop_sturdy("argument", "A turnover limit or penalty needs the {.arg current} weights.")
  }
  if (!is.null(options$error_budget) && is.null(per_year)) {
    stop_sturdy("dates", "{.arg error_budget} is annual, so it needs dates or
                          {.arg periods_per_year}.")
  }
}

check_error_budget <- function(choices, budget, per_year) {
  error <- max(vapply(choices, function(choice) choice$forecast$error, 0))
  if (!is.null(budget) && error * sqrt(per_year) > budget + 1e-10) {
    stop_infeasible("{.arg error_budget} is {budget}, but even with no tilt the expected error is
                     {signif(error * sqrt(per_year), 3)} for this {.arg k}.")
  }
}

refuse_missing <- function(missing, topic) {
  if (any(missing)) {
    stop_sturdy("argument", c("Give {.arg {names(missing)[missing]}}.", i = "See ?{topic}."))
  }
}

check_sizes <- function(k) {
  if (!is.numeric(k) || length(k) == 0L) stop_argument("k", "one or more whole numbers", k)
  k <- unique(vapply(k, check_count, 0L, arg = "k", USE.NAMES = FALSE))
  k[order(k)]
}

check_included <- function(status, include) {
  barred <- status[include & !status %in% c("candidate", "suspended holding", cautious_statuses)]
  if (length(barred) > 0L) {
    stop_sturdy("infeasible", c(
      "{.arg include} names {.field {names(barred)[1L]}}, which cannot be bought: {barred[1L]}.",
      i = "Remove it from {.arg include}."
    ))
  }
}

# A column of returns per column of weights. A holding with no return earns nothing.
portfolio_returns <- function(returns, weights) {
  held <- rowSums(weights != 0) > 0L
  returns <- returns[, held, drop = FALSE]
  returns[is.na(returns)] <- 0
  returns %*% weights[held, , drop = FALSE]
}
