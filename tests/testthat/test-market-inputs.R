prices <- simulate_market(15, 100, seed = 2)
from_prices <- function(x, index = "index", ...) tracked_weights(x, index, 5, "prices", ...)
reference <- from_prices(prices)
stocks <- as.matrix(prices[-(1:2)])

test_that("every container gives the same portfolio", {
  expect_equal(from_prices(stocks, prices$index), reference)
  expect_equal(from_prices(prices[-2], prices[1:2]), reference)
  expect_equal(from_prices(stocks, prices[1:2]), reference)
  expect_equal(from_prices(tibble::as_tibble(prices)), reference)
  expect_equal(from_prices(stats::ts(prices[-1])), reference)
  expect_equal(unname(from_prices(unname(stocks), prices$index)), unname(reference))
  market <- market_returns(15, 99, seed = 2)
  expect_equal(tracked_weights(market$x, market$index, 5), reference)

  skip_if_not_installed("xts")
  skip_if_not_installed("data.table")
  expect_equal(from_prices(data.table::as.data.table(prices)), reference)
  expect_equal(from_prices(zoo::zoo(prices[-1], prices$date)), reference)
  midnights <- as.POSIXct(format(prices$date), tz = "Asia/Tokyo")
  expect_equal(
    from_prices(xts::xts(stocks, midnights), zoo::zoo(prices$index, prices$date)), reference
  )
  months <- zoo::as.yearmon(2000 + 0:99 / 12)
  expect_equal(from_prices(zoo::zoo(prices[-1], months)), reference)
})

test_that("rows are sorted by dates of any unambiguous kind", {
  set.seed(1)
  shuffled <- prices[sample(100), ]
  expect_equal(from_prices(prices[100:1, ]), reference)
  expect_equal(from_prices(shuffled[-2], shuffled$index), reference)
  text <- format(shuffled$date)
  minutes <- as.POSIXct("2024-01-02", tz = "UTC") + 60 * as.double(shuffled$date - prices$date[1])
  kinds <- list(
    text, factor(text), paste0(text, "T16:00:00Z"), as.integer(gsub("-", "", text)), minutes,
    format(minutes, "%Y-%m-%d %H:%M")
  )
  for (dates in kinds) expect_equal(from_prices(data.frame(when = dates, shuffled[-1])), reference)
  labelled <- data.frame(shuffled[-1], row.names = text)
  expect_equal(from_prices(labelled), reference)
  expect_equal(from_prices(as.matrix(labelled)), reference)
  expect_equal(from_prices(rbind(prices, NA)), reference)
})

test_that("different calendars are aligned by date, with a message", {
  shared <- from_prices(prices[-c(10, 50), ])
  expect_message(
    fit <- track_index(prices[-10, -2], prices[-50, 1:2], 5, "prices"),
    class = "sturdysvm_message_aligned"
  )
  expect_equal(weights(fit), shared)
  merged <- prices
  merged[10, -(1:2)] <- NA
  merged$index[50] <- NA
  expect_message(fit <- track_index(merged, "index", 5, "prices"), "2 rows")
  expect_equal(weights(fit), shared)

  expect_refusal(from_prices(stocks, prices$index[-1]), "data", "100 rows but `index` has 99")
  expect_refusal(from_prices(prices[1:50, -2], prices[51:100, 1:2]), "dates", "no date in common")
  market <- market_returns()
  daily <- data.frame(date = market$dates, market$x)
  weekly <- data.frame(date = market$dates, market$index)[seq(1, 120, 5), ]
  expect_refusal(track_index(daily, weekly, 5), "dates", "different lengths")
})

test_that("unclear dates are refused", {
  with_dates <- function(dates) from_prices(data.frame(Date = dates, prices[-1]))
  for (form in c("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y")) {
    expect_refusal(with_dates(format(prices$date, form)), "dates", "`Date`.*as.Date")
  }
  expect_refusal(with_dates(45000 + 1:100), "dates", "45001")
  expect_refusal(with_dates(replace(format(prices$date), 3, "2020-02-30")), "dates", "2020-02-30")
  expect_refusal(with_dates(replace(prices$date, 3, NA)), "dates", "Row 3")
  expect_refusal(from_prices(prices[c(1:100, 2), ]), "dates", "2020-01-07 more than once")
  expect_refusal(from_prices(cbind(prices, settled = prices$date)), "dates", "several date")
})

