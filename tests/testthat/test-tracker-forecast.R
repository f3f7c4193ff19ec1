prices <- simulate_market(60, 250, seed = 1)
index_weights <- attr(prices, "weights")
track <- function(k, x = prices, ...) suppressMessages(track_index(x, "index", k, "prices", ...))

test_that("known weights are held exactly when there is room, in any form", {
  fit <- track(60, index_weights = index_weights)
  expect_equal(weights(fit), index_weights, tolerance = 1e-7)
  expect_lt(glance(fit)$expected_tracking_error, 1e-7)
  forms <- list(
    rev(index_weights), unname(index_weights), 1.001 * index_weights,
    data.frame(ticker = names(index_weights), weight = index_weights),
    attr(prices, "weights_by_date")[1:3, ]
  )
  for (form in forms) expect_equal(track(5, index_weights = form)$index_weights, index_weights)
  expect_refusal(track(5, index_weights = c(A = 0.5, B = 0.5)), "argument", "no weight")
  expect_refusal(track(5, index_weights = replace(index_weights, 2, NA)), "argument", "S02")
})

test_that("members that the table lacks add their own error to the forecast", {
  missing <- names(sort(-index_weights))[1:3]
  lacking <- prices[!names(prices) %in% missing]
  expect_message(
    fit <- track_index(lacking, "index", 57, "prices", index_weights = index_weights),
    "of the index is in stocks"
  )
  expect_equal(glance(fit)$expected_tracking_error, glance(fit)$tracking_error, tolerance = 0.2)
  expect_equal(sum(weights(fit)), 1)
})

test_that("the forecast is near the error that follows, and known weights lower both", {
  errors <- sapply(1:6, function(seed) {
    market <- simulate_market(120, 260, seed = seed)
    index <- attr(market, "weights_by_date")
    sapply(list(index, NULL), function(known) {
      test <- quiet_backtest(market, "index", 60, 80, 60, "prices", index_weights = known)
      unlist(glance(test)[c("expected_tracking_error", "tracking_error")])
    })
  })
  errors <- matrix(rowMeans(errors), 2)
  expect_lt(max(abs(errors[1, ] / errors[2, ] - 1)), 0.15)
  expect_lt(max(errors[, 1] / errors[, 2]), 0.9)
})

test_that("contributions sum to the forecast, by stock and by sector", {
  for (known in list(index_weights, NULL)) {
    fit <- track(10, index_weights = known, sectors = attr(prices, "sectors"))
    error <- glance(fit)$expected_tracking_error
    stocks <- tidy(fit, all = TRUE)
    expect_equal(c(sum(stocks$contribution), sum(stocks$index_weight)), c(error, 1))
    expect_equal(colSums(summary(fit)$sectors[-1]), c(1, 1, error), ignore_attr = TRUE)
    expect_equal(stocks[1:10, ], tidy(fit))
    expect_output(print(fit), sprintf("Expected tracking error: %.2f%% a year", 100 * error))
  }
  largest <- names(which.max(index_weights))
  stocks <- tidy(track(30, index_weights = index_weights, exclude = largest), all = TRUE)
  expect_equal(stocks$stock[which.max(stocks$contribution)], largest)
})

test_that("without dates, errors are per period", {
  dated <- track(10)
  undated <- track(10, prices[-1])
  errors <- c("expected_tracking_error", "tracking_error")
  expect_equal(glance(dated)[errors], sqrt(dated$periods_per_year) * glance(undated)[errors],
    ignore_attr = TRUE
  )
  expect_output(print(undated), "a period")
})

test_that("a fit to the same data leaves its own portfolio alone", {
  first <- weights(track(15))
  expect_equal(glance(track(15, current = first))$turnover, 0)
})

test_that("trackers and backtests of format 1 open whole", {
  withr::local_pdf(NULL)
  saved <- readRDS(test_path("fixtures", "tracker-format-1.rds"))
  fit <- saved$fit
  expect_output(print(summary(fit)), "unknown.*Holdings")
  expect_equal(tidy(fit)$weight, sort(fit$weights[fit$weights > 0], TRUE))
  expect_equal(tracking_error(fit, periods_per_year = 1), sd(fit$fitted - fit$index))
  expect_equal(glance(fit)$expected_tracking_error, NA_real_)
  expect_equal(nrow(augment(fit, saved$newdata)), 5)
  for (type in c("growth", "active", "weights", "curve")) expect_silent(plot(fit, type))
  trades <- orders(fit, saved$newdata, cash = 1e6)
  expect_equal(trades$weight, trades$target, tolerance = 1e-3)

  test <- readRDS(test_path("fixtures", "backtest-format-1.rds"))$fit
  expect_output(print(summary(test)), "Rebalances")
  expect_equal(glance(test)$tracking_error, sqrt(252) * sd(test$returns$difference))
  expect_equal(tracking_error(test), glance(test)$tracking_error)
  expect_equal(sum(tidy(test)$weight), 2)
  for (type in c("growth", "active", "error", "turnover", "drawdown", "holdings")) {
    expect_silent(plot(test, type))
  }
})
