test_that("the default holds k stocks, long-only and fully invested", {
  market <- market_returns(40)
  for (k in c(1, 2, 7, 25)) {
    held <- tracked_weights(market$x, market$index, k)
    expect_named(held, colnames(market$x))
    expect_equal(sum(held > 0), k)
    expect_gte(min(held), 0)
    expect_equal(sum(held), 1, tolerance = 1e-10)
  }
  expect_lte(sum(tracked_weights(market$x, market$index, 500) > 0), 40)
})

test_that("an index of a few stocks is recovered, with fewer than k if that is exact", {
  x <- market_returns(30)$x
  truth <- replace(numeric(30), c(3, 11, 20), c(0.5, 0.3, 0.2))
  index <- drop(x %*% truth)
  expect_equal(unname(tracked_weights(x, index, 3, shrink = FALSE)), truth, tolerance = 1e-6)
  expect_equal(unname(tracked_weights(x, index, 6, shrink = FALSE)), truth, tolerance = 1e-5)
  expect_equal(unname(tracked_weights(x, index, 3)), truth, tolerance = 0.01)
})

test_that("today's weights of a drifting index are inferred, from tall or wide data", {
  tall <- market_returns(70, 300)
  expect_equal(tracked_weights(tall$x, tall$index, 70), tall$weights, tolerance = 0.02)
  wide <- market_returns(150, 100)
  expect_gt(cor(tracked_weights(wide$x, wide$index, 150), wide$weights), 0.8)
})

test_that("the selection matches exhaustive search", {
  skip_if_not_installed("quadprog")
  for (seed in 1:12) {
    market <- market_returns(11, 40, seed)
    k <- 2 + seed %% 3
    lower <- c(0, 0, 0.2, -0.5)[1 + seed %% 4]
    upper <- if (seed %% 2 == 0) 1 else 1.2 / k
    best <- exhaustive_error(11, k, function(set) {
      least_error(market$x[, set, drop = FALSE], market$index, lower, upper)
    })
    fit <- track_index(market$x, market$index, k,
      min_weight = lower, max_weight = upper, shrink = FALSE, clean = FALSE
    )
    expect_equal(tracking_error(fit, measure = "rms")^2 / best, 1, tolerance = 1e-5)
  }
})

test_that("downside weights meet their optimality conditions", {
  market <- market_returns(25)
  fit <- track_index(market$x, market$index, 6, risk = "downside", shrink = FALSE, clean = FALSE)
  shortfall <- pmax(market$index - predict(fit), 0)
  slopes <- crossprod(market$x, shortfall)[weights(fit) > 0]
  expect_lt(diff(range(slopes)), 1e-5 * sum(shortfall^2))
  squared <- track_index(market$x, market$index, 6, shrink = FALSE, clean = FALSE)
  expect_lt(
    tracking_error(fit, measure = "downside"), tracking_error(squared, measure = "downside")
  )
})

test_that("shrinkage lowers the error on new data, below sparseIndexTracking's", {
  skip_if_not_installed("sparseIndexTracking")
  ratios <- sapply(1:4, function(seed) {
    market <- market_returns(80, 300, seed)
    x <- market$x[1:80, ]
    index <- market$index[1:80]
    error <- function(held) sd((market$x %*% held - market$index)[-(1:80)])
    peer <- sparseIndexTracking::spIndexTrack(x, index, 2e-7)
    k <- sum(peer > 0)
    error(tracked_weights(x, index, k)) /
      c(error(peer), error(tracked_weights(x, index, k, shrink = FALSE)))
  })
  expect_lt(max(rowMeans(ratios)), 0.95)
})

test_that("threads, column order and the seed do not matter", {
  market <- market_returns(200, 150)
  set.seed(1)
  stream <- .Random.seed
  one <- tracked_weights(market$x, market$index, 12, threads = 1)
  expect_identical(.Random.seed, stream)
  expect_identical(tracked_weights(market$x, market$index, 12, threads = 2), one)
  expect_equal(tracked_weights(market$x[, 200:1], market$index, 12)[names(one)], one)
})

test_that("a market too wide for the whole Hessian gets optimal weights", {
  skip_if_not_installed("quadprog")
  market <- market_returns(900, 40)
  fit <- track_index(market$x, market$index, 5, shrink = FALSE, clean = FALSE)
  best <- least_error(market$x[, weights(fit) > 0], market$index)
  expect_equal(tracking_error(fit, measure = "rms")^2 / best, 1, tolerance = 1e-5)
})

