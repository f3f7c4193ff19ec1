prices <- simulate_market(20, 260, sectors = 3, seed = 5)
stocks <- names(prices)[-(1:2)]
sectors <- attr(prices, "sectors")
run <- function(x = prices, ...) quiet_backtest(x, "index", 6, 80, 30, "prices", ...)
plain <- run()
top <- names(which.max(weights(plain)[1, ]))
growth <- function(test) prod(1 + as.data.frame(test)$portfolio)

# With one rebalance, the portfolio is bought and held, so its value is known from prices alone.
hold <- function(x, ...) quiet_backtest(x, "index", 6, 80, 500, "prices", ...)
value_with <- function(last_price) {
  last <- replace(unlist(prices[260, stocks]), top, last_price)
  sum(weights(plain)[1, ] * last / unlist(prices[81, stocks]))
}

test_that("the loss of a halted holding is booked, however long the halt", {
  for (days in c(10, 45)) {
    for (filler in c(NA, prices[100, top])) {
      halted <- prices
      halted[100 + 1:days, top] <- filler
      halted[(101 + days):260, top] <- 0.4 * prices[100, top] * (1 + 0.01 * (-1)^(1:(160 - days)))
      test <- hold(halted, delisting_return = -0.3)
      # After the long halt the holding is cash from the day on which it trades again.
      last <- halted[if (days > 20) 101 + days else 260, top]
      expect_equal(growth(test), value_with(last))
      reasons <- if (days > 20) c("delisted", "traded again") else character()
      expect_equal(test$forced_sales$reason, reasons)
    }
  }
})

test_that("a price of 0 and a delisting return are losses, and are listed", {
  for (after in c(0, NA)) {
    failed <- prices
    failed[101:260, top] <- c(0, rep(after, 159))
    expect_equal(growth(hold(failed)), value_with(0))
    expect_output(print(summary(run(failed))), paste0("Forced sales.*", top, ".*worthless"))
  }
  failed[101, top] <- NA
  test <- hold(failed, delisting_return = stats::setNames(-0.55, top), max_suspension = 0)
  expect_equal(growth(test), value_with(0.45 * prices[100, top]))
  expect_equal(
    as.list(test$forced_sales[c("date", "stock", "return")]),
    list(date = prices$date[101], stock = top, return = -0.55)
  )
  expect_refusal(hold(failed, delisting_return = -30), "units", "percent")
})

test_that("limits hold for each trade as it is made, with any lag", {
  index <- attr(prices, "weights_by_date")
  for (lag in c(0, 1, 35)) {
    test <- run(
      lag = lag, max_turnover = 0.15, max_weight = 0.25, turnover_penalty = 0,
      index_weights = index, limits = limit_groups(sectors, -0.01, 0.01, relative = TRUE)
    )
    rows <- match(test$rebalances$traded, prices$date)
    values <- t(prices[rows, stocks]) * attr(prices, "weights") / unlist(prices[260, stocks])
    active <- rowsum(t(weights(test)) - proportions(values, 2), sectors)
    expect_equal(max(abs(active)), 0.01, tolerance = 1e-6)
    expect_lt(max(test$rebalances$turnover[-1] - 0.15, weights(test) - 0.25), 1e-8)
    expect_equal(nrow(test$relaxed), 0)
  }
})

test_that("a forced sale raises the turnover limit by the least that it must", {
  universe <- data.frame(date = prices$date[c(1, 100)], lapply(prices[stocks], function(x) TRUE))
  universe[2, top] <- FALSE
  expect_message(
    test <- backtest_index(prices, "index", 6, 80, 30, "prices",
      universe = universe, max_turnover = 0.02
    ),
    class = "sturdysvm_message_relaxed"
  )
  sale <- test$forced_sales
  expect_equal(c(sale$stock, sale$reason), c(top, "not in the universe"))
  expect_equal(
    test$relaxed,
    data.frame(date = sale$date, limit = "max_turnover", allowed = 0.02, value = 2 * sale$weight)
  )
  expect_output(print(summary(test)), "relaxed.*max_turnover")
})

