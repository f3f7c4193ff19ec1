# Constraints drawn around a random portfolio, so that they can all hold.
random_constraints <- function(market, k) {
  stocks <- colnames(market$x)
  portfolio <- function(held) {
    stats::setNames(replace(numeric(length(stocks)), held, prop.table(runif(k, 0.3))), stocks)
  }
  held <- sample(length(stocks), k)
  witness <- portfolio(held)
  current <- portfolio(if (runif(1) < 0.5) held else sample(length(stocks), k))
  by_sector <- tapply(witness, market$sectors, sum)
  slack <- function() runif(1, 0, 0.05) * (runif(1) < 0.8)
  all <- list(
    min_weight = min(witness[held]) * sample(c(1, 0.5, -1), 1),
    max_weight = max(witness) + slack(),
    budget = c(1 - slack(), 1),
    include = stocks[held[1]],
    exclude = sample(stocks[-held], 3),
    sector_min = c(by_sector) - slack(),
    sector_max = c(by_sector) + slack(),
    max_turnover = sum(abs(witness - current)) + slack(),
    turnover_penalty = 1e-6,
    risk = "downside",
    shrink = FALSE
  )
  c(all[runif(length(all)) < 0.55], list(sectors = market$sectors, current = current))
}

# The largest amount by which the weights break a constraint.
worst_violation <- function(weights, k, given) {
  limit <- function(name, default) if (is.null(given[[name]])) default else given[[name]]
  held <- weights[weights != 0]
  by_sector <- tapply(weights, given$sectors, sum)
  max(
    length(held) - k, limit("min_weight", 0) - held, held - limit("max_weight", 1),
    min(limit("budget", 1)) - sum(held), sum(held) - 1,
    weights[given$include] <= 0, abs(weights[given$exclude]),
    limit("sector_min", -Inf) - by_sector, by_sector - limit("sector_max", Inf),
    sum(abs(weights - given$current)) - limit("max_turnover", Inf)
  )
}

test_that("every constraint holds to 1e-8, in any combination", {
  set.seed(1)
  for (case in 1:150) {
    market <- market_returns(sample(15:40, 1), sample(c(20, 80), 1), case, sectors = 3)
    k <- sample(2:10, 1)
    given <- random_constraints(market, k)
    found <- do.call(tracked_weights, c(list(market$x, market$index, k), given))
    expect_lt(worst_violation(found, k, given), 1e-8)
  }
})

test_that("sector and turnover limits give the optimum of exhaustive search", {
  skip_if_not_installed("quadprog")
  for (seed in 1:5) {
    market <- market_returns(9, 40, seed, sectors = 3)
    current <- c(0.4, 0.3, 0.3, numeric(6))
    best <- exhaustive_error(9, 4, function(set) {
      # A limit on a sum of absolute values is a limit on the sum under every choice of signs.
      signs <- t(expand.grid(rep(list(c(-1, 1)), length(set))))
      in_sector <- outer(market$sectors[set], unique(market$sectors[set]), "==")
      least_error(market$x[, set, drop = FALSE], market$index, limits = list(
        a = -cbind(in_sector, signs),
        b = -c(rep(0.4, ncol(in_sector)), 0.8 - sum(current[-set]) + current[set] %*% signs)
      ))
    })
    fit <- track_index(market$x, market$index, 4,
      sectors = market$sectors, sector_max = 0.4, current = current, max_turnover = 0.8,
      shrink = FALSE, clean = FALSE
    )
    expect_equal(tracking_error(fit, measure = "rms")^2 / best, 1, tolerance = 1e-5)
  }
})

test_that("a turnover penalty is added to the mean squared error", {
  market <- market_returns(2)
  objective <- function(first) {
    mean((market$x %*% c(first, 1 - first) - market$index)^2) + 2e-5 * 2 * abs(first - 0.95)
  }
  found <- tracked_weights(market$x, market$index, 2,
    current = c(0.95, 0.05), turnover_penalty = 2e-5, shrink = FALSE, clean = FALSE
  )
  expect_equal(found[[1]], optimize(objective, 0:1, tol = 1e-10)$minimum, tolerance = 1e-5)
  expect_lt(found[[1]], 0.94)
})

test_that("no turnover, or a heavy penalty, keeps the current portfolio", {
  market <- market_returns()
  current <- c(S02 = 0.5, S09 = 0.3, S15 = 0.2)
  for (option in list(list(max_turnover = 0), list(turnover_penalty = 1))) {
    found <- do.call(tracked_weights, c(list(market$x, market$index, 5, current = current), option))
    expect_equal(found[found != 0], current, tolerance = 1e-8)
  }
})

test_that("limits can be given for single stocks", {
  market <- market_returns()
  top <- names(which.max(tracked_weights(market$x, market$index, 5)))
  found <- tracked_weights(market$x, market$index, 5,
    include = top, max_weight = stats::setNames(0.05, top)
  )
  expect_equal(found[[top]], 0.05)
})

test_that("constraints that cannot all hold are named", {
  market <- market_returns()
  refuses <- function(pattern, ...) {
    expect_refusal(track_index(market$x, market$index, ...), "infeasible", pattern)
  }
  sectors <- market$sectors
  refuses("`k` and `max_weight`", 5, max_weight = 0.1)
  refuses("`min_weight` is above `max_weight`", 5, min_weight = 0.5, max_weight = 0.4)
  refuses("`include` and `exclude`.*S01", 5, include = "S01", exclude = "S01")
  refuses("`include`.*`k` is 1", 1, include = c("S01", "S02"))
  refuses("`min_weight` needs at least 1.2", 5, include = c("S01", "S02"), min_weight = 0.6)
  refuses("`sector_min` sums to 1.5", 5, sectors = sectors, sector_min = 0.3)
  refuses("`sector_max` sums to 0.5", 5, sectors = sectors, sector_max = 0.1)
  refuses("5 sectors, but `k` is 3", 3, sectors = sectors, sector_min = 0.1)
  refuses("sector1", 10, sectors = sectors, sector_min = c(sector1 = 0.9), max_weight = 0.2)
  refuses("`min_weight` (and|or) `max_weight`", 5, min_weight = 0.35, max_weight = 0.45)
  refuses("`max_turnover`.*least 1", 5, current = c(S01 = 1), max_weight = 0.5, max_turnover = 0.2)
  refuses("`max_turnover`.*least 2", 5, current = c(S01 = 1), exclude = "S01", max_turnover = 0.2)
})
