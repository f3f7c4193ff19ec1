# Returns of a simulated market, as list(x, index, dates, sectors, weights).
market_returns <- function(stocks = 20, periods = 120, seed = 1, ...) {
  prices <- simulate_market(stocks, periods + 1, seed = seed, ...)
  values <- as.matrix(prices[-1])
  returns <- values[-1, ] / values[-nrow(values), ] - 1
  list(
    x = returns[, -1], index = returns[, 1], dates = prices$date[-1],
    sectors = attr(prices, "sectors"), weights = attr(prices, "weights")
  )
}

tracked_weights <- function(...) weights(suppressMessages(track_index(...)))

quiet_backtest <- function(...) suppressMessages(backtest_index(...))

expect_refusal <- function(code, kind, pattern = ".") {
  error <- testthat::expect_error(code, class = paste0("sturdysvm_error_", kind))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

# The least mean squared error of fully invested weights within limits on the columns of `x`, by
# quadprog. `limits` is list(a, b) for t(a) %*% w >= b. Inf if they cannot hold.
least_error <- function(x, index, lower = 0, upper = 1, limits = NULL) {
  count <- ncol(x)
  normals <- cbind(1, diag(count), -diag(count), limits$a)
  bounds <- c(1, rep_len(lower, count), -rep_len(upper, count), limits$b)
  tryCatch(
    {
      found <- quadprog::solve.QP(crossprod(x), crossprod(x, index), normals, bounds, meq = 1)
      mean((x %*% found$solution - index)^2)
    },
    error = function(error) Inf
  )
}

# The least of error(subset) over all subsets of up to k stocks.
exhaustive_error <- function(stocks, k, error) {
  min(unlist(lapply(seq_len(k), function(size) utils::combn(stocks, size, error))))
}
