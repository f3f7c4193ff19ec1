prices <- simulate_market(15, 100, seed = 2)
market <- market_returns(15, 99, seed = 2)
fit <- track_index(prices[1:70, ], "index", 4, "prices", sectors = market$sectors)
expected <- stats::setNames(drop(market$x %*% weights(fit)), market$dates)
held <- names(which(weights(fit) > 0))

test_that("predict gives one return per row, matching columns by name", {
  expect_equal(fitted(fit), expected[1:69])
  expect_equal(residuals(fit), (-expected + market$index)[1:69])
  expect_equal(coef(fit), weights(fit))
  expect_equal(predict(fit, prices), c("2020-01-06" = NA, expected))
  expect_equal(predict(fit, prices[100:1, c(rev(held), "date")]), rev(predict(fit, prices)))
  expect_equal(predict(fit, market$x, input = "returns"), unname(expected))
  expect_equal(predict(fit, unname(market$x), input = "returns"), unname(expected))
  expect_equal(predict(fit, market$x[5, ], input = "returns"), expected[[5]])
  expect_length(predict(fit, prices[0, ]), 0)
  expect_length(predict(fit, prices[1, ]), 1)
  expect_refusal(predict(fit, prices[names(prices) != held[1]]), "missing_column", held[1])
  expect_refusal(predict(fit, unname(market$x[, -1])), "data", "14 stocks")
  expect_refusal(predict(fit, market$x), "units", "returns")
  expect_refusal(predict(fit, new_data = prices), "argument", "newdata")
})

test_that("a holding earns nothing in a gap, and its whole move after it", {
  one <- track_index(prices, "index", 1, "prices", include = "S01")
  expect_message(returns <- predict(one, data.frame(S01 = c(10, NA, NA, 12))), "2 missing")
  expect_equal(returns, c(NA, 0, 0, 0.2))
})

test_that("tracking_error follows its definitions", {
  gaps <- (expected - market$index)[70:99]
  later <- prices[70:100, ]
  year <- 365.25 * 29 / as.double(prices$date[100] - prices$date[71])
  expect_equal(tracking_error(fit, later), sqrt(year) * sd(gaps))
  expect_equal(tracking_error(fit, later[-1]), sqrt(fit$periods_per_year) * sd(gaps))
  undated <- track_index(prices[1:70, -1], "index", 4, "prices")
  expect_equal(tracking_error(undated, later[-1]), sd(gaps))
  expect_equal(tracking_error(fit, later[-2], later$index, periods_per_year = 4), 2 * sd(gaps))
  per_period <- function(measure) tracking_error(fit, later, NULL, NULL, measure, 1)
  expect_equal(per_period("rms"), sqrt(mean(gaps^2)))
  expect_equal(per_period("downside"), sqrt(sum(gaps[gaps < 0]^2) / 30))
  expect_refusal(tracking_error(fit, later[1:2, ]), "data", "at least 2")
  expect_refusal(tracking_error(weights(fit)), "argument", "track_index")
  expect_refusal(tracking_error(fit, index = "index"), "argument", "needs `x`")
})

test_that("summaries agree with the weights and the returns", {
  holdings <- tidy(fit)
  expect_equal(holdings$weight, unname(sort(weights(fit)[held], decreasing = TRUE)))
  expect_equal(holdings$sector, unname(market$sectors[holdings$stock]))
  expect_equal(as.data.frame(fit), as.data.frame(holdings))
  expect_equal(glance(fit)$beta, coef(lm(expected[1:69] ~ market$index[1:69]))[[2]])
  expect_equal(augment(fit, prices)$.resid, unname(market$index - expected))
  expect_output(print(fit), "4 of 15 stocks.*2020-01-07 to 2020-04-10")
  expect_output(print(summary(fit)), "Holdings.*Sectors")

  prices$S01[50] <- 1e4
  several <- suppressMessages(
    track_index(cbind(prices, flat = 1), "index", 2:3, "prices", current = c(S02 = 1))
  )
  expect_equal(glance(several)$turnover, unname(2 * (1 - weights(several)["S02", ])))
  expect_equal(nrow(augment(several)), 2 * 99)
  expect_output(print(several), "2, 3 of 16 stocks")
  expect_output(print(summary(several)), "flat \\(never moves\\).*2 returns that look")
})

test_that("plots span the values that they draw", {
  withr::local_pdf(NULL)
  y_range <- function(...) {
    plot(..., yaxs = "i")
    graphics::par("usr")[3:4]
  }
  growth <- range(cumprod(1 + expected), cumprod(1 + market$index))
  expect_equal(y_range(fit, newdata = prices), growth)
  expect_equal(y_range(fit, "weights")[2], 100 * max(weights(fit)))
  several <- track_index(prices[1:70, ], "index", 2:4, "prices")
  errors <- c(
    glance(several)$expected_tracking_error,
    tracking_error(several, prices, periods_per_year = several$periods_per_year)
  )
  expect_equal(y_range(several, newdata = prices), c(0, 100 * max(errors)))

  test <- backtest_index(prices, "index", 4, 50, 20, "prices")
  expect_equal(y_range(test, ylim = c(0, 2)), c(0, 2))
  expect_equal(
    y_range(test, "error", span = 49)[2],
    100 * max(glance(test)$tracking_error, test$rebalances$expected_tracking_error[3])
  )
  table <- as.data.frame(test)
  lead <- cumprod(1 + table$portfolio) / cumprod(1 + table$index) - 1
  expect_equal(y_range(test, "active"), 100 * range(0, lead))
  expect_equal(y_range(test, "turnover")[2], max(100 * test$rebalances$turnover[-1], 1))
  falls <- unlist(glance(test)[c("max_drawdown", "index_drawdown")])
  expect_equal(y_range(test, "drawdown")[1], -100 * max(falls))
  expect_equal(diff(y_range(test, "holdings")), length(unique(tidy(test)$stock)))
})
