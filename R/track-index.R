#' Track an index with a few stocks
#'
#' Chooses at most `k` stocks, and their weights, to follow an index as closely as possible from the
#' last date on. By default the portfolio is long-only and fully invested. It has exactly `k` stocks
#' unless fewer fit better.
#'
#' The best fit to past returns is a poor guide to the next ones, so the default minimises an
#' estimate of the error to come. It infers what the index holds today, allowing for weights that
#' drift with prices. It then tracks those holdings under a covariance that favours recent periods
#' and is shrunk towards the index, three principal components and a diagonal.
#'
#' The choice of stocks is a local search: the weights are optimal for the stocks chosen, but a
#' better set may exist. Time grows quickly with `k` beyond a few hundred.
#'
#' @param x The stocks, one per column: a numeric matrix, a data frame, or an xts or zoo series.
#'   Dates may be a column, the row names or the series' own. Without dates, the oldest row must
#'   come first.
#' @param index The index: the name of a column of `x`, or one series in any of the forms of `x`.
#' @param k The most stocks to hold, a whole number. With several numbers, each gets a portfolio.
#' @param input `"returns"` for simple returns, where 0.01 is 1%, or `"prices"`. It applies to both
#'   `x` and `index`.
#' @param method How stocks are chosen. `"swap"` adds them one at a time, then exchanges them while
#'   that lowers the error. `"twin"` takes the stocks with a positive slope in a [twin_svm()]
#'   regression of the index on `k` of them, and usually tracks less closely. Both then optimise the
#'   weights under the constraints.
#' @param ... Constraints and estimation options, by name. They are listed below.
#' @param threads The number of threads, or `NULL` for as many as are available. Results do not
#'   depend on it.
#'
#' @section Constraints:
#' \describe{
#'   \item{`min_weight = 0`, `max_weight = 1`}{Limits on the weight of a stock that is held: one
#'     number, one per stock, or a named vector for some stocks. A negative `min_weight` allows
#'     short positions.}
#'   \item{`budget = 1`}{The sum of the weights, or a lower and an upper limit on it. The rest is
#'     cash that earns nothing.}
#'   \item{`include`, `exclude`}{Names of stocks that must, or must not, be held. An included stock
#'     with no positive `min_weight` gets at least a tenth of an equal share, `0.1 / k`.}
#'   \item{`sectors`}{The sector of each stock: a vector in column order, or named by stock.}
#'   \item{`sector_min`, `sector_max`}{Limits on a sector's total weight: one number, or a vector
#'     named by sector.}
#'   \item{`current`}{The weights held now, named by stock.}
#'   \item{`max_turnover`}{A limit on turnover, `sum(abs(new - current))`. Purchases and sales both
#'     count, so replacing the whole portfolio is 2.}
#'   \item{`turnover_penalty = 0`}{A number that is multiplied by turnover and added to the mean
#'     squared error per period. For daily returns, try `1e-7` to `1e-5`.}
#' }
#'
#' @section Estimation options:
#' \describe{
#'   \item{`risk = "squared"`}{`"downside"` counts only the periods in which the portfolio lags the
#'     index. It applies to the observed returns, so it acts in full with `shrink = FALSE`.}
#'   \item{`shrink = TRUE`}{`FALSE` minimises the plain error on the given returns.}
#'   \item{`clean = TRUE`}{Whether estimation ignores wild returns.}
#'   \item{`min_history = 0.5`}{The share of the periods in which a stock needs a return.}
#'   \item{`max_suspension = 20`}{The number of periods without a price after which a holding
#'     counts as delisted.}
#'   \item{`restarts = NULL`}{How many times `"swap"` replaces part of its best portfolio and
#'     searches again. `NULL` means 10, or none for `k` above 100. R's random stream is not used.}
#' }
#'
#' @section Dates, gaps and bad data:
#' Rows are sorted by date. Dates as text must have the ISO form `2024-01-31`. If `x` and `index`
#' both have dates, only the shared ones are used. Prefer prices when the calendars differ: a move
#' on an unshared date then carries into the next return, whereas an unshared return is left out.
#'
#' Write `NA` where a stock has no price. It can be bought only if it has a value in the last row
#' and enough history. A holding earns nothing during a gap, and its next return runs from its last
#' price. A holding with no value in the last row cannot be sold and keeps its weight; after
#' `max_suspension` periods it counts as sold at its last price. A copy of the index, a second copy
#' of a stock and a stock that never moves are not bought.
#'
#' An unadjusted split or a bad tick shows as a wild return: one more than 10 robust standard
#' deviations from what the index implies. An index return that far from the median stock is wild
#' too. Estimation ignores these, and they are reported. Profit and tracking error always use the
#' data as given.
#'
#' @return A list of class `sturdy_tracker`, to use with [weights()][tracker_methods],
#'   [predict()][tracker_methods], [tracking_error()], `summary()` and
#'   [plot()][plot.sturdy_tracker]. Its `cleaned` is a data frame of the wild returns, and its
#'   `status` says for each stock whether it was a candidate, or why not.
#' @seealso [backtest_index()], `vignette("index-tracking", package = "sturdysvm")`
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 300, seed = 1)
#' fit <- track_index(prices[1:200, ], "index", k = 8, input = "prices")
#' fit
#' tracking_error(fit, prices[200:300, ], "index", periods_per_year = 252)
#'
#' track_index(prices, "index", k = 8, input = "prices",
#'   max_weight = 0.15, exclude = "S01", sectors = attr(prices, "sectors"), sector_max = 0.3
#' )
#' @export
track_index <- function(x, index, k, input = "returns", method = "swap", ..., threads = NULL) {
  refuse_missing(c(x = missing(x), index = missing(index), k = missing(k)), "track_index")
  input <- check_choice(input, c("returns", "prices"))
  k <- check_sizes(k)
  threads <- resolve_threads(threads)
  market <- as_market(x, index, input)
  stocks <- colnames(market$values)
  options <- tracking_options(stocks, method, ..., known = names(formals()))
  if (counts_turnover(options) && is.null(options$current)) {
    stop_sturdy("argument", "A turnover limit or penalty needs the {.arg current} weights.")
  }
  if (length(market$index) < least_tracking_periods) {
    stop_sturdy("data", c(
      "{.arg x} gives {length(market$index)} period{?s} of returns.",
      i = "At least {least_tracking_periods} are needed."
    ))
  }
  selection <- select_portfolios(market, k, options, threads)
  status <- stats::setNames(selection$status, stocks)
  check_included(status, options$include)
  report_set_aside(status)
  report_gaps(market$values, !stocks %in% names(set_aside(status)))
  report_cleaned(selection$cleaned)
  structure(
    list(
      format = fit_format, k = k, weights = selection$weights, input = input,
      index_name = if (is.character(index)) index, named = market$named, options = options,
      dates = period_labels(market), index = market$index,
      fitted = portfolio_returns(market$values, selection$weights),
      status = status, cleaned = selection$cleaned
    ),
    class = "sturdy_tracker"
  )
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
  barred <- status[include & !status %in% c("candidate", "suspended holding")]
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
