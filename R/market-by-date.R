# Facts about the stocks, such as index weights or scores, that are fixed or change with the date.

# A named vector, from one or from a table of names and numbers, or from a table's only row.
as_named_numbers <- function(value) {
  if (is.data.frame(value) && ncol(value) == 2L && is.numeric(value[[2L]]) &&
        (is.character(value[[1L]]) || is.factor(value[[1L]]))) {
    return(stats::setNames(as.double(value[[2L]]), as.character(value[[1L]])))
  }
  if (length(dim(value)) == 1L) c(value) else value
}

is_by_date <- function(value) length(dim(value)) == 2L

# Returns list(values, dates, row): the table, and the row of it that applies in each period of the
# market. Each row applies from its date until the next. `first` is the first period that needs one.
as_dated_table <- function(value, market, first, arg, holds = "other") {
  table <- in_date_order(as_series_table(value, arg, holds), arg)
  if (!is.object(table$dates) || !is.object(market$dates)) {
    stop_sturdy("dates", "To use {.arg {arg}} by date, give both it and {.arg x} a date column.")
  }
  table$row <- findInterval(as.POSIXct(market$dates), as.POSIXct(table$dates))
  if (table$row[first] == 0L) {
    stop_sturdy("dates", c(
      "{.arg {arg}} starts after {format(market$dates[first])}, when it is first needed.",
      i = "Add an earlier row."
    ))
  }
  table
}

as_universe <- function(universe, market, first) {
  if (is.null(universe)) {
    return(NULL)
  }
  table <- as_dated_table(universe, market, first, "universe")
  if (isTRUE(table$long)) table$values[is.na(table$values)] <- 0
  columns <- match_columns(colnames(market$values), colnames(table$values), "universe")
  members <- table$values[, columns, drop = FALSE]
  if (!all(members %in% c(0, 1))) {
    stop_sturdy("data", "{.arg universe} must hold only TRUE and FALSE, with no NA.")
  }
  list(values = members == 1, row = table$row)
}

# A number for every stock, as a dated table. One that is fixed has a single row.
as_stock_scores <- function(value, market, first, arg) {
  stocks <- colnames(market$values)
  value <- as_named_numbers(value)
  if (!is_by_date(value)) {
    value <- for_every_stock(value, stocks, arg)
    return(list(values = matrix(value, 1L), row = rep(1L, length(market$index))))
  }
  table <- as_dated_table(value, market, first, arg)
  table$values <- table$values[, match_columns(stocks, colnames(table$values), arg), drop = FALSE]
  table
}

# Names beyond the stocks are ignored, since such lists often cover a wider market.
for_every_stock <- function(value, stocks, arg) {
  if (!is.numeric(value) || (is.null(names(value)) && length(value) != length(stocks))) {
    stop_argument(arg, "a number for each stock, named by stock or in column order", value)
  }
  refuse_repeated_names(names(value), arg)
  value <- as.double(if (is.null(names(value))) value else value[match(stocks, names(value))])
  refuse_unscored(value, stocks, TRUE, arg)
  value
}

refuse_unscored <- function(values, stocks, needed, arg) {
  unscored <- stocks[needed & !is.finite(values)]
  if (length(unscored) > 0L) {
    stop_sturdy("argument", c(
      "{.arg {arg}} has no finite number for {list_first(unscored)}.",
      i = "Give every stock one."
    ))
  }
}

# Published weights are rounded, so a sum this close to 1 means the whole index.
index_weight_rounding <- 0.02

# Returns list(values, row, since, whole): rows of weights for the stocks of the market, the row
# that applies in each period, the period at whose close each row held, and whether it names all
# members.
as_index_weights <- function(value, market, first, by_date_only = FALSE) {
  if (is.null(value)) {
    return(NULL)
  }
  stocks <- colnames(market$values)
  value <- as_named_numbers(value)
  if (is_by_date(value)) {
    table <- as_dated_table(value, market, first, "index_weights", "weights")
    table$since <- findInterval(as.POSIXct(table$dates), as.POSIXct(market$dates))
    table$values[is.na(table$values)] <- 0
  } else if (by_date_only) {
    stop_sturdy("argument", c(
      "{.arg index_weights} must be a table by date in a backtest.",
      i = "Give a date column. One row is enough, if it is no later than the first rebalance."
    ))
  } else {
    if (is.null(names(value)) && length(value) == length(stocks)) names(value) <- stocks
    if (!is.numeric(value) || is.null(names(value))) {
      stop_argument("index_weights", "weights named by stock", value)
    }
    refuse_repeated_names(names(value), "index_weights")
    refuse_unscored(value, names(value), TRUE, "index_weights")
    periods <- length(market$index)
    table <- list(values = t(value), row = rep(1L, periods), since = periods)
  }
  used <- unique(table$row[first:length(table$row)])
  totals <- rowSums(table$values)
  check_index_weights(table$values[used, , drop = FALSE], stocks)
  table$whole <- totals >= 1 - index_weight_rounding
  columns <- match(stocks, colnames(table$values))
  table$values <- table$values[, columns, drop = FALSE] / ifelse(table$whole, totals, 1)
  table$values[, is.na(columns)] <- 0
  lacking <- 1 - min(rowSums(table$values)[used])
  if (lacking > 1e-9) {
    inform_sturdy("index_weights", "Up to {format_percent(lacking, 1L)} of the index is in stocks
                                    that {.arg x} or {.arg index_weights} lacks. That part is
                                    tracked from the returns of the index.")
  }
  table
}

check_index_weights <- function(weights, stocks) {
  total <- max(rowSums(weights))
  if (min(weights) < 0 || total > 1 + index_weight_rounding) {
    stop_sturdy("units", c(
      "{.arg index_weights} must be at least 0 and sum to 1, but they sum to {signif(total, 4)} and
       the least is {signif(min(weights), 4)}.",
      i = "Divide weights in percent, or market values, by their sum."
    ))
  }
  if (min(rowSums(weights[, colnames(weights) %in% stocks, drop = FALSE])) == 0) {
    stop_sturdy("argument", c(
      "{.arg index_weights} gives no weight to any stock of {.arg x}.",
      i = "The stocks start with {.val {utils::head(stocks, 4L)}}."
    ))
  }
}

# The latest weights that were known at `period`, moved with prices to its close.
index_weights_at <- function(market, period) {
  table <- market$index_weights
  if (!is.null(table)) {
    row <- table$row[period]
    drift_weights(table$values[row, ], market$values, table$since[row], period)
  }
}

drift_weights <- function(weights, returns, from, to) {
  moves <- returns[from + seq_len(to - from), , drop = FALSE]
  grown <- unname(weights * exp(colSums(log1p(moves), na.rm = TRUE)))
  grown * sum(weights) / sum(grown)
}
