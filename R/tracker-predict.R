#' Weights and returns of a tracking portfolio
#'
#' `predict()` holds the weights fixed, as if the portfolio were rebalanced every period at no
#' cost. For weights that drift, use [backtest_index()]. A holding with a missing return earns
#' nothing in that period, and a message says so.
#'
#' @param object A result of [track_index()].
#' @param newdata Returns or prices, in any form that [track_index()] takes. Columns are matched by
#'   name, and only the stocks held are needed. `NULL` gives the periods of the fit.
#' @param input What `newdata` holds, as in [track_index()]. `NULL` means the same as in the fit.
#' @param ... Must be empty.
#' @return `weights()` and `coef()` give a named vector with a weight for every stock.
#'   `predict()` gives the portfolio's simple return for each row of `newdata`, in the same order
#'   and named by date; for a long table, for each date.
#'   With prices, the oldest row has no return and gets `NA`. `fitted()` gives the
#'   returns in the periods of the fit, and `residuals()` the index's minus those. For several `k`,
#'   all give a matrix with a column for each.
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 200, seed = 1)
#' fit <- track_index(prices[1:195, ], "index", k = 5, input = "prices")
#' weights(fit)[weights(fit) > 0]
#' predict(fit, prices[195:200, ])
#' @name tracker_methods
NULL

#' @rdname tracker_methods
#' @importFrom stats weights
#' @export
weights.sturdy_tracker <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  drop_single_k(object$weights)
}

#' @rdname tracker_methods
#' @importFrom stats coef
#' @export
coef.sturdy_tracker <- function(object, ...) weights(object, ...)

#' @rdname tracker_methods
#' @importFrom stats fitted
#' @export
fitted.sturdy_tracker <- function(object, ...) predict(object, newdata = NULL, ...)

#' @rdname tracker_methods
#' @importFrom stats residuals
#' @export
residuals.sturdy_tracker <- function(object, ...) unname(object$index) - fitted(object, ...)

#' @rdname tracker_methods
#' @importFrom stats predict
#' @export
predict.sturdy_tracker <- function(object, newdata = NULL, input = NULL, ...) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  if (is.null(newdata)) {
    return(drop_single_k(with_date_names(object$fitted, object$dates)))
  }
  drop_single_k(predict_portfolio(object, object$weights, newdata, input))
}

# A row of portfolio returns per row of `newdata`.
predict_portfolio <- function(fit, weights, newdata, input) {
  input <- new_input(fit, input)
  if (is.numeric(newdata) && is.null(dim(newdata)) && !is.object(newdata)) newdata <- t(newdata)
  table <- as_series_table(newdata, "newdata", input)
  sorted <- held_columns(in_date_order(table, "newdata"), fit, weights, "newdata")
  returns <- held_returns(as_returns(sorted, input, "newdata"), weights)
  rows <- match(period_labels(table), period_labels(sorted))
  if (input == "prices") rows <- match(rows, seq_len(nrow(returns)) + 1L)
  with_date_names(returns[rows, , drop = FALSE], table$dates)
}

new_input <- function(fit, input) {
  check_choice(input %||% fit$input, market_inputs, "input")
}

held_columns <- function(table, fit, weights, arg) {
  stocks <- rownames(weights)
  if (!fit$named || !table$named) {
    if (ncol(table$values) != length(stocks)) {
      stop_sturdy("data", c(
        "{.arg {arg}} has {ncol(table$values)} stock{?s}, but the fit has {length(stocks)}.",
        i = "Without column names on both, give the same stocks in the same order."
      ))
    }
    colnames(table$values) <- stocks
  }
  held <- stocks[rowSums(weights != 0) > 0L]
  table$values <- table$values[, match_columns(held, colnames(table$values), arg), drop = FALSE]
  table
}

