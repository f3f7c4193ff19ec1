prices <- simulate_market(40, 300, seed = 1)
stocks <- names(prices)[-(1:2)]
returns <- data.frame(date = prices$date[-1], prices[-1, -1] / prices[-300, -1] - 1)
fit_prices <- function(x, index = "index", ...) {
  suppressMessages(track_index(x, index, 10, "prices", ...))
}
reference <- weights(fit_prices(prices))
largest <- names(which.max(reference))

test_that("series that are off by a period are refused, whatever the cause", {
  for (days in c(-1, 1)) {
    index <- transform(prices[1:2], date = date + days)
    expect_refusal(fit_prices(prices[-2], index), "dates", "off by 1 period")
  }
  expect_refusal(fit_prices(prices[-1, -(1:2)], prices$index[-300]), "dates", "1 period.*later")
  expect_refusal(fit_prices(prices[1:298, -(1:2)], prices$index[-(1:2)]), "dates", "2 periods")
  row_lost <- prices[-300, ]
  row_lost$index <- prices$index[-240]
  expect_refusal(fit_prices(row_lost), "dates", "off by 1 period: from 2020-1[12]")
  expect_warning(
    fit_prices(prices[stocks], rev(prices$index)),
    class = "sturdysvm_warning_unrelated"
  )
  one_late <- prices[-1, ]
  one_late[[largest]] <- prices[[largest]][-300]
  expect_refusal(fit_prices(one_late), "dates", largest)
})

test_that("weekly and monthly series are aligned by week and month", {
  daily <- simulate_market(12, 1300, seed = 3)
  monthly <- daily[!duplicated(format(daily$date, "%Y-%m"), fromLast = TRUE), ]
  first_days <- transform(monthly[1:2], date = as.Date(cut(date, "month")))
  expect_message(fit <- track_index(monthly[-2], first_days, 10, "prices"), "by month")
  expect_equal(glance(fit), glance(fit_prices(monthly)))
  weekly <- daily[seq(5, 500, 5), ]
  sundays <- transform(weekly[1:2], date = date + 2)
  expect_equal(glance(fit_prices(weekly[-2], sundays)), glance(fit_prices(weekly)))
})

test_that("the times of ts and zoo series align them, and give the length of a year", {
  values <- as.matrix(prices[-1])
  shared <- weights(fit_prices(values[2:120, ]))
  for (frequency in c(1, 12, 52)) {
    x <- ts(values[1:120, -1], start = c(1900, 1), frequency = frequency)
    index <- ts(values[2:121, 1], start = 1900 + 1 / frequency, frequency = frequency)
    fit <- fit_prices(x, index)
    expect_equal(weights(fit), shared)
    expect_equal(fit$periods_per_year, frequency, tolerance = 0.001)
  }
  expect_null(fit_prices(ts(values))$periods_per_year)
  expect_refusal(fit_prices(x, prices[1:120, 1:2]), "dates", "one kind")
  skip_if_not_installed("zoo")
  expect_equal(weights(fit_prices(zoo::as.zoo(x), zoo::as.zoo(index))), shared)
  counted <- fit_prices(zoo::zoo(values[1:120, -1], 1:120), zoo::zoo(values[2:121, 1], 2:121))
  expect_equal(weights(counted), shared)
})

test_that("a column that counts rows or time is never a stock", {
  days <- as.double(prices$date)
  counters <- list(
    days + 25569, 86400 * days, 1970 + days / 365.25, 10 * (1:300), days + 25569.667,
    as.integer(format(prices$date, "%d")), 200001 + 100 * (0:299 %/% 12) + 0:299 %% 12
  )
  for (counter in counters) {
    sheet <- data.frame(TRADE_DT = counter, prices[-1])
    expect_refusal(fit_prices(sheet[300:1, ]), "data", "TRADE_DT")
  }
  set.seed(1)
  expect_refusal(fit_prices(data.frame(n = days, prices[-1])[sample(300), ]), "data", "Column n")
  in_yen <- data.frame(prices[1:2], round(10 * prices[stocks]))
  expect_equal(sum(weights(fit_prices(in_yen)) > 0), 10)
})

test_that("codes for a missing value are refused", {
  for (code in c(-0.9999, -0.99, -1, -66, -99, -999, 99.99, 9999)) {
    returns[100, "S07"] <- code
    expect_refusal(track_index(returns, "index", 10), "data", "S07.*missing value")
  }
  for (code in c(-99, 0, 99999)) {
    prices[100:110, "S07"] <- code
    expect_refusal(fit_prices(prices), "data", "S07.*missing value")
  }
})

