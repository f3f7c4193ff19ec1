# Index tracking as a fund does it, on the daily prices of the S&P 500 from 2013 to 2018.
#
#   Rscript inst/bench/tracking-fund.R DATA [--split=validation] [--seeds=1,2,3]
#                                           [--parts=known,inferred,costs,orders,speed]
#
# Backtests trade through the second half of the prices. `--split=validation` stays within the first
# half: use it for any change to the defaults. `--split=all` trades from the first full window on.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "common.R"))

parts <- option("parts", c("known", "inferred", "costs", "orders", "speed"))
sizes <- c(30, 100, 200)
window <- 252
all_prices <- utils::read.csv(
  file.path(data_folder, "tracking", "sp500_2013_2018_daily_prices.csv.gz")
)
all_prices$date <- as.Date(all_prices$date)
half <- nrow(all_prices) %/% 2L
rows <- switch(option("split", "test"),
  test = (half - window):nrow(all_prices), validation = seq_len(half),
  all = seq_len(nrow(all_prices))
)
simple_returns <- function(prices) prices[-1L, ] / prices[-nrow(prices), ] - 1

# An index of fixed share counts with lognormal sizes, over the stocks that never move 30% in a day.
cap_weighted <- function(seed) {
  prices <- as.matrix(all_prices[-(1:2)])
  prices <- prices[, apply(abs(simple_returns(prices)), 2L, max) < 0.3]
  set.seed(seed)
  values <- sweep(prices, 2L, stats::rlnorm(ncol(prices), 0, 1.1) / prices[1L, ], "*")
  list(
    prices = data.frame(date = all_prices$date, index = rowSums(values), prices)[rows, ],
    weights = data.frame(date = all_prices$date, values / rowSums(values))[rows, ]
  )
}

run <- function(prices, k, rebalance, ...) {
  suppressMessages(
    backtest_index(prices, "index", k, window, rebalance, "prices", ..., threads = 1)
  )
}

# A plain use of known weights. The covariance is 0.7 of a 10-factor model and 0.3 of the sample's.
# From the largest members it drops those with the least weight times volatility, 7% at a time.
recipe_weights <- function(returns, index_weights, k) {
  sample <- stats::cov(returns)
  components <- svd(scale(returns, scale = FALSE), 0L, 10L)
  factors <- tcrossprod(sweep(components$v, 2L, components$d[1:10], "*")) / (nrow(returns) - 1)
  diag(factors) <- diag(sample)
  covariance <- 0.7 * factors + 0.3 * sample
  pull <- covariance %*% index_weights
  lapply(k, function(size) {
    held <- order(-index_weights)[seq_len(max(150, 1.5 * size))]
    repeat {
      count <- length(held)
      found <- quadprog::solve.QP(
        covariance[held, held], pull[held], cbind(1, diag(count)), c(1, numeric(count)), 1
      )$solution
      if (count <= size) break
      order <- order(-found * sqrt(diag(sample)[held]))
      held <- held[order[seq_len(max(size, floor(0.93 * count)))]]
    }
    replace(numeric(ncol(returns)), held, found)
  })
}

# The error and turnover of the recipe for each k, traded on the dates of the backtest `like`.
recipe_backtest <- function(market, like) {
  returns <- simple_returns(as.matrix(market$prices[-1L]))
  trades <- match(like$rebalances$traded, market$prices$date) - 1L
  targets <- lapply(trades, function(t) {
    recipe_weights(returns[t - window + 1:window, -1L], unlist(market$weights[t + 1L, -1L]), sizes)
  })
  t(vapply(seq_along(sizes), function(size) {
    held <- targets[[1L]][[size]]
    gaps <- numeric()
    turnover <- 0
    for (t in trades[1L]:(nrow(returns) - 1L)) {
      target <- if (t %in% trades) targets[[match(t, trades)]][[size]] else held
      turnover <- turnover + sum(abs(target - held))
      held <- target * (1 + returns[t + 1L, -1L])
      gaps <- c(gaps, sum(held) - 1 - returns[t + 1L, 1L])
      held <- held / sum(held)
    }
    year <- like$periods_per_year
    c(recipe_error = sqrt(year) * stats::sd(gaps), recipe_turnover = year * turnover / length(gaps))
  }, c(0, 0)))
}

