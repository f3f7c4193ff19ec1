# Dates in tables of prices or returns.

iso_date_pattern <- "^\\d{4}-\\d{2}-\\d{2}([T ]\\d{2}:\\d{2}(:\\d{2}(\\.\\d+)?)?Z?)?$"
date_name_pattern <- "(^|[^a-z])(dates?|datetime|timestamp)([^a-z]|$)"
date_like_pattern <- "^\\d{1,4}[-/. ]+[[:alnum:]]+[-/. ]+\\d{2,4}|^[[:alpha:]]{3,}.*\\d{4}$"

is_date_column <- function(column, name) {
  if (inherits(column, c("Date", "POSIXt", "yearmon", "yearqtr"))) {
    return(TRUE)
  }
  if (is.numeric(column)) {
    return(is_compact_date(column))
  }
  text <- trimws(column)
  text <- text[!is.na(text) & nzchar(text)]
  length(text) > 0L && (is_date_name(name) || mean(grepl(date_like_pattern, text)) > 0.5)
}

is_date_name <- function(name) grepl(date_name_pattern, name, ignore.case = TRUE)

# Whole numbers such as 20240131, which would otherwise pass for prices.
is_compact_date <- function(numbers) {
  numbers <- numbers[!is.na(numbers)]
  length(numbers) > 0L && all(numbers > 18e6 & numbers < 22e6 & numbers %% 1 == 0) &&
    !anyNA(as.Date(sprintf("%.0f", numbers), "%Y%m%d"))
}

# Returns a Date, or a POSIXct when a day has several times. Blanks become NA.
as_dates <- function(values, where) {
  if (inherits(values, c("yearmon", "yearqtr"))) values <- zoo::as.Date(values, frac = 1)
  if (inherits(values, "Date")) {
    return(.Date(floor(as.double(values))))
  }
  if (!inherits(values, "POSIXt")) values <- parse_times(values, where)
  days <- as.Date(as.POSIXlt(values))
  times <- as.POSIXct(values)
  if (length(unique(days)) < length(unique(times))) times else days
}

parse_times <- function(values, where) {
  if (is.numeric(values) && is_compact_date(values)) {
    return(as.POSIXct(sprintf("%.0f", values), "UTC", format = "%Y%m%d"))
  }
  text <- trimws(values)
  padded <- paste0(sub("Z", "", chartr("T", " ", text)), ifelse(nchar(text) > 10L, ":00", " 0:0:0"))
  times <- as.POSIXct(padded, "UTC", format = "%Y-%m-%d %H:%M:%OS")
  unread <- text[!is.na(text) & nzchar(text) & (is.na(times) | !grepl(iso_date_pattern, text))]
  if (length(unread) > 0L) {
    stop_sturdy("dates", c(
      "{where} has {.val {unread[1L]}}, which is not a date in the ISO form 2024-01-31.",
      i = "Remove any row that is not data. Convert other dates with {.fn as.Date} and their
           {.arg format}: {.val %d/%m/%Y} reads 31/01/2024, and {.val %m/%d/%Y} reads 01/31/2024."
    ))
  }
  times
}

# Row names count as dates when they look like dates.
dates_in_labels <- function(labels, arg) {
  if (is.character(labels) && grepl(date_like_pattern, labels[1L])) {
    as_dates(labels, sprintf("The row labelling of `%s`", arg))
  }
}

check_dates <- function(dates, arg) {
  if (anyNA(dates)) {
    stop_sturdy("dates", c(
      "Row {which(is.na(dates))[1L]} of {.arg {arg}} has values but no date.",
      i = "Fill in the date or remove the row."
    ))
  }
  if (anyDuplicated(dates) > 0L) stop_repeated_date(dates, arg)
}

stop_repeated_date <- function(dates, arg) {
  stop_sturdy("dates", c(
    "{.arg {arg}} has the date {format(dates[anyDuplicated(dates)])} more than once.",
    i = "Keep one row per date, or in a long table one per date and symbol."
  ))
}

# The times of a ts or zoo series that are plain numbers. Calendar months, quarters and years become
# the date of their last day.
numeric_times <- function(times, frequency = NA) {
  times <- as.double(times)
  if (!frequency %in% c(1, 4, 12) || min(times) < 1000 || max(times) > 3000) {
    return(round(times, 6L))
  }
  months <- round(12 * (times + 1 / frequency))
  as.Date(sprintf("%d-%d-1", months %/% 12, months %% 12 + 1)) - 1
}

is_row_count <- function(dates) !is.object(dates) && all(dates == seq_along(dates))

# The number of periods in a year, from the time that they span. NULL if the dates do not tell.
periods_in_year <- function(dates) {
  if (length(dates) < 2L) {
    return(NULL)
  }
  span <- diff(range(as.double(dates)))
  steps <- length(dates) - 1L
  if (!is.object(dates)) {
    # Times that step by fractions are in years, as those of a ts are.
    return(if (span < steps / 2) steps / span)
  }
  days <- if (inherits(dates, "Date")) span else span / 86400
  # A few days of trading hours say nothing of the nights and weekends between them.
  if (inherits(dates, "Date") || days >= 14) 365.25 * steps / days
}

# What is assumed where an annual figure is needed and there are no dates.
trading_days <- 252
