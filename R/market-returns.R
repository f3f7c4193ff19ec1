# A market is list(values, index, dates, named): simple returns, oldest first, a column per stock.

market_inputs <- c("returns", "prices", "log_returns")

as_market <- function(x, index, input, arg = "x") {
  table <- as_series_table(x, arg, input)
  if (length(table$values) == 0L) stop_sturdy("data", "{.arg {arg}} has no prices or returns.")
  market <- join_index(table, index, input, arg)
  if (ncol(market$values) == 0L) stop_sturdy("data", "{.arg {arg}} has no column for a stock.")
  # A table merged from two calendars has such rows.
  unknown <- is.na(market$index)
  if (anyNA(market$values)) unknown <- unknown | rowSums(!is.na(market$values)) == 0L
  if (any(unknown)) {
    inform_sturdy("missing", "Left out {sum(unknown)} row{?s} with no index or no stock.")
    market <- table_rows(market, !unknown)
  }
  if (is_row_count(market$dates)) market$dates <- NULL
  market <- as_returns(market, input, arg)
  check_timing(market, arg)
  market
}

# Checks the units, and turns prices into returns. The table need not have an index.
as_returns <- function(table, input, arg) {
  index <- if (!is.null(table$index)) cbind(index = table$index)
  if (input != "prices") {
    check_returns(table$values, arg, input)
    if (!is.null(index)) check_index_returns(index, table$values, input)
    if (input == "log_returns") {
      table$values <- expm1(table$values)
      if (!is.null(index)) table$index <- expm1(table$index)
    }
    return(table)
  }
  returns <- table_rows(table, -1L)
  returns$values <- price_returns(table$values, arg)
  if (!is.null(index)) returns$index <- as.vector(price_returns(index, "index"))
  returns
}

# After a gap, the return runs from the last known price.
price_returns <- function(prices, arg) {
  check_prices(prices, arg)
  previous <- prices[-nrow(prices), , drop = FALSE]
  for (j in which(is.na(colSums(previous)))) {
    known <- !is.na(previous[, j])
    previous[, j] <- c(NA, previous[known, j])[cumsum(known) + 1L]
  }
  returns <- prices[-1L, , drop = FALSE] / previous - 1
  returns[is.nan(returns)] <- NA
  leaps <- which(abs(log1p(returns)) > log(3))
  peaks <- pmax(previous[leaps], prices[-1L, , drop = FALSE][leaps])
  coded <- which(peaks %in% (10^(3:9) - 1))[1L]
  if (!is.na(coded)) refuse_code(replace(previous, leaps, peaks), leaps[coded], "price", arg)
  returns
}

check_prices <- function(prices, arg) {
  if (min(prices, Inf, na.rm = TRUE) > 0) {
    return(invisible())
  }
  if (mean(prices < 0, na.rm = TRUE) > 0.1) {
    stop_sturdy("units", c(
      "{.arg {arg}} is often negative, so it seems to hold returns, not prices.",
      i = "Use {.code input = \"returns\"}, with returns for both the stocks and the index."
    ))
  }
  impossible <- c(which(prices < 0), misplaced_ends(prices == 0, prices > 0))
  if (arg == "index") impossible <- which(prices <= 0)
  if (length(impossible) > 0L) refuse_code(prices, impossible[1L], "price", arg)
}

# The cells that say a stock is worthless although a later one shows it alive.
misplaced_ends <- function(ends, alive) {
  cells <- which(ends)
  last_alive <- vapply(seq_len(ncol(alive)), function(j) max(0L, which(alive[, j])), 0L)
  cells[row(ends)[cells] < last_alive[col(ends)[cells]]]
}

refuse_code <- function(values, cell, what, arg) {
  stop_sturdy("data", c(
    "Column {.field {colnames(values)[col(values)[cell]]}} of {.arg {arg}} has a {what} of
     {values[cell]}, which is impossible or a code for a missing value.",
    i = "Write NA where there was no {what}.",
    i = "A stock that ends worthless has a last price of 0, or a last return of -1."
  ))
}

# What vendors write for a missing return, apart from numbers below -1.
missing_return_codes <- c(-(1 - 10^-(2:6)), 10^(2:6) - 1, 10^(1:4) - 0.01)

check_return_codes <- function(returns, arg, input) {
  extreme <- which(abs(returns) >= 0.99)
  if (length(extreme) == 0L) {
    return(invisible())
  }
  values <- returns[extreme]
  # A log return of -5 is a loss of over 99%.
  least <- if (input == "log_returns") -5 else -1
  coded <- extreme[values < least | signif(values, 7L) %in% signif(missing_return_codes, 7L)]
  if (input == "returns" && any(values == -1)) {
    coded <- c(coded, misplaced_ends(returns == -1, returns != 0))
  }
  if (length(coded) > 0L) refuse_code(returns, coded[1L], "return", arg)
}

check_returns <- function(returns, arg, input) {
  seen <- if (anyNA(returns)) colSums(!is.na(returns)) else rep(nrow(returns), ncol(returns))
  large <- which(abs(returns) > 0.25)
  columns <- (large - 1L) %/% nrow(returns) + 1L
  gains <- tabulate(columns[returns[large] > 0], ncol(returns))
  price_like <- gains > 0.9 * seen & (seen >= 5L | sum(gains) > 0.9 * sum(seen))
  if (any(price_like)) {
    stop_sturdy("units", c(
      "Column {.field {colnames(returns)[price_like][1L]}} of {.arg {arg}} seems to hold prices,
       not returns.",
      i = "Use {.code input = \"prices\"}, with prices for both the stocks and the index."
    ))
  }
  if (length(large) > max(0.3 * sum(seen), 2)) stop_percent(arg, "many exceed 0.25 in size")
  check_return_codes(returns, arg, input)
}

# A calm index in percent passes for returns, until it is set beside its stocks.
check_index_returns <- function(index, stocks, input) {
  move <- stats::median(abs(index))
  if (length(index) >= least_tracking_periods && move > 0.05 && any(index < 0) &&
        move > 5 * mean(abs(stocks), na.rm = TRUE)) {
    stop_percent("index", "they are far larger than the stocks'")
  }
  check_returns(index, "index", input)
}

stop_percent <- function(arg, reason) {
  stop_sturdy("units", c(
    "The returns in {.arg {arg}} seem to be in percent: {reason}.",
    i = "Divide them by 100, so that 0.01 means 1%."
  ))
}

# Dates where there are any, and otherwise row numbers.
period_labels <- function(market) market$dates %||% seq_len(nrow(market$values))
