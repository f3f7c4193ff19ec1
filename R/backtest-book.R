# The books of a backtest, as shares of the portfolio's value: list(holdings, outside, idle, claims,
# sales). `claims` are holdings that were written off, at their last price, in case they trade
# again. `sales` lists what was sold without a choice.

new_book <- function(market, period, options) {
  list(
    holdings = options$current, outside = options$outside,
    idle = idle_periods(market$values[seq_len(period), , drop = FALSE]),
    claims = numeric(ncol(market$values)), sales = list()
  )
}

# The book after a period, with that period's `return` before costs.
book_period <- function(book, market, period, plan, options) {
  returns <- unname(market$values[period, ])
  moved <- !returns %in% c(NA, 0)
  book$idle <- (book$idle + 1L) * !moved
  book$return <- 0
  holdings <- book$holdings
  if (is.null(holdings)) {
    return(book)
  }
  closed <- is_closed(returns, book$idle)
  returns[!moved] <- 0
  delisted <- holdings != 0 & closed & book$idle > options$max_suspension
  resumed <- book$claims != 0 & moved
  returns[delisted] <- plan$delisting_return[delisted]
  corrections <- returns - plan$delisting_return
  book$return <- sum(holdings * returns, (book$claims * corrections)[resumed])
  if (book$return < 1e-12 - 1) stop_ruined(market$dates[period])

  date <- market$dates[period]
  worthless <- holdings != 0 & returns == -1 & !delisted
  book <- note_sales(book, date, holdings[worthless], options$stocks[worthless], "worthless", -1)
  book <- note_sales(book, date, holdings[delisted], options$stocks[delisted], "delisted",
                     returns[delisted])
  book <- note_sales(book, date, book$claims[resumed], options$stocks[resumed], "traded again",
                     corrections[resumed])
  growth <- 1 + book$return
  book$claims <- (book$claims * (!resumed) + holdings * delisted) / growth
  book$holdings <- holdings * (1 + returns) * (!delisted) / growth
  book$outside <- book$outside / growth
  book
}

# The book after trading to a choice, with the trade's `turnover` and `cost`.
book_trade <- function(book, choice, date, options) {
  before <- book$holdings %||% numeric(length(choice$weights))
  forced <- before != 0 & !seq_along(before) %in% choice$mandate$stocks
  book <- note_sales(book, date, before[forced], options$stocks[forced],
                     choice$mandate$status[forced], 0)
  book <- note_sales(book, date, book$outside, names(book$outside), "not in the table", 0)
  trades <- abs(choice$weights - before)
  book$turnover <- sum(trades, abs(book$outside))
  book$cost <- sum(options$trading_cost * trades, max(options$trading_cost) * abs(book$outside))
  book$holdings <- choice$weights
  book$outside <- numeric()
  book
}

note_sales <- function(book, date, weights, stocks, reason, return) {
  if (length(weights) > 0L) {
    book$sales <- c(book$sales, list(forced_sales(date, stocks, weights, reason, return)))
  }
  book
}

forced_sales <- function(date, stock = character(), weight = numeric(), reason = character(),
                         return = numeric()) {
  data.frame(date, stock, weight, reason, return, row.names = NULL)
}

stop_ruined <- function(date) {
  stop_sturdy("data", c(
    "The portfolio loses all its value at {format(date)}.",
    i = "Check the returns of that period for errors."
  ))
}
