#' Orders that move an account to a tracking portfolio
#'
#' Turns the weights of [track_index()] into trades in whole lots. Sales and cash pay for the
#' purchases and their costs, so the account is never overspent at the given prices. Lots are
#' rounded together, so that the errors of similar stocks offset each other.
#'
#' Fit the tracker with the account's weights as `current`, so that it keeps the holdings that are
#' not worth trading. A holding that the tracker does not want is sold in full, even if it is an odd
#' lot or is missing from the tracker's table. A holding with no price, or one that the tracker
#' found suspended, is left as it is.
#'
#' No purchase is rounded up past `max_weight`. Other limits hold to within the rounding, which is
#' about a lot or `min_trade` for each stock.
#'
#' @param tracker A result of [track_index()] for one `k`.
#' @param prices The price of a share: a vector named by stock, or a table of prices as for
#'   [track_index()], whose latest row is used. These must be market prices, not adjusted ones.
#' @param holdings The shares held now: a vector named by stock, or a data frame of names and
#'   numbers. `NULL` means none.
#' @param cash The cash in the account, in the currency of the prices.
#' @param lot The number of shares in a lot: one whole number, or a named vector for some stocks,
#'   with 1 for the others.
#' @param min_trade The least value of a trade. Smaller ones are not made.
#' @param deposit Money to add to the account, or if negative to pay out of it.
#' @param trading_cost The cost as a share of the value traded, as in [track_index()]. `NULL` means
#'   the tracker's. A stock that is not in the tracker's table pays the highest rate.
#' @return A data frame of class `sturdy_orders` with a row per trade, sales first. It has the
#'   `stock`, the `shares` to trade (negative to sell), the `price`, the `value` and the `cost` of
#'   the trade, the `holding` in shares and the `weight` after it, and the `target` weight.
#'   Its attribute `"holdings"` has all the shares held afterwards. `glance()` gives one row with
#'   the number of `trades`, the `turnover`, the `cost`, the `cash` and the account's `value` after
#'   them, the `expected_tracking_error` of the rounded portfolio, and the tracker's own as
#'   `target_tracking_error`.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 300, seed = 1)
#' fit <- track_index(prices, "index", k = 8, input = "prices", trading_cost = 0.001)
#' first <- orders(fit, prices, cash = 250000, lot = 10)
#' first
#' orders(fit, prices, attr(first, "holdings"), glance(first)$cash,
#'   lot = 10, min_trade = 2000, deposit = -20000
#' )
#' @export
orders <- function(tracker, prices, holdings = NULL, cash = 0, lot = 1, min_trade = 0, deposit = 0,
                   trading_cost = NULL) {
  refuse_missing(c(tracker = missing(tracker), prices = missing(prices)), "orders")
  tracker <- check_format(check_class(tracker, "sturdy_tracker", "a result of track_index()"))
  if (length(tracker$k) > 1L) {
    stop_sturdy("argument", c("{.arg tracker} has several portfolios.", i = "Fit it for one `k`."))
  }
  cash <- check_number(cash) + check_number(deposit)
  min_trade <- check_number(min_trade, min = 0)
  book <- order_book(tracker, prices, holdings, lot, trading_cost)
  book$shares <- ifelse(book$open & book$target == 0 & abs(book$held * book$price) >= min_trade,
                        -book$held, 0)
  value <- value_after_costs(book, cash)
  # A budget above 1 is an order to borrow.
  credit <- max(round(sum(book$target) - 1, 8L), 0) * value
  wanted <- book$open & book$target != 0
  settled <- book$kept & abs(book$held * book$price / (book$target * value) - 1) < settled_share
  trades_in <- function(rows) {
    replace(book$shares, rows, rounded_trades(
      book[rows, ], tracker, value, min_trade, cash + credit - spending(book)
    ))
  }
  sparing <- replace(book, "shares", list(trades_in(wanted & !settled)))
  book$shares <- if (spending(sparing) <= cash + credit) sparing$shares else trades_in(wanted)
  left <- cash - spending(book)
  if (left + credit < -1e-12 * value) stop_short_of_cash(-left - credit)
  new_orders(book, max(left, -credit), tracker)
}