test_that("a sector limit gives way to a suspended holding, and to nothing else", {
  prices[95:100, top] <- prices[94, top] * 1.12^(1:6)
  prices[101:115, top] <- NA
  cap <- stats::setNames(0.2, sectors[[top]])
  test <- run(prices, sectors = sectors, sector_max = cap, include = top, min_weight = 0.15)
  in_sector <- weights(test)[, sectors == sectors[[top]]]
  expect_equal(test$relaxed$limit, paste("sector", sectors[[top]]))
  expect_equal(test$relaxed$value, in_sector[[2, top]], tolerance = 1e-5)
  expect_lt(max(rowSums(in_sector)[-2]), 0.2 + 1e-8)
})

test_that("with too few stocks left, the rest stays in cash", {
  prices[100:260, stocks[-(1:4)]] <- NA
  test <- run(prices, max_weight = 0.2, max_suspension = 0)
  expect_equal(unique(test$relaxed$limit), "budget")
  expect_equal(unname(rowSums(weights(test))[-1]), rep(0.8, 5))
})

test_that("trades follow from their cost, and noise alone causes few", {
  turnover <- function(...) glance(run(...))$turnover
  expect_lt(glance(plain)$turnover, turnover(turnover_penalty = 0) / 2)
  expect_lt(turnover(trading_cost = 0.03), glance(plain)$turnover / 2)
  costs <- stats::setNames(rep(0.001, 20), stocks)
  costs[top] <- 0.09
  test <- run(trading_cost = costs)
  expect_lt(weights(test)[1, top], weights(plain)[1, top] - 0.05)
  expect_equal(test$rebalances$cost[1], sum(costs * weights(test)[1, ]))
  expect_refusal(run(trading_cost = costs[-2]), "argument", "S02")
})

test_that("index weights by date move with prices, and later rows change nothing earlier", {
  index <- attr(prices, "weights_by_date")
  test <- run(index_weights = index, lag = 1)
  expect_equal(weights(run(index_weights = index[1, ], lag = 1)), weights(test))
  long <- data.frame(
    date = index$date, ticker = rep(stocks, each = nrow(index)), weight = unlist(index[-1])
  )
  expect_equal(weights(run(index_weights = long, lag = 1)), weights(test))
  expect_equal(
    tidy(test)$index_weight, test$index_weights[cbind(format(tidy(test)$date), tidy(test)$stock)]
  )

  later <- index$date > prices$date[150]
  index[later, top] <- 0
  index[-1] <- index[-1] / rowSums(index[-1])
  changed <- run(index_weights = index, lag = 1)
  expect_equal(weights(changed)[1:3, ], weights(test)[1:3, ])
  expect_equal(changed$forced_sales$reason, "not in the index")
  expect_refusal(run(index_weights = attr(prices, "weights")), "argument", "by date")
  expect_refusal(run(index_weights = index[later, ]), "dates", "starts after")
})

test_that("a first holding that is not in the table is sold", {
  test <- run(current = c(weights(plain)[1, ] / 2, GONE = 0.5), trading_cost = 0.001)
  expect_equal(test$forced_sales$stock, "GONE")
  expect_gte(test$rebalances$turnover[1], 1 - 1e-12) # a sum of weights, so it carries rounding
})

test_that("the error is also given without a bad tick in a holding", {
  expect_equal(glance(plain)$clean_tracking_error, glance(plain)$tracking_error)
  prices[95, top] <- prices[95, top] / 2
  test <- run(prices)
  sound <- !test$returns$date %in% prices$date[95:96]
  error <- sqrt(test$periods_per_year) * sd(test$returns$difference[sound])
  expect_equal(glance(test)$clean_tracking_error, error)
  expect_gt(glance(test)$tracking_error, 2 * error)
  expect_output(print(test), "Without bad data")
})