test_that("a large portfolio is one that no single swap improves", {
  skip_if_not_installed("quadprog")
  market <- market_returns(135, 300)
  fit <- track_index(market$x, market$index, 105, shrink = FALSE, clean = FALSE)
  held <- order(-weights(fit))[1:105]
  error <- tracking_error(fit, measure = "rms")^2
  expect_equal(least_error(market$x[, held], market$index) / error, 1, tolerance = 1e-4)
  swapped <- sapply(setdiff(1:135, held), function(buy) {
    least_error(market$x[, c(held[-105], buy)], market$index)
  })
  expect_gt(min(swapped) / error, 1 - 1e-4)
})

test_that("the twin method finds a sparse index, and keeps to the constraints", {
  market <- market_returns(30)
  set.seed(1)
  index <- drop(market$x[, c(3, 11, 20)] %*% c(0.4, 0.3, 0.3)) + rnorm(120, sd = 5e-4)
  market$x[5, 3] <- NA
  found <- tracked_weights(market$x, index, 3, method = "twin")
  expect_named(which(found > 0), c("S03", "S11", "S20"))
  limited <- tracked_weights(market$x, market$index, 8,
    method = "twin", max_weight = 0.15, include = "S01", exclude = "S02",
    sectors = market$sectors, sector_min = 0.1
  )
  expect_equal(c(sum(limited), sum(limited > 0), limited[["S02"]]), c(1, 8, 0))
  expect_gt(limited[["S01"]], 0)
  expect_lt(max(limited - 0.15, 0.1 - tapply(limited, market$sectors, sum)), 1e-8)
})

test_that("several k give the portfolios of each", {
  market <- market_returns()
  fit <- track_index(market$x, market$index, c(8, 3))
  expect_equal(weights(fit)[, "8"], tracked_weights(market$x, market$index, 8))
  expect_equal(dim(predict(fit, market$x[1:4, ])), c(4, 2))
  errors <- tracking_error(fit, market$x, market$index)
  expect_named(errors, c("3", "8"))
  expect_lt(errors[["8"]], errors[["3"]])
})

test_that("bad arguments are refused by name", {
  market <- market_returns()
  fit <- function(...) track_index(market$x, market$index, ...)
  expect_refusal(fit(0), "argument", "`k`")
  expect_refusal(fit("5"), "argument", "`k`")
  expect_refusal(fit(5, max_wieght = 0.3), "argument", "max_weight")
  expect_refusal(fit(5, u = 0.3), "argument", "max_weight")
  expect_refusal(fit(5, max_weight = c(0.3, 0.4)), "argument", "one per stock")
  expect_refusal(fit(5, include = "ACME"), "argument", "ACME")
  expect_refusal(fit(5, exclude = 3), "argument", "names of stocks")
  expect_refusal(fit(5, budget = c(1, 0.5)), "argument", "budget")
  expect_refusal(fit(5, max_turnover = 0.1), "argument", "current")
  expect_refusal(fit(5, current = 0.1), "argument", "named by stock")
  expect_refusal(fit(5, current = c(S01 = 60, S02 = 40)), "units", "sums to 100")
  expect_refusal(fit(5, current = c(S01 = 0.5, S01 = 0.5)), "argument", "twice")
  expect_refusal(fit(5, sector_max = 0.3), "argument", "sectors")
  expect_refusal(fit(5, sectors = c("a", "b")), "argument", "each stock")
  expect_refusal(fit(5, sectors = market$sectors[-2]), "argument", "S02")
  expect_refusal(fit(5, sectors = market$sectors, sector_max = 1:5 / 5), "argument", "by sector")
})

test_that("the simulator's index is its stocks weighted by value", {
  prices <- simulate_market(6, 50, seed = 3)
  shares <- attr(prices, "weights") / unlist(prices[50, -(1:2)])
  expect_equal(c(as.matrix(prices[-(1:2)]) %*% shares), prices$index / prices$index[50])
  expect_identical(simulate_market(6, 50, seed = 3), prices)
  changing <- simulate_market(10, 50, late_listings = 2, delistings = 3, seed = 3)
  expect_equal(c(sum(is.na(changing[1, ])), sum(is.na(changing[50, ]))), c(2, 3))
  expect_false(anyNA(changing$index))
  expect_refusal(simulate_market(1e5, 1e5), "size", "100 million")
})