# The costs of other trades move a holding that the tracker keeps by less than this share of itself,
# which is no reason to trade it.
settled_share <- 0.005

# A row per stock that is held or wanted.
order_book <- function(tracker, prices, holdings, lot, trading_cost) {
  targets <- stats::setNames(tracker$weights[, 1L], rownames(tracker$weights))
  holdings <- check_stock_numbers(holdings %||% targets[0L], "holdings", "numbers of shares")
  refuse_unscored(holdings, names(holdings), TRUE, "holdings")
  stocks <- union(names(targets)[targets != 0], names(holdings)[holdings != 0])
  pick <- function(values, default) {
    unname(replace(values[match(stocks, names(values))], !stocks %in% names(values), default))
  }
  costs <- tracker$options$trading_cost
  if (!is.null(trading_cost)) costs <- check_trading_cost(trading_cost, names(targets))
  lots <- if (is.null(names(lot))) check_count(lot) else pick(lot, 1)
  book <- data.frame(
    stock = stocks, target = pick(targets, 0), held = pick(holdings, 0),
    price = pick(latest_prices(prices), NA), lot = vapply(lots, check_count, 0L, arg = "lot"),
    rate = pick(stats::setNames(costs, names(targets)), max(costs))
  )
  unpriced <- !is.finite(book$price) | book$price <= 0
  lacking <- stocks[unpriced & book$held == 0]
  if (length(lacking) > 0L) {
    stop_sturdy("data", c(
      "{.arg prices} has no positive price for {list_first(lacking)}, which the tracker buys.",
      i = "Give one, or fit the tracker again with {.arg exclude}."
    ))
  }
  if (any(unpriced)) {
    warn_sturdy("unpriced", "{.arg prices} has no positive price for {list_first(stocks[unpriced])}.
                             Such holdings are left as they are.")
  }
  book$price[unpriced] <- NA
  book$kept <- pick(targets == (tracker$options$current %||% 0), FALSE)
  book$open <- !unpriced & pick(tracker$status, "") != "suspended holding"
  book
}

check_stock_numbers <- function(value, arg, what) {
  value <- as_named_numbers(value)
  if (!is.numeric(value) || (length(value) > 0L && is.null(names(value)))) {
    stop_argument(arg, paste(what, "named by stock"), value)
  }
  refuse_repeated_names(names(value), arg)
  value
}

latest_prices <- function(prices) {
  prices <- as_named_numbers(prices)
  if (!is_by_date(prices)) {
    return(check_stock_numbers(prices, "prices", "a table of prices, or prices"))
  }
  table <- in_date_order(as_series_table(prices, "prices", "quotes"), "prices")
  if (nrow(table$values) == 0L) stop_sturdy("data", "{.arg prices} has no rows.")
  stats::setNames(table$values[nrow(table$values), ], colnames(table$values))
}

spending <- function(book) {
  sum((book$shares + book$rate * abs(book$shares)) * book$price, na.rm = TRUE)
}

# The value of which the targets are shares. Holdings that cannot be traded take up their target.
value_after_costs <- function(book, cash) {
  open <- book[book$open, ]
  worth <- open$held * open$price
  free <- max(1 - sum(book$target[!book$open]), 1e-8)
  value <- 0
  # Each pass shrinks the error by the rate of the costs, which is below a tenth.
  for (pass in 1:12) {
    value <- (cash + sum(worth) - sum(open$rate * abs(open$target * value - worth))) / free
  }
  if (value < 0) stop_short_of_cash(-value * free)
  if (value == 0 && all(book$held == 0)) {
    stop_sturdy("argument", "The account is empty. Give {.arg holdings} or {.arg cash}.")
  }
  value
}

stop_short_of_cash <- function(amount) {
  stop_sturdy("infeasible", c(
    "The account is {format_money(amount)} short after every sale that is allowed.",
    i = "Withdraw less, or lower {.arg lot} or {.arg min_trade}."
  ))
}

rounded_trades <- function(book, tracker, value, min_trade, cash) {
  if (nrow(book) == 0L) {
    return(numeric())
  }
  column <- match(book$stock, rownames(tracker$weights))
  place <- match(column, which(tracker$weights[, 1L] != 0))
  # A tracker of format 1 has no covariance.
  covariance <- tracker$local_risk$covariance[place, place, drop = FALSE] %||% diag(nrow(book))
  lot_values <- book$lot * book$price
  held <- book$held / book$lot
  wanted <- book$target * value / lot_values - held
  most <- floor(tracker$options$upper[column] * value / lot_values - held + 1e-9)
  book$lot * native_round_to_lots(list(
    covariance = covariance, lot_values = lot_values, costs = book$rate, wanted = wanted,
    lowest = ifelse(book$target > 0, ceiling(-held - 1e-9), -Inf), highest = pmax(most, 0),
    least_size = pmax(ceiling(min_trade / lot_values), 1),
    # Sums of money in another order must not show an overdraft.
    cash = cash - 1e-12 * value * (cash != 0)
  ))
}

new_orders <- function(book, cash, tracker) {
  holding <- book$held + book$shares
  traded <- ifelse(book$shares == 0, 0, book$shares * book$price)
  unpriced <- is.na(book$price)
  value <- (cash + sum(holding * book$price, na.rm = TRUE)) / (1 - sum(book$target[unpriced]))
  weight <- ifelse(unpriced, book$target, holding * book$price / value)
  # The wanted stocks come first in the book, in the order of the tracker's columns.
  misses <- (weight - book$target)[book$target != 0]
  risk <- tracker$local_risk
  added <- if (is.null(risk)) NA else sum(misses * (2 * risk$slopes + risk$covariance %*% misses))
  trades <- data.frame(
    stock = book$stock, shares = book$shares, price = book$price, value = traded,
    cost = book$rate * abs(traded), holding = holding, weight = weight, target = book$target
  )
  trades <- trades[order(traded > 0, -abs(traded)), ]
  structure(
    data.frame(trades[trades$shares != 0, ], row.names = NULL),
    holdings = stats::setNames(holding, book$stock)[holding != 0], unit = error_unit(tracker),
    account = data.frame(
      trades = sum(traded != 0), turnover = sum(abs(traded)) / value, cost = sum(trades$cost),
      cash = cash, value = value,
      expected_tracking_error =
        sqrt(max(tracker$expected^2 + added, 0) * (tracker$periods_per_year %||% 1)),
      target_tracking_error = expected_errors(tracker)
    ),
    class = c("sturdy_orders", "data.frame")
  )
}

#' @export
print.sturdy_orders <- function(x, ...) {
  account <- attr(x, "account")
  # A part of the list no longer has the account's totals.
  if (!identical(nrow(x), account$trades) || is.null(x$target)) {
    return(NextMethod())
  }
  writeLines(c(
    sprintf("%s costing %s, which leave%s %s in cash of an account of %s",
            count_of(nrow(x), "trade"), format_money(account$cost), if (nrow(x) == 1L) "s" else "",
            format_money(account$cash), format_money(account$value)),
    sprintf("Expected tracking error: %s %s (%s before rounding)",
            format_error(account$expected_tracking_error), attr(x, "unit"),
            format_error(account$target_tracking_error))
  ))
  shown <- as.data.frame(x)
  shown[c("price", "value", "cost")] <- lapply(shown[c("price", "value", "cost")], format_money)
  print_shares(NULL, shown, c("weight", "target"))
  invisible(x)
}

format_money <- function(amounts) formatC(amounts, format = "f", digits = 2L, big.mark = ",")

#' @export
glance.sturdy_orders <- function(x, ...) {
  check_dots_empty(...)
  as_tidy_frame(attr(x, "account"))
}