tick_dates <- all_prices$date[-1L][bad_tick_periods(simple_returns(as.matrix(all_prices[-1L])))]

# The forecasts over the errors of the periods that followed each, both averaged over rebalances.
scores <- function(test) {
  error <- function(gaps) sqrt(test$periods_per_year) * stats::sd(gaps)
  forecast_ratio <- function(returns) {
    spell <- findInterval(returns$date, test$rebalances$traded, left.open = TRUE)
    full <- which(tabulate(spell) >= 15L)
    realised <- tapply(returns$difference, spell, error)[as.character(full)]
    mean(as.double(test$rebalances$expected_tracking_error)[full]) / mean(realised)
  }
  sound <- test$returns[!test$returns$date %in% tick_dates, ]
  data.frame(
    k = test$k, error = error(test$returns$difference), turnover = glance(test)$turnover,
    forecast_ratio = forecast_ratio(test$returns), error_no_ticks = error(sound$difference),
    ratio_no_ticks = forecast_ratio(sound)
  )
}

show <- function(title, results) {
  cat("\n", title, "\n", sep = "")
  means <- stats::aggregate(results[-1L], results[1L], geometric_mean)
  print(means, digits = 3L, row.names = FALSE)
  invisible(means)
}

markets <- lapply(option("seeds", c(1, 2, 3)), cap_weighted)

if ("known" %in% parts) {
  means <- show("Known weights, quarterly", do.call(rbind, lapply(markets, function(market) {
    tests <- lapply(sizes, run, prices = market$prices, "quarter", index_weights = market$weights)
    cbind(do.call(rbind, lapply(tests, scores)), recipe_backtest(market, tests[[1L]]))
  })))
  cat("Error over the recipe's:", geometric_mean(means$error / means$recipe_error), "\n")
}

if ("inferred" %in% parts) {
  show("Inferred weights, quarterly", do.call(rbind, lapply(markets, function(market) {
    do.call(rbind, lapply(sizes, function(k) scores(run(market$prices, k, "quarter"))))
  })))
}

if ("costs" %in% parts) {
  tests <- lapply(sizes, run, prices = all_prices[rows, ], "month", trading_cost = 0.001, lag = 1)
  show("The real index, monthly, 10 basis points, lag 1", do.call(rbind, lapply(tests, scores)))
  cat("Returns cleaned:", nrow(tests[[1L]]$cleaned), "\n")
}

if ("orders" %in% parts) {
  ends <- rows[seq(window + 1L, length(rows), by = 63L)]
  rounding <- do.call(rbind, lapply(ends, function(end) {
    prices <- all_prices[end - window:0, ]
    fit <- suppressMessages(track_index(prices, "index", 30, "prices", trading_cost = 0.001))
    do.call(rbind, lapply(c(1, 10, 100), function(lot) {
      account <- glance(orders(fit, prices, cash = 250000, lot = lot))
      added <- account$expected_tracking_error / account$target_tracking_error - 1
      data.frame(lot, added, cash = account$cash)
    }))
  }))
  cat("\nThe share that rounding adds to the forecast, for 250,000 in 30 stocks\n")
  print(stats::aggregate(added ~ lot, rounding, function(x) c(mean = mean(x), most = max(x))))
  cat("Least cash left:", min(rounding$cash), "\n")
}

if ("speed" %in% parts) {
  returns <- read_returns("indtrack8_russell3000_weekly_prices", data_folder)
  for (periods in c(145L, 290L)) {
    seconds <- vapply(c(50, 500), function(k) {
      fit <- function() track_index(returns[1:periods, -1L], returns[1:periods, 1L], k, threads = 1)
      min(replicate(2L, sum(system.time(suppressMessages(fit()))[1:2])))
    }, 0)
    cat(sprintf("\n2,151 stocks, %d weeks, CPU time: k = 50 %.2f s, k = 500 %.2f s (%.1f)\n",
                periods, seconds[1L], seconds[2L], seconds[2L] / seconds[1L]))
  }
}
