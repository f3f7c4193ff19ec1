# Long tables, with a row per date and symbol.

symbol_name_pattern <- "^(symbol|ticker|stock|asset|security|permno|isin|sedol|cusip|ts_code)s?$"

# The names of the column of values, the most wanted first.
long_value_names <- list(
  prices = c("^adj", "^prices?$", "^close$"),
  quotes = c("^close$", "^prices?$"),
  returns = c("(^|[^a-z])(ret|returns?)$"),
  log_returns = c("log", "(^|[^a-z])(ret|returns?)$"),
  weights = "weight"
)

# The position of the column of symbols, or NULL for a wide table.
symbol_column <- function(columns, dates) {
  text <- vapply(columns, function(column) is.character(column) || is.factor(column), NA)
  repeats <- anyDuplicated(dates, incomparables = NA) > 0L
  named <- which(grepl(symbol_name_pattern, names(columns), ignore.case = TRUE) & (text | repeats))
  if (length(named) > 0L) named[1L] else if (repeats && any(text)) which(text)[1L]
}

long_table <- function(columns, symbol, dates, arg, holds) {
  symbols <- as.character(columns[[symbol]])
  values <- columns[-symbol][[long_value_column(columns[-symbol], arg, holds)]]
  if (anyNA(dates) || anyNA(symbols)) {
    stop_sturdy("data", c(
      "Row {which(is.na(dates) | is.na(symbols))[1L]} of {.arg {arg}} has no date or no symbol.",
      i = "Fill it in or remove the row."
    ))
  }
  days <- sort(unique(dates))
  stocks <- unique(symbols)
  cells <- match(as.double(dates), as.double(days)) + length(days) * (match(symbols, stocks) - 1)
  again <- anyDuplicated(cells)
  if (again > 0L) {
    stop_sturdy("dates", c(
      "{.arg {arg}} has {.field {symbols[again]}} on {format(dates[again])} more than once.",
      i = "Keep one row per date and symbol in a long table."
    ))
  }
  check_memory(8 * length(days) * length(stocks), "Give the symbols the same dates.")
  wide <- matrix(NA_real_, length(days), length(stocks), dimnames = list(NULL, stocks))
  wide[cells] <- values
  list(values = wide, dates = days, long = TRUE)
}

long_value_column <- function(columns, arg, holds) {
  numeric <- vapply(columns, function(column) is.numeric(column) || is.logical(column), NA)
  for (pattern in long_value_names[[holds]]) {
    found <- grep(pattern, names(columns), ignore.case = TRUE)
    if (length(found) > 1L) found <- found[grepl("close|price", names(columns)[found], TRUE)]
    if (length(found) != 1L) next
    name <- names(columns)[found]
    if (!numeric[found]) stop_text_column(columns[[found]], sprintf("column `%s`", name), arg)
    if (sum(numeric) > 1L) {
      inform_sturdy("long_table", "Took the values of {.arg {arg}} from column {.field {name}}.")
    }
    return(found)
  }
  if (sum(numeric) != 1L) {
    stop_sturdy("data", c(
      "{.arg {arg}} is a long table, and it is unclear which of {.field {names(columns)}} has the
       values.",
      i = "Keep the date, the symbol and one column of numbers, and check {.arg input}."
    ))
  }
  which(numeric)
}
