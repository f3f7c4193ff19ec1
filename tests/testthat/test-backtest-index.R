prices <- simulate_market(15, 200, late_listings = 2, delistings = 2, seed = 4)
run <- function(x = prices, rebalance = 30, ...) {
  suppressMessages(backtest_index(x, "index", 5, 60, rebalance, "prices", ...))
}

test_that("a backtest matches a worked calculation", {
  # The limits force half in each stock, so every figure can be followed on paper.
  history <- market_returns(2, 10)
  x <- rbind(history$x, c(0.1, -0.1), c(0.2, 0), c(-0.1, -0.2), c(0, 0.1))
  index <- c(history$index, 0.01, 0.1, -0.12, 0.04)
  test <- quiet_backtest(x, index, 2, 10, 2,
    max_weight = 0.5, trading_cost = 0.01, periods_per_year = 4
  )
  # Buying leaves 0.99. The halves grow to 0.55 and 0.45, then 0.66 and 0.45. Evening them out
  # trades 0.21 of 1.11. They then fall to 0.45 and 0.40, and end at 0.45 and 0.44.
  after_trade <- 0.99 * (1.11 - 0.0021)
  value <- c(0.99, 0.99 * 1.11, after_trade * 0.85, after_trade * 0.89)
  returns <- value / c(1, value[-4]) - 1
  table <- as.data.frame(test)
  expect_equal(table$date, 11:14)
  expect_equal(table$portfolio, returns)
  expect_equal(table$turnover, c(1, 0, 0.21 / 1.11, 0))
  expect_equal(as.list(glance(test)[-(2:3)]), list(
    tracking_error = 2 * sd(returns - index[11:14]),
    tracking_difference = value[4] - 1.01 * 1.1 * 0.88 * 1.04,
    portfolio_return = value[4] - 1, index_return = 1.01 * 1.1 * 0.88 * 1.04 - 1,
    beta = coef(lm(returns ~ index[11:14]))[[2]], correlation = cor(returns, index[11:14]),
    turnover = 0.21 / 1.11, cost = 0.01 + 0.0021 / 1.11,
    max_drawdown = 1 - value[3] / value[2], index_drawdown = 0.12, periods = 4, rebalances = 2
  ))
  expect_equal(tracking_error(test), 2 * sd(returns - index[11:14]))
  expect_refusal(tracking_error(test, x, index), "argument", "no new")
  expect_equal(predict(test), returns)
  expect_equal(predict(test, c(S01 = 0.089, S02 = 0)), 0.045)
})

test_that("each rebalance is track_index() on its window", {
  on_rows <- function(rows, ...) tracked_weights(prices[rows, ], "index", 5, "prices", ...)
  rolling <- weights(run(turnover_penalty = 0))
  expect_equal(rownames(rolling), format(prices$date[seq(61, 199, 30)]))
  expect_equal(rolling[2, ], on_rows(31:91))
  expect_equal(
    weights(run(expanding = TRUE, turnover_penalty = 0))[2, ], on_rows(1:91, min_history = 1 / 3)
  )
  drifted <- rolling[1, ] * unlist(prices[91, -(1:2)] / prices[61, -(1:2)])
  drifted <- drifted[rolling[1, ] > 0] / sum(drifted, na.rm = TRUE)
  expect_equal(weights(run())[2, ], on_rows(31:91, current = drifted))
  lagged <- run(lag = 2)
  expect_equal(weights(lagged)[1, ] > 0, rolling[1, ] > 0)
  expect_equal(as.data.frame(lagged)$date[1], prices$date[64])
})

test_that("changing data after a date changes nothing up to it", {
  set.seed(1)
  settings <- list(
    list(), list(lag = 3, expanding = TRUE), list(rebalance = "month", turnover_penalty = 1e-6),
    list(lag = 1, max_suspension = 5, delisting_return = -0.3, max_turnover = 0.1)
  )
  for (last in c(91, 107, 150)) {
    changed <- prices
    later <- (last + 1):200
    changed[later, -1] <- changed[later, -1] * exp(rnorm(16 * length(later), sd = 0.05))
    changed[later, 3:8] <- NA
    for (setting in settings) {
      known <- lapply(list(prices, changed), function(x) {
        # The noise can drown what the index and the stocks share.
        test <- suppressWarnings(
          do.call(run, c(list(x, trading_cost = 0.002), setting)),
          classes = "sturdysvm_warning_unrelated"
        )
        list(
          test$returns[test$returns$date <= prices$date[last], ],
          weights(test)[test$rebalances$traded <= prices$date[last], ],
          test$rebalances[test$rebalances$traded <= prices$date[last], ]
        )
      })
      expect_identical(known[[2]], known[[1]])
    }
  }
})

