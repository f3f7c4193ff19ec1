# What track_index() and backtest_index() tell the user about the data.

set_aside <- function(status) status[!status %in% c("candidate", "excluded", "not in the index")]

report_set_aside <- function(status) {
  aside <- set_aside(status)
  if (length(aside) > 0L) {
    inform_sturdy("set_aside", "{length(aside)} stock{?s} cannot be bought:
                                {describe_aside(aside)}.")
  }
}

describe_aside <- function(status) list_first(sprintf("%s (%s)", names(status), status))

report_gaps <- function(returns, stocks = TRUE) {
  gappy <- if (anyNA(returns)) colnames(returns)[stocks & is.na(colSums(returns))]
  if (length(gappy) > 0L) {
    inform_sturdy("gaps", "Took missing values to mean no trading, for {list_first(gappy)}.")
  }
}

list_first <- function(items, count = 4L) {
  rest <- length(items) - count
  paste0(toString(utils::head(items, count)), if (rest > 0L) sprintf(" and %d more", rest))
}

report_cleaned <- function(cleaned) {
  if (nrow(cleaned) > 0L) {
    # Most real data give this message, and cli markup would take longer than a small fit.
    rlang::inform(
      sprintf("Estimation ignored %s.\nSee `$cleaned` in the result.", describe_cleaned(cleaned)),
      class = condition_class("message", "cleaned")
    )
  }
}

describe_cleaned <- function(cleaned) {
  worst <- which.max(abs(cleaned$return))
  sprintf(
    "%d return%s that look%s like a split or a bad tick (the largest: %s, %+.0f%%, %s %s)",
    nrow(cleaned), if (nrow(cleaned) > 1L) "s" else "", if (nrow(cleaned) > 1L) "" else "s",
    cleaned$stock[worst],
    100 * cleaned$return[worst], if (is.object(cleaned$date)) "on" else "in period",
    format(cleaned$date[worst])
  )
}

report_relaxed <- function(relaxed) {
  if (nrow(relaxed) > 0L) {
    inform_sturdy("relaxed", c(
      "Some limits could not hold at {length(unique(relaxed$date))} rebalance{?s}, and were relaxed:
       {list_first(unique(relaxed$limit))}.",
      i = "See {.code $relaxed} in the result."
    ))
  }
}