held_returns <- function(table, weights) {
  gaps <- colSums(is.na(table$values))
  if (any(gaps > 0L)) {
    inform_sturdy("missing", "Counted {sum(gaps)} missing return{?s} of
                              {.field {names(gaps)[gaps > 0L]}} as zero.")
  }
  portfolio_returns(table$values, weights[colnames(table$values), , drop = FALSE])
}

with_date_names <- function(returns, dates) {
  rownames(returns) <- if (is.object(dates)) format(dates)
  returns
}

drop_single_k <- function(values) {
  if (ncol(values) > 1L) values else stats::setNames(as.vector(values), rownames(values))
}

#' Tracking error of a portfolio
#'
#' Measures how far a portfolio's returns fall from the index's. Give data that the fit has not
#' seen: the error on the periods of the fit is optimistic. The weights are held fixed, as in
#' [predict()][tracker_methods], and the data are used as given, with no cleaning.
#'
#' @param fit A result of [track_index()], or of [backtest_index()] with no `x`.
#' @param x,index The stocks and the index, as in [track_index()]. Without `x`, the periods of the
#'   fit are used. `index` may be left out if the fit took it from a column.
#' @param input What `x` holds, as in [track_index()]. `NULL` means the same as in the fit.
#' @param measure `"sd"` is the standard deviation of the portfolio's return minus the index's.
#'   `"rms"` is its root mean square, and `"downside"` the same with gains counted as zero.
#' @param periods_per_year A positive number, such as 1 for the error per period. `NULL` gives the
#'   annual error, from the dates of `x` or else as in the fit. If neither tells the length of a
#'   year, the error is per period.
#' @return A number, where 0.01 is 1%. For several `k`, a vector named by `k`.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 300, seed = 1)
#' fit <- track_index(prices[1:200, ], "index", k = c(5, 10, 20), input = "prices")
#' tracking_error(fit, prices[200:300, ])
#' @export
tracking_error <- function(fit, x = NULL, index = NULL, input = NULL, measure = "sd",
                           periods_per_year = NULL) {
  wanted <- "a result of track_index() or backtest_index()"
  fit <- check_format(check_class(fit, c("sturdy_tracker", "sturdy_backtest"), wanted))
  measure <- check_choice(measure, c("sd", "rms", "downside"))
  periods_per_year <- check_positive(periods_per_year, null = TRUE)
  returns <- tracker_returns(fit, x, index, input)
  if (length(returns$index) < 2L) {
    stop_sturdy("data", "A tracking error needs at least 2 periods of returns in {.arg x}.")
  }
  periods_per_year <- periods_per_year %||%
    (if (!is.null(x)) fit$options$periods_per_year %||% periods_in_year(returns$dates)) %||%
    fit$periods_per_year %||% 1
  gaps <- returns$portfolio - returns$index
  error <- switch(measure,
    sd = apply(gaps, 2L, stats::sd),
    rms = sqrt(colMeans(gaps^2)),
    downside = sqrt(colMeans(pmin(gaps, 0)^2))
  )
  sqrt(periods_per_year) * if (length(error) > 1L) error else unname(error)
}

# Returns list(dates, portfolio, index), for new data or else for the periods of the fit.
tracker_returns <- function(fit, x, index, input, arg = "x") {
  if (inherits(fit, "sturdy_backtest")) {
    if (!is.null(x %||% index)) stop_sturdy("argument", "A backtest takes no new {.arg {arg}}.")
    return(list(portfolio = cbind(fit$returns$portfolio), index = fit$returns$index))
  }
  if (is.null(x)) {
    if (!is.null(index)) stop_sturdy("argument", "{.arg index} needs {.arg {arg}}, the stocks.")
    return(list(dates = fit$dates, portfolio = fit$fitted, index = fit$index))
  }
  index <- index %||% fit$index_name %||%
    stop_argument("index", "a series or the name of a column", NULL)
  market <- held_columns(as_market(x, index, new_input(fit, input), arg), fit, fit$weights, arg)
  list(
    dates = period_labels(market), portfolio = held_returns(market, fit$weights),
    index = market$index
  )
}
