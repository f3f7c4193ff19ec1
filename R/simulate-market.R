#' Simulate a stock market and its index
#'
#' Daily prices from a market factor with changing volatility, sector factors, and heavy-tailed
#' noise that is larger for small companies. The index is weighted by market value, so its weights
#' drift with prices.
#'
#' @param stocks,periods,sectors The numbers of stocks, of weekdays and of sectors.
#' @param late_listings,delistings How many stocks have no price (`NA`) at the start, or at the end.
#'   A stock is in the index only while it is listed.
#' @param bad_ticks How many prices are recorded ten times too high. The index is not affected.
#' @param seed A whole number that fixes the result and leaves R's random stream as it was, or
#'   `NULL` to draw from that stream.
#' @return A data frame of prices with the columns `date`, `index` and one per stock. Its attribute
#'   `"sectors"` names the sector of each stock, and `"weights"` holds the index's final weights.
#'   `"weights_by_date"` has its weights on the first date and at the end of each month.
#' @examples
#' prices <- simulate_market(stocks = 5, periods = 100, seed = 1)
#' head(prices)
#' attr(prices, "weights")
#' @export
simulate_market <- function(stocks = 100, periods = 750, sectors = 5, late_listings = 0,
                            delistings = 0, bad_ticks = 0, seed = NULL) {
  stocks <- check_count(stocks, min = 2)
  periods <- check_count(periods, min = 5)
  sectors <- check_count(sectors)
  late_listings <- check_number(late_listings, 0, stocks - 1, whole = TRUE)
  delistings <- check_number(delistings, 0, stocks - 1 - late_listings, whole = TRUE)
  bad_ticks <- check_number(bad_ticks, 0, periods, whole = TRUE)
  if (as.double(stocks) * periods > 1e8) {
    stop_sturdy("size", "{.arg stocks} times {.arg periods} must be at most 100 million.")
  }
  if (!is.null(seed)) withr::local_seed(check_number(seed, whole = TRUE))

  names <- sprintf("S%0*d", max(2L, nchar(stocks)), seq_len(stocks))
  sector <- rep_len(seq_len(sectors), stocks)
  log_size <- stats::rnorm(stocks)
  growth <- exp(apply(simulate_log_returns(periods, sector, log_size), 2L, cumsum))
  growth <- hide_unlisted(growth, late_listings, delistings)
  values <- growth * rep(exp(log_size), each = periods)
  prices <- growth * rep(stats::runif(stocks, 20, 200), each = periods)
  listed <- which(!is.na(prices))
  ticks <- listed[sample.int(length(listed), bad_ticks)]
  prices[ticks] <- 10 * prices[ticks]
  colnames(prices) <- names

  days <- seq_len(periods) - 1L
  dates <- as.Date("2020-01-06") + days + 2L * (days %/% 5L)
  published <- union(1L, which(!duplicated(format(dates, "%Y-%m"), fromLast = TRUE)))
  weights <- values[published, , drop = FALSE]
  weights <- proportions(replace(weights, is.na(weights), 0), 1L)
  dimnames(weights) <- list(NULL, names)
  structure(
    data.frame(date = dates, index = chain_index(values), prices),
    sectors = stats::setNames(paste0("sector", sector), names),
    weights = weights[nrow(weights), ],
    weights_by_date = data.frame(date = dates[published], weights)
  )
}

simulate_log_returns <- function(periods, sector, log_size) {
  shocks <- function(columns) matrix(stats::rt(periods * columns, 8) * sqrt(6 / 8), periods)
  stocks <- length(sector)
  mood <- as.vector(stats::filter(stats::rnorm(periods, sd = 0.06), 0.97, "recursive"))
  market <- 0.0003 + 0.009 * exp(mood) * shocks(1L)
  own_spread <- 0.012 * exp(stats::rnorm(stocks, -0.15 * log_size, 0.15))
  market %*% stats::runif(stocks, 0.6, 1.4) + 0.005 * shocks(max(sector))[, sector] +
    shocks(stocks) * rep(own_spread, each = periods)
}

hide_unlisted <- function(prices, late_listings, delistings) {
  periods <- nrow(prices)
  changing <- sample.int(ncol(prices), late_listings + delistings)
  for (i in seq_along(changing)) {
    day <- ceiling(periods * stats::runif(1L, 0.2, 0.8))
    prices[if (i <= late_listings) seq_len(day) else day:periods, changing[i]] <- NA
  }
  prices
}

# Links each day's change in the value of the stocks that are listed on both days.
chain_index <- function(values) {
  today <- values[-1L, ]
  yesterday <- values[-nrow(values), ]
  unlisted <- is.na(today + yesterday)
  today[unlisted] <- yesterday[unlisted] <- 0
  1000 * cumprod(c(1, unname(rowSums(today) / rowSums(yesterday))))
}
