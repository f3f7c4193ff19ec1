# Sets the index beside the stocks, and checks that their periods are the same.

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
  index <- as_series_table(index, "index", input)
  if (ncol(index$values) != 1L) {
    stop_sturdy("data", c(
      "{.arg index} has {ncol(index$values)} series.",
      i = "Give one, with or without dates, or the name of a column of {.arg {arg}}."
    ))
  }
  if (is.object(stocks$dates) != is.object(index$dates)) {
    if (is_row_count(stocks$dates)) stocks$dates <- NULL
    if (is_row_count(index$dates)) index$dates <- NULL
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
  unit <- shared_unit(stocks$dates, index$dates)
  position <- match(date_keys(stocks$dates, unit), date_keys(index$dates, unit))
  shared <- which(!is.na(position))
  if (length(shared) == 0L) {
    stop_sturdy("dates", c(
      "{.arg {arg}} and {.arg index} have no date in common.",
      i = "Check that they cover the same time, at the same frequency, with dates of one kind."
    ))
  }
  spanned <- 1 + max(diff(range(shared)), diff(range(position[shared])))
  if (input != "prices" && length(shared) < 0.7 * spanned) {
    stop_sturdy("dates", c(
      "The returns in {.arg {arg}} and {.arg index} cover periods of different lengths.",
      i = "Give prices, with {.code input = \"prices\"}: those can be aligned."
    ))
  }
  unshared <- c(length(stocks$dates), length(index$dates)) - length(shared)
  if (any(unshared > 0L) || unit != "date") {
    inform_sturdy("aligned", "Aligned by {unit}: kept {length(shared)} shared row{?s}, and left out
                              {unshared[1L]} of {.arg {arg}} and {unshared[2L]} of {.arg index}.")
  }
  stocks$index <- index$values[position]
  table_rows(stocks, shared)
}

# Weekly or slower series often date one period by different days.
shared_unit <- function(first, second) {
  if (!inherits(first, "Date") || !inherits(second, "Date")) {
    return("date")
  }
  days <- c(week = 7, month = 30.4, quarter = 91.3, year = 365.25)
  matches <- function(unit) sum(date_keys(first, unit) %in% date_keys(second, unit))
  spaced <- function(dates, unit) {
    isTRUE(abs(stats::median(diff(as.double(dates))) / days[[unit]] - 1) < 0.15) &&
      anyDuplicated(date_keys(dates, unit)) == 0L
  }
  for (unit in names(days)) {
    if (spaced(first, unit) && spaced(second, unit) && matches(unit) > matches("date")) {
      return(unit)
    }
  }
  "date"
}

date_keys <- function(dates, unit) {
  if (unit == "date") as.double(dates) else as.character(cut(dates, unit))
}

# Chance gives a correlation this many standard errors from zero a few times in a million.
timing_evidence <- 4.5
# Long enough to show that much evidence, and short enough to find a shift that starts midway.
timing_block <- 40L

# Refuses an index or a stock that moves with the other's earlier or later periods. Directions and
# ranks are compared, so wild returns have no say.
check_timing <- function(market, arg) {
  periods <- length(market$index)
  if (periods < least_tracking_periods) {
    return(invisible())
  }
  directions <- sign(market$values)
  directions[is.na(directions)] <- 0
  breadth <- rowMeans(directions)
  shifts <- c(0L, -1L, 1L, -2L, 2L, -3L, 3L)
  ranks <- rank(market$index) - (periods + 1) / 2
  shifted <- vapply(shifts, function(by) c(0, 0, 0, ranks, 0, 0, 0)[3L + 1:periods + by], ranks)
  ends <- if (periods > timing_block) c(seq(timing_block, periods, timing_block / 2L), periods)
  blocks <- lapply(ends, function(end) end - timing_block + 1:timing_block)
  for (rows in c(list(1:periods), blocks)) {
    fits <- cosines(breadth[rows] - mean(breadth[rows]), shifted[rows, ])
    if (which.max(fits) > 1L && is_clear(max(fits), length(rows))) {
      stop_off_by(shifts[which.max(fits)], "the stocks", period_labels(market)[range(rows)], arg)
    }
  }
  fits <- cosines(directions, shifted[, 1:3])
  late <- pmax(fits[, 2L], fits[, 3L])
  # Thin trading spreads a part of each move over the next period, but not most of it.
  off <- which(late > pmax(2 * fits[, 1L], 0.3) & is_clear(late, periods))[1L]
  if (!is.na(off)) {
    stop_off_by(shifts[which.max(fits[off, ])], colnames(directions)[off],
                period_labels(market)[c(1L, periods)], arg)
  }
  closest <- max(fits[, 1L], cosines(breadth, cbind(ranks)))
  if (periods >= 2L * timing_block && !is_clear(closest, periods) && any(ranks != 0)) {
    warn_sturdy("unrelated", c(
      "{.arg index} does not move with any stock in {.arg {arg}}.",
      i = "Check that both cover the same periods, in the same order."
    ))
  }
}

cosines <- function(a, b) {
  crossprod(a, b) / pmax(sqrt(outer(colSums(cbind(a)^2), colSums(b^2))), 1e-300)
}

is_clear <- function(correlation, count) correlation > tanh(timing_evidence / sqrt(count - 3))

stop_off_by <- function(shift, what, span, arg) {
  stop_sturdy("dates", c(
    "{.arg {arg}} and {.arg index} are off by {abs(shift)} period{?s}: from {format(span[1L])} to
     {format(span[2L])}, the index makes the moves of {what}
     {if (shift > 0) 'later' else 'earlier'}.",
    i = "Correct the dates. A time zone, a dropped row or dating by the start of a period can
         cause this."
  ))
}
