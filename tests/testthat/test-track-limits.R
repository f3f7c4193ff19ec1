test_that("limits of every kind hold together to 1e-8", {
  set.seed(1)
  for (case in 1:60) {
    count <- sample(20:40, 1)
    k <- sample(5:12, 1)
    market <- market_returns(count, sample(c(30, 80), 1), case, sectors = 3)
    country <- sample(c("a", "b", "c"), count, TRUE)
    scores <- cbind(rnorm(count), runif(count, 20, 80))
    # Limits drawn around a random portfolio can all hold.
    portfolio <- function() replace(numeric(count), sample(count, k), prop.table(runif(k, 0.3)))
    witness <- portfolio()
    current <- portfolio()
    sums <- function(w) {
      active <- w - market$weights
      list(
        active, rowsum(active, market$sectors)[, 1], rowsum(w, country)[, 1],
        sum(scores[, 1] * active), sum(scores[, 2] * w)
      )
    }
    around <- function(sign) lapply(sums(witness), function(x) x + sign * runif(1, 0.005, 0.05))
    lower <- around(-1)
    upper <- around(1)
    lower[[1]] <- min(lower[[1]])
    upper[[1]] <- max(upper[[1]])
    limits <- list(
      limit_stocks(lower[[1]], upper[[1]], TRUE),
      limit_groups(market$sectors, lower[[2]], upper[[2]], TRUE),
      limit_groups(country, lower[[3]], upper[[3]]),
      limit_exposure(scores[, 1], lower[[4]], upper[[4]], TRUE),
      limit_exposure(scores[, 2], lower[[5]], upper[[5]])
    )
    used <- runif(5) < 0.7
    turnover <- if (case %% 3 == 0) min(sum(abs(witness - current)) + 0.1, 2) else 2
    found <- tracked_weights(market$x, market$index, k,
      index_weights = market$weights, limits = limits[used], max_turnover = turnover,
      current = current, risk = if (case %% 7 == 0) "downside" else "squared"
    )
    misses <- Map(function(x, low, high) c(low - x, x - high), sums(found), lower, upper)
    expect_lt(max(
      unlist(misses[used]), abs(sum(found) - 1), -found, sum(found != 0) - k,
      sum(abs(found - current)) - turnover
    ), 1e-8)
  }
})

test_that("an exposure and two groupings give the optimum of exhaustive search", {
  skip_if_not_installed("quadprog")
  for (seed in 1:5) {
    market <- market_returns(10, 40, seed, sectors = 3)
    set.seed(seed)
    score <- rnorm(10)
    small <- rep(c("yes", "no"), each = 5)
    floor <- mean(score) + 0.4
    rows <- cbind(score, small == "yes", -outer(market$sectors, unique(market$sectors), "=="))
    best <- exhaustive_error(10, 4, function(set) {
      least_error(market$x[, set, drop = FALSE], market$index, limits = list(
        a = rows[set, , drop = FALSE], b = c(floor, 0.55, rep(-0.45, 3))
      ))
    })
    fit <- track_index(market$x, market$index, 4,
      sectors = market$sectors, sector_max = 0.45, shrink = FALSE, clean = FALSE,
      limits = list(limit_exposure(score, floor), limit_groups(small, c(yes = 0.55)))
    )
    expect_equal(tracking_error(fit, measure = "rms")^2 / best, 1, tolerance = 1e-5)
  }
})

test_that("weights under costs by stock meet their optimality conditions", {
  market <- market_returns(30, 200)
  set.seed(1)
  current <- prop.table(market$weights * rlnorm(30, 0, 0.4))
  cost <- runif(30, 0.001, 0.02)
  fit <- function(...) track_index(market$x, market$index, 30, ..., shrink = FALSE, clean = FALSE)
  found <- weights(fit(current = current, trading_cost = cost, periods_per_year = 250))
  prices <- 2 * glance(fit())$expected_tracking_error * cost / sqrt(250)
  slopes <- 2 * drop(crossprod(market$x, market$x %*% found - market$index)) / 200
  side <- sign(found - current)
  budget_price <- -(slopes + side * prices)[side != 0]
  expect_gt(min(table(side)), 2)
  expect_lt(diff(range(budget_price)), 1e-3 * min(prices))
  expect_true(all((abs(slopes + budget_price[1]) < prices)[side == 0]))
})

