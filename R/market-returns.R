# A market is list(values, index, dates, named): simple returns, oldest first, a column per stock.

as_market <- function(x, index, input, arg = "x") {
  table <- as_series_table(x, arg)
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
  as_returns(market, input, arg)
}

join_index <- function(stocks, index, input, arg) {
  if (rlang::is_string(index)) {
    column <- match(index, colnames(stocks$values))
    if (is.na(column)) {
      stop_sturdy("data", c(
        "{.arg {arg}} has no column {.field {index}} to use as {.arg index}.",
        i = "Its first columns are {.field {utils::head(colnames(stocks$values), 4L)}}."
      ))
    }
    stocks$index <- stocks$values[, column]
    stocks$values <- stocks$values[, -column, drop = FALSE]
    return(in_date_order(stocks, arg))
  }
  index <- as_series_table(index, "index")
  if (ncol(index$values) != 1L) {
    stop_sturdy("data", c(
      "{.arg index} has {ncol(index$values)} series.",
      i = "Give one, with or without dates, or the name of a column of {.arg {arg}}."
    ))
  }
  if (!is.null(stocks$dates) && !is.null(index$dates)) {
    return(join_by_date(in_date_order(stocks, arg), in_date_order(index, "index"), input, arg))
  }
  if (nrow(index$values) != nrow(stocks$values)) {
    stop_sturdy("data", c(
      "{.arg {arg}} has {nrow(stocks$values)} row{?s} but {.arg index} has {nrow(index$values)}.",
      i = "Give both dates, so that they can be aligned."
    ))
  }
  stocks$index <- as.vector(index$values)
  stocks$dates <- stocks$dates %||% index$dates
  in_date_order(stocks, arg)
}

join_by_date <- function(stocks, index, input, arg) {
  position <- match(as.double(stocks$dates), as.double(index$dates))
  shared <- which(!is.na(position))
  if (length(shared) == 0L) {
    stop_sturdy("dates", c(
      "{.arg {arg}} and {.arg index} have no date in common.",
      i = "Check that they cover the same time, at the same frequency."
    ))
  }
  spanned <- 1 + max(diff(range(shared)), diff(range(position[shared])))
  if (input == "returns" && length(shared) < 0.7 * spanned) {
    stop_sturdy("dates", c(
      "The returns in {.arg {arg}} and {.arg index} cover periods of different lengths.",
      i = "Give prices, with {.code input = \"prices\"}: those can be aligned."
    ))
  }
  unshared <- c(length(stocks$dates), length(index$dates)) - length(shared)
  if (any(unshared > 0L)) {
    inform_sturdy("aligned", "Aligned by date: kept {length(shared)} shared date{?s}, and left out
                              {unshared[1L]} of {.arg {arg}} and {unshared[2L]} of {.arg index}.")
  }
  stocks$index <- index$values[position]
  table_rows(stocks, shared)
}

# Checks the units, and turns prices into returns. The table need not have an index.
as_returns <- function(table, input, arg) {
  index <- if (!is.null(table$index)) cbind(index = table$index)
  if (input == "returns") {
    check_returns(table$values, arg)
    if (!is.null(index)) check_index_returns(index, table$values)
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
  prices[-1L, , drop = FALSE] / previous - 1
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
  cell <- which(prices <= 0)[1L] # nolint: object_usage_linter.
  stop_sturdy("data", c(
    "Column {.field {colnames(prices)[col(prices)[cell]]}} of {.arg {arg}} has a price of
     {prices[cell]}.",
    i = "Prices must be positive. Write NA where there was no price."
  ))
}

check_returns <- function(returns, arg) {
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
}

# A calm index in percent passes for returns, until it is set beside its stocks.
check_index_returns <- function(index, stocks) {
  check_returns(index, "index")
  move <- stats::median(abs(index))
  if (length(index) >= least_tracking_periods && move > 0.05 &&
        move > 5 * mean(abs(stocks), na.rm = TRUE)) {
    stop_percent("index", "they are far larger than the stocks'")
  }
}

stop_percent <- function(arg, reason) {
  stop_sturdy("units", c(
    "The returns in {.arg {arg}} seem to be in percent: {reason}.",
    i = "Divide them by 100, so that 0.01 means 1%."
  ))
}

# Dates where there are any, and otherwise row numbers.
period_labels <- function(market) market$dates %||% seq_len(nrow(market$values))