test_that("wrong units are refused", {
  market <- market_returns()
  expect_refusal(track_index(prices, "index", 5), "units", "prices")
  expect_refusal(track_index(1 + market$x, market$index, 5), "units", "prices")
  expect_refusal(track_index(market$x, cumprod(1 + market$index), 5), "units", "`index`.*prices")
  expect_refusal(track_index(100 * market$x, market$index, 5), "units", "`x`.*percent")
  expect_refusal(track_index(market$x, 100 * market$index, 5), "units", "`index`.*percent")
  calm <- market$index / 4
  expect_refusal(track_index(market$x, 100 * calm, 5), "units", "`index`.*percent")
  expect_refusal(from_prices(market$x, market$index), "units", "returns, not prices")
})

test_that("what is not a price is refused by column", {
  with_cell <- function(value) {
    prices$S03[7] <- value
    from_prices(prices)
  }
  expect_refusal(with_cell("n/a"), "text", "n/a.*S03")
  expect_refusal(with_cell(Inf), "data", "row 7 of column S03")
  expect_refusal(with_cell(0), "data", "S03.*price of 0")
  expect_refusal(from_prices(cbind(X = 1:100, prices)), "data", "X.*row numbers")
  expect_refusal(from_prices(cbind(prices, S01 = prices$S02)), "data", "same name, S01")
  expect_refusal(from_prices(prices, "SPX"), "data", "no column SPX")
  expect_refusal(from_prices(prices, stocks), "data", "15 series")
  expect_refusal(from_prices(prices[1:2]), "data", "no column for a stock")
  expect_refusal(from_prices(prices[1:5, ]), "data", "4 periods")
  expect_refusal(from_prices(prices[0, ]), "data", "no prices or returns")
  expect_refusal(from_prices(stocks, rep(100, 100)), "data", "same return")
  expect_refusal(from_prices(list(1, 2)), "argument", "`x`")
})

test_that("a stock that cannot be traded is not bought", {
  top <- names(sort(-reference))[1:3]
  prices[95:100, top[1]] <- NA
  prices[1:70, top[2]] <- NA
  prices[40:44, top[3]] <- NA
  expect_message(
    expect_message(fit <- track_index(prices, "index", 5, "prices"), "not trading"),
    paste("no trading, for", top[3])
  )
  expect_equal(unname(fit$status[top]), c("not trading", "short history", "candidate"))
  expect_equal(unname(weights(fit)[top] > 0), c(FALSE, FALSE, TRUE))
  expect_gt(from_prices(prices, min_history = 0.2)[[top[2]]], 0)
  expect_refusal(from_prices(prices, include = top[1]), "infeasible", "not trading")
  expect_refusal(from_prices(prices, exclude = colnames(stocks)), "data", "No stock can be bought")

  expect_equal(from_prices(prices, current = reference)[top[1]], reference[top[1]])
  expect_equal(from_prices(prices, current = reference, max_suspension = 3)[[top[1]]], 0)
})

test_that("splits and bad ticks are reported, and do not steer the selection", {
  top <- names(sort(-reference))[1:2]
  prices[60:100, top[1]] <- prices[60:100, top[1]] / 2
  prices[30, top[2]] <- prices[30, top[2]] * 100
  prices$index[80] <- prices$index[80] / 10
  expect_message(
    fit <- track_index(prices, "index", 5, "prices"),
    class = "sturdysvm_message_cleaned"
  )
  expect_setequal(
    paste(fit$cleaned$stock, fit$cleaned$date),
    paste(c(top[c(1, 2, 2)], "(index)", "(index)"), prices$date[c(60, 30, 31, 80, 81)])
  )
  expect_equal(weights(fit) > 0, reference > 0)
  expect_lt(max(abs(weights(fit) - reference)), 0.03)
  expect_gt(tracking_error(fit, prices), 0.5)
})

test_that("the index, copies and constants are set aside", {
  extra <- cbind(prices, SPX = round(prices$index, 2), again = prices$S01, flat = 10, empty = NA)
  expect_message(fit <- track_index(extra, "index", 5, "prices"), "the index itself")
  expect_equal(weights(fit), c(reference, SPX = 0, again = 0, flat = 0, empty = 0))
  expect_equal(from_prices(cbind(stocks, stocks), prices$index)[1:15], reference)
  expect_gt(from_prices(extra, include = "again")[["again"]], 0)
})