test_that("calendar rebalancing trades on the last date of each period", {
  ends <- c("2020-03-30", "2020-03-31", "2020-06-30", "2020-09-30")
  expect_equal(rownames(weights(run(rebalance = "quarter"))), ends)
  weekly <- run(prices[1:80, ], "week")$rebalances$traded
  expect_equal(format(weekly[-1], "%u"), rep("5", 3))
  expect_refusal(run(prices[-1], "month"), "dates", "needs dates")
})

test_that("the turnover limit applies to the drifted weights", {
  complete <- simulate_market(15, 200, seed = 4)
  expect_gt(max(run(complete, turnover_penalty = 0)$rebalances$turnover[-1]), 0.2)
  limited <- run(complete, max_turnover = 0.04, turnover_penalty = 0)$rebalances$turnover
  expect_equal(limited[1], 1)
  expect_equal(max(limited[-1]), 0.04, tolerance = 1e-8)
  from_current <- run(complete, max_turnover = 0.1, current = c(S01 = 1))
  expect_equal(weights(from_current)[[1, "S01"]], 0.95)
  expect_refusal(run(complete, max_weight = 0.1), "infeasible", "2020-03-30.*max_weight")
})

test_that("a stock with no price is neither bought nor sold", {
  complete <- simulate_market(15, 200, seed = 4)
  first <- weights(run(complete))[1, ]
  top <- names(which.max(first))

  halted <- complete
  halted[85:200, top] <- NA
  test <- run(halted)
  values <- first * unlist(complete[91, names(first)] / complete[61, names(first)])
  values[top] <- first[top] * complete[84, top] / complete[61, top]
  expect_equal(weights(test)[2:3, top], c(values[[top]] / sum(values), 0), ignore_attr = TRUE)
  expect_equal(unname(rowSums(weights(test))), rep(1, 5))

  halted <- complete
  halted[c(62, 122), top] <- NA
  lagged <- weights(run(halted, lag = 1, include = top))
  expect_equal(unname(lagged[1:3, top] > 0), c(FALSE, TRUE, TRUE))
  expect_equal(unname(rowSums(lagged)), rep(1, 5))
})

test_that("only members of the universe are held", {
  top <- names(which.max(weights(run())[3, ]))
  universe <- data.frame(date = prices$date[c(1, 121)], lapply(prices[-(1:2)], function(x) TRUE))
  universe[2, top] <- FALSE
  limited <- weights(run(universe = universe))
  expect_equal(limited[1:2, ], weights(run())[1:2, ])
  expect_equal(unname(limited[3:5, top]), numeric(3))
  expect_refusal(run(universe = universe[2, ]), "dates", "starts after")
  expect_refusal(run(universe = universe[-1]), "dates", "date column")
  expect_refusal(run(universe = universe[-2]), "missing_column", "S01")
  expect_refusal(run(universe = replace(universe, 2, NA)), "data", "TRUE and FALSE")
})

test_that("the length of a year follows from the dates", {
  every <- function(days) run(transform(prices, date = date[1] + days * 1:200))$periods_per_year
  expect_equal(c(every(1), every(7), every(30)), 365.25 / c(1, 7, 30))
  gappy <- prices[-seq(100, 180, 2), ]
  years <- as.double(prices$date[200] - prices$date[61]) / 365.25
  growth <- prices$index[200] / prices$index[61]
  expect_equal(glance(run(gappy))$index_return, growth^(1 / years) - 1)
  expect_message(
    expect_message(backtest_index(prices[-1], "index", 5, 150, 50, "prices"), "assume 252"),
    "no trading"
  )
})

test_that("results print, and tidy into tables", {
  test <- run(rebalance = 10, trading_cost = 0.001)
  expect_output(print(test), sprintf("Tracking error +%.2f%%", 100 * glance(test)$tracking_error))
  expect_output(print(summary(test)), "last 12 rebalances")
  holdings <- tidy(test)
  expect_equal(holdings$weight, weights(test)[cbind(format(holdings$date), holdings$stock)])
  expect_equal(sum(holdings$weight), 14)
  expect_equal(as.data.frame(augment(test)), as.data.frame(test))
})

test_that("impossible backtests are refused", {
  expect_refusal(run(prices[1:61, ]), "data", "none is left")
  expect_refusal(backtest_index(prices, "index", 5), "argument", "`window` and `rebalance`")
  expect_refusal(run(rebalance = "monthly"), "argument", "month")
  expect_refusal(run(trading_cost = 10), "argument", "trading_cost")
  expect_refusal(run(cost = 0.001), "argument", "trading_cost")
  market <- market_returns()
  market$x[100, ] <- -1
  market$x[101:120, ] <- 0
  expect_refusal(quiet_backtest(market$x, market$index, 5, 60, 30), "data", "all its value at 100")
})

test_that("workers give the same backtest", {
  skip_on_cran()
  alone <- run()
  local_workers()
  expect_identical(run(threads = 2), alone)
})
