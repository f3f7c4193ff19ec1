# Turns any table of series into list(values, dates, named): a double matrix with unique column
# names, in the order given, and its dates, numeric times or NULL.

# `holds` says which column of a long table is wanted; see long_value_names.
as_series_table <- function(x, arg, holds = "other") {
  table <- if (inherits(x, "zoo")) {
    zoo_table(x, arg)
  } else if (is.data.frame(x)) {
    frame_table(x, arg, holds)
  } else if (is.matrix(x) && is.character(x)) {
    frame_table(as.data.frame(x), arg, holds)
  } else if ((is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2L) {
    values <- as.matrix(x)
    times <- if (stats::is.ts(x)) numeric_times(stats::time(x), stats::frequency(x))
    list(values = values, dates = times %||% dates_in_labels(rownames(values), arg))
  } else {
    stop_argument(arg, "a numeric matrix or vector, a data frame, or an xts or zoo series", x)
  }
  table$named <- !is.null(colnames(table$values))
  labels <- table_names(table$values)
  table$values <- structure(as.double(table$values), dim = dim(table$values))
  dimnames(table$values) <- list(NULL, distinct_names(labels, table$values, arg))
  refuse_non_series(table$values, arg)
  table
}

zoo_table <- function(x, arg) {
  # Without its package loaded, an xts series gives its dates as bare seconds.
  loadNamespace(if (inherits(x, "xts")) "xts" else "zoo")
  times <- zoo::index(x)
  values <- zoo::coredata(x)
  if (is.character(values)) stop_text_column(values, "its values", arg)
  if (is.null(dim(values))) dim(values) <- c(length(values), 1L)
  dates <- if (is_date_column(times, "")) {
    as_dates(times, sprintf("The index of `%s`", arg))
  } else if (is.numeric(times)) {
    numeric_times(times, attr(x, "frequency") %||% NA)
  }
  list(values = values, dates = dates)
}

frame_table <- function(x, arg, holds) {
  columns <- as.list(x)
  # Only a column that starts with a small number can be passed without a closer look.
  plain <- vapply(columns, function(v) is.numeric(v) && !is.object(v) && isTRUE(v[1L] < 18e6), NA)
  dated <- !plain
  dated[!plain] <- as.logical(Map(is_date_column, columns[!plain], names(x)[!plain]))
  dated <- which(dated | is_date_name(names(x)))
  if (length(dated) > 1L) {
    stop_sturdy("dates", c(
      "{.arg {arg}} has several date columns: {.field {names(x)[dated]}}.",
      i = "Keep one."
    ))
  }
  dates <- if (length(dated) == 1L) {
    as_dates(columns[[dated]], sprintf("Column `%s` of `%s`", names(x)[dated], arg))
  } else {
    dates_in_labels(attr(x, "row.names"), arg)
  }
  others <- columns[!seq_along(x) %in% dated]
  symbol <- if (!is.null(dates)) symbol_column(others, dates)
  if (!is.null(symbol)) {
    return(long_table(others, symbol, dates, arg, holds))
  }
  for (j in setdiff(which(!plain), dated)) {
    columns[[j]] <- column_numbers(columns[[j]], names(x)[j], dates, arg)
  }
  labels <- names(x)[!seq_along(x) %in% dated]
  values <- as.double(unlist(columns[!seq_along(x) %in% dated], use.names = FALSE))
  if (length(values) != nrow(x) * length(labels)) {
    stop_sturdy("data", c("{.arg {arg}} has a matrix as a column.", i = "Give one per series."))
  }
  values <- matrix(values, nrow(x), length(labels), dimnames = list(NULL, labels))
  list(values = values, dates = dates)
}

column_numbers <- function(column, name, dates, arg) {
  if (is.numeric(column) || is.logical(column)) {
    return(as.double(column))
  }
  is_long <- anyDuplicated(dates, incomparables = NA) > 0L
  if (is_long) stop_repeated_date(dates[!is.na(dates)], arg)
  stop_text_column(column, sprintf("column `%s`", name), arg)
}

stop_text_column <- function(column, where, arg) {
  text <- as.character(column)
  text <- text[!is.na(text) & nzchar(text)]
  text <- c(text[!is_number_text(text)], text)
  stop_sturdy("text", c(
    "{.arg {arg}} has text, such as {.val {text[1L]}}, in {where}.",
    i = "Convert it to numbers or remove it. Readers have options for the decimal mark and for
         the spellings of a missing value."
  ))
}

# A name may be repeated only by a copy of its column.
distinct_names <- function(labels, values, arg) {
  for (j in which(duplicated(labels))) {
    if (!identical(values[, j], values[, match(labels[j], labels)])) {
      stop_sturdy("data", c(
        "{.arg {arg}} has different columns with the same name, {.field {labels[j]}}.",
        i = "Rename or remove one."
      ))
    }
  }
  make.unique(labels)
}

refuse_non_series <- function(values, arg) {
  if (max(values, 0, na.rm = TRUE) == Inf || min(values, 0, na.rm = TRUE) == -Inf) {
    cell <- which(is.infinite(values), arr.ind = TRUE)[1L, ] # nolint: object_usage_linter.
    stop_sturdy("data", c(
      "{.arg {arg}} is infinite in row {cell[1L]} of column {.field {colnames(values)[cell[2L]]}}.",
      i = "Correct it, or write NA if it is unknown."
    ))
  }
  if (nrow(values) < 5L) {
    return(invisible())
  }
  start <- values[1:5, , drop = FALSE]
  suspects <- colSums(start != round(start)) == 0 | abs(colSums(sign(diff(start)))) == 4
  for (j in which(suspects)) {
    if (is_counter(values[, j]) || is_compact_date(values[, j])) {
      stop_sturdy("data", c(
        "Column {.field {colnames(values)[j]}} of {.arg {arg}} holds row numbers or dates.",
        i = "Remove it, or make it a Date column of a data frame. For a spreadsheet's day numbers,
             use {.code as.Date(days, origin = \"1899-12-30\")}."
      ))
    }
  }
}

# Counts and times, in any unit, mostly advance by one step, which no price does for long.
is_counter <- function(numbers) {
  numbers <- numbers[!is.na(numbers)]
  if (length(numbers) < 20L) {
    return(length(numbers) >= 5L && (all(diff(numbers) == 1) || all(diff(numbers) == -1)))
  }
  steps <- diff(if (anyDuplicated(numbers) > 0L) numbers else sort(numbers))
  usual <- stats::median(steps)
  # Months differ in length by a tenth.
  usual != 0 && mean(abs(steps / usual - 1) < 0.11) > 0.7
}

table_rows <- function(table, rows) {
  table$values <- table$values[rows, , drop = FALSE]
  table$index <- table$index[rows]
  table$dates <- table$dates[rows]
  table
}

# Oldest first, without the blank rows that spreadsheets leave.
in_date_order <- function(table, arg) {
  if (is.null(table$dates)) {
    return(table)
  }
  if (anyNA(table$dates)) {
    blank <- is.na(table$dates) & rowSums(!is.na(cbind(table$values, table$index))) == 0L
    table <- table_rows(table, !blank)
  }
  check_dates(table$dates, arg)
  if (is.unsorted(table$dates)) table_rows(table, order(table$dates)) else table
}