test_that("frozen and pinned prices are reported and not bought", {
  set.seed(1)
  status_with <- function(rows, values) {
    prices[rows, largest] <- values
    expect_message(fit <- track_index(prices, "index", 10, "prices"), largest)
    expect_equal(c(weights(fit)[[largest]], nrow(fit$cleaned)), c(0, 0))
    fit$status[[largest]]
  }
  before <- function(row) prices[row, largest]
  expect_equal(status_with(261:300, before(260)), "frozen price")
  expect_equal(status_with(298:300, before(297)), "frozen price")
  still <- function(count) exp(rnorm(count, sd = 0.001))
  expect_equal(status_with(261:300, 1.35 * before(260) * still(40)), "pinned price")
  expect_equal(status_with(261:300, 2 * before(260) * still(40)), "pinned price")
  expect_equal(status_with(281:300, 1.05 * before(280) * still(20)), "pinned price")
  expect_equal(status_with(299:300, 1.2 * before(298) * still(2)), "recent jump")
  expect_equal(status_with(271:300, 0.4 * prices[271:300, largest]), "recent jump")
  restless <- exp(cumsum(c(0, rnorm(29, sd = 0.06))))
  expect_equal(status_with(271:300, 0.5 * before(270) * restless), "recent jump")
})

test_that("a fall that the index shares is no split", {
  shares <- attr(prices, "weights") / unlist(prices[300, stocks])
  prices[271:300, largest] <- prices[271:300, largest] / 2
  expect_equal(fit_prices(prices)$cleaned$kind, "split")
  prices$index <- drop(as.matrix(prices[stocks]) %*% shares)
  fit <- fit_prices(prices)
  expect_equal(c(nrow(fit$cleaned), weights(fit)[[largest]]), c(0, 0))
})

test_that("a holding that has jumped may be kept, but is not added to", {
  prices[296:300, largest] <- 1.2 * prices[296:300, largest]
  current <- replace(reference, largest, 0.1)
  expect_equal(weights(fit_prices(prices, current = current))[[largest]], 0.1)
  known <- fit_prices(prices, index_weights = attr(prices, "weights"))
  expect_equal(weights(known)[[largest]], attr(prices, "weights")[[largest]])
})

test_that("near copies of the index are not bought", {
  set.seed(1)
  copies <- transform(prices,
    total = index * 1.02^(1:300 / 252), fund = index * exp(rnorm(300, sd = 3e-4)),
    geared = cumprod(c(1, 1 + 2 * returns$index))
  )
  fit <- fit_prices(copies)
  expect_equal(weights(fit), c(reference, total = 0, fund = 0, geared = 0))
  expect_equal(unique(fit$status[41:43]), "the index itself")
})

test_that("limits in percent are refused", {
  sectors <- attr(prices, "sectors")
  in_percent <- list(
    list(max_weight = 12), list(min_weight = 2, max_weight = 12), list(budget = c(95, 100)),
    list(sectors = sectors, sector_max = 25), list(current = reference, max_turnover = 20),
    list(limits = limit_groups(sectors, -2, 2, TRUE)), list(limits = limit_stocks(max = 2)),
    list(index_weights = 100 * attr(prices, "weights")), list(tilt = 1:40, error_budget = 3)
  )
  for (given in in_percent) {
    expect_refusal(do.call(fit_prices, c(list(prices), given)), "units", "percent")
  }
  expect_refusal(fit_prices(prices, trading_cost = 0.1), "argument", "percent")
})

test_that("long tables and log returns give the same portfolio", {
  long <- data.frame(
    symbol = rep(names(prices)[-1], each = 300), date = prices$date,
    close = 5, volume = 1e6, adjusted = unlist(prices[-1], use.names = FALSE)
  )
  expect_message(fit <- track_index(long, "index", 10, "prices"), "adjusted")
  expect_equal(weights(fit), reference)
  expect_equal(predict(fit, long[-(3:4)]), predict(fit, prices))
  set.seed(1)
  shuffled <- tibble::as_tibble(long[sample(nrow(long)), ])
  is_index <- shuffled$symbol == "index"
  expect_equal(weights(fit_prices(shuffled[!is_index, ], shuffled[is_index, ]))[stocks], reference)
  gappy <- replace(prices, largest, replace(prices[[largest]], 300, NA))
  expect_equal(
    weights(fit_prices(long[long$symbol != largest | long$date < prices$date[300], ])),
    weights(fit_prices(gappy))
  )
  expect_refusal(fit_prices(long[c(1:900, 400), ]), "dates", "S01 on 2020-05-22 more than once")
  expect_refusal(track_index(long, "index", 10), "data", "unclear which")

  logs <- data.frame(returns[1], log1p(returns[-1]))
  fit <- track_index(logs, "index", 10, "log_returns")
  expect_equal(weights(fit), reference)
  expect_equal(predict(fit, logs), fitted(fit))
})