market <- market_returns(40, 200)
track <- function(k = 12, ...) {
  suppressMessages(track_index(market$x, market$index, k, ..., periods_per_year = 252))
}

test_that("a limit on beta moves the portfolio's beta", {
  fit <- track(limits = list(beta = limit_exposure("beta", max = 0.85)))
  expect_equal(summary(fit)$limits$value, 0.85)
  expect_equal(glance(fit)$beta, 0.85, tolerance = 0.05)
  expect_output(print(summary(fit)), "Limits.*beta")
  expect_output(print(limit_stocks(-0.01, 0.02, TRUE)), "relative.*at least -0.01; at most 0.02")
})

test_that("a tilt uses its error budget to raise the score", {
  set.seed(1)
  score <- rnorm(40, 50, 10)
  plain <- track()
  budgets <- glance(plain)$expected_tracking_error * c(1.1, 1.5)
  fits <- lapply(budgets, function(budget) track(tilt = score, error_budget = budget))
  errors <- sapply(fits, function(fit) glance(fit)$expected_tracking_error)
  expect_true(all(errors <= budgets & errors > 0.98 * budgets))
  levels <- sapply(c(list(plain), fits), function(fit) sum(score * weights(fit)))
  expect_true(all(diff(levels) > 0.5))
  rescaled <- track(tilt = score / 1000 - 7, error_budget = budgets[1])
  expect_equal(weights(rescaled), weights(fits[[1]]), tolerance = 1e-6)
  expect_refusal(track(tilt = score, error_budget = 0.001), "infeasible", "error_budget")
  expect_refusal(track(tilt = score), "argument", "together")
})

test_that("scores by date apply from their date", {
  prices <- simulate_market(12, 160, seed = 2)
  scores <- data.frame(date = prices$date[c(1, 100)], rbind(1:12, 12:1))
  names(scores)[-1] <- names(prices)[-(1:2)]
  test <- quiet_backtest(prices, "index", 5, 60, 30, "prices", limits = limit_exposure(scores, 10))
  levels <- rowSums(weights(test) * as.matrix(scores[c(1, 1, 2, 2), -1]))
  expect_equal(unname(levels), rep(10, 4), tolerance = 0.02)
  expect_gt(min(levels), 10 - 1e-8)
})

test_that("limits that cannot hold, or are malformed, are named", {
  esg <- seq_len(40)
  expect_refusal(track(limits = list(esg = limit_exposure(esg, 41))), "infeasible", "esg\\$min")
  close <- limit_stocks(-0.001, 0.001, relative = TRUE)
  expect_refusal(track(limits = close), "infeasible", "must be held.*`k` is 12")
  expect_refusal(track(40, limits = close, exclude = "S01"), "infeasible", "S01")
  expect_refusal(track(limits = list(esg = limit_exposure(esg[-1], 5))), "argument", "`esg`")
  expect_refusal(track(limits = list(max = 0.1)), "argument", "limit_stocks")
  expect_refusal(limit_groups(market$sectors), "argument", "`min` or `max`")
})

test_that("holdings and exclusions may name stocks that are not in the table", {
  plain <- weights(track())
  expect_message(fit <- track_index(market$x, market$index, 12, exclude = "ACME"), "ACME")
  expect_equal(weights(fit), plain)
  current <- c(0.9 * plain, ACME = 0.1)
  expect_equal(glance(track(current = current, max_turnover = 0.2))$turnover, 0.2)
  expect_refusal(track(current = current, max_turnover = 0.15), "infeasible", "least 0.2")
})
