prices <- simulate_market(60, 200, seed = 1)
last <- unlist(prices[200, -(1:2)])
fit <- track_index(prices, "index", 30, "prices", trading_cost = 0.001, max_weight = 0.06)
held <- names(which(weights(fit) > 0))

test_that("orders are whole lots, never too small, and never overspend or sell short", {
  set.seed(1)
  for (case in 1:100) {
    lot <- sample(c(1, 10, 100), 1)
    holdings <- stats::setNames(lot * rpois(20, 10^runif(1, 2, 4) / lot), sample(names(last), 20))
    worth <- sum(holdings * last[names(holdings)])
    cash <- runif(1, 0, 0.1) * worth * (case %% 2)
    deposit <- runif(1, -0.6, 0.6) * worth
    least <- sample(c(0, 0.002, 0.02), 1) * worth
    rate <- sample(c(0, 0.001, 0.02), 1)
    trades <- orders(fit, last, holdings, cash, lot, least, deposit, rate)
    values <- trades$shares * last[trades$stock]
    left <- cash + deposit - sum(values + rate * abs(values))
    after <- tapply(c(holdings, trades$shares), c(names(holdings), trades$stock), sum)
    expect_true(left >= 0 && all(trades$shares %% lot == 0, abs(values) >= least, after >= 0))
    expect_equal(glance(trades)$cash, left)
    expect_mapequal(attr(trades, "holdings"), c(after[after > 0]))
  }
})

test_that("rounding adds little error, and less than rounding each stock alone", {
  added <- function(trades) {
    glance(trades)$expected_tracking_error / glance(fit)$expected_tracking_error - 1
  }
  expect_lt(abs(added(orders(fit, prices, cash = 250000))), 0.005)
  together <- orders(fit, prices, cash = 250000, lot = 10)
  alone <- 10 * floor(250000 / 1.001 * weights(fit) / last / 10)
  expect_lt(added(together), added(orders(fit, last, alone, 250000 - sum(alone * last), 10, 1e9)))
  expect_lt(max(together$weight), 0.06 + 1e-6)
  expect_output(print(together), "30 trades.*before rounding.*target")
})

test_that("the forecast after rounding is that of a tracker held to those weights", {
  trades <- orders(fit, prices, cash = 100000, lot = 10)
  rounded <- stats::setNames(trades$weight, trades$stock)
  fixed <- track_index(prices, "index", 30, "prices",
    current = rounded, max_turnover = 0, budget = sum(rounded)
  )
  expect_equal(glance(trades)$expected_tracking_error, glance(fixed)$expected_tracking_error)
})

test_that("an account that is on target does not trade", {
  shares <- round(1e6 * tracked_weights(prices, "index", 30, "prices") / last)
  current <- prop.table(shares * last)
  again <- track_index(prices, "index", 30, "prices", current = current)
  expect_equal(nrow(orders(again, prices, shares)), 0)
  expect_output(print(orders(again, prices, shares)), "0 trades")
  large <- 1000 * shares
  swap <- track_index(prices, "index", 30, "prices",
    current = current, exclude = names(which.max(current)), trading_cost = 0.001
  )
  changed <- names(which(weights(swap) != current))
  expect_lt(length(changed), 31)
  expect_setequal(orders(swap, prices, large)$stock, changed)
})

test_that("unwanted holdings are sold in full, and those with no price are kept", {
  holdings <- data.frame(ticker = c("ACME", held[1]), shares = c(1234, 50))
  trades <- orders(fit, c(last, ACME = 100), holdings, lot = 10)
  expect_equal(as.list(trades[1, c("stock", "shares")]), list(stock = "ACME", shares = -1234))
  expect_warning(trades <- orders(fit, last, holdings, 1e5), class = "sturdysvm_warning_unpriced")
  expect_equal(attr(trades, "holdings")[["ACME"]], 1234)

  prices[198:200, held[1]] <- NA
  shares <- round(1e6 * weights(fit) / last)
  halted <- suppressMessages(
    track_index(prices, "index", 20, "prices", current = prop.table(shares * last))
  )
  expect_false(held[1] %in% orders(halted, last, shares)$stock)
  expect_warning(trades <- orders(halted, prices, shares), held[1])
  expect_equal(trades$weight, trades$target, tolerance = 0.01)
})

test_that("lots may differ by stock", {
  trades <- orders(fit, last, cash = 1e6, lot = stats::setNames(100, held[1]))
  expect_equal(trades$shares[trades$stock == held[1]] %% 100, 0)
  expect_gt(mean(trades$shares %% 100 != 0), 0.8)
})

test_that("impossible orders are refused", {
  holdings <- stats::setNames(100, held[1])
  expect_refusal(orders(fit, last, holdings, deposit = -1e6), "infeasible", "short")
  expect_refusal(orders(fit, last[names(last) != held[2]], cash = 1e5), "data", held[2])
  expect_refusal(orders(fit, last), "argument", "empty")
  expect_refusal(orders(fit, unname(last), cash = 1e5), "argument", "named by stock")
  expect_refusal(orders(fit, last, cash = 1e5, lot = 0.5), "argument", "lot")
  expect_refusal(orders(track_index(prices, "index", 2:3, "prices"), last), "argument", "one `k`")
})
