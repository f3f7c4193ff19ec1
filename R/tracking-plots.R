#' Plot a tracking portfolio
#'
#' @param x A result of [track_index()].
#' @param type `"growth"` draws the value of the portfolio and of the index, `"weights"` the
#'   holdings, and `"curve"` the tracking error against the number of stocks. The first two show the
#'   largest `k`. `NULL` means `"curve"` for several `k`, and otherwise `"growth"`.
#' @param newdata,index,input Data to draw instead of the periods of the fit, as in
#'   [tracking_error()]. The curve shows both.
#' @param ... Graphical parameters, such as `main`.
#' @return `x`, invisibly.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 300, seed = 1)
#' fit <- track_index(prices[1:200, ], "index", k = c(3, 5, 10, 20), input = "prices")
#' plot(fit, newdata = prices[200:300, ])
#' plot(fit, "growth", newdata = prices[200:300, ])
#' plot(fit, "weights")
#' @export
plot.sturdy_tracker <- function(x, type = NULL, newdata = NULL, index = NULL, input = NULL, ...) {
  x <- check_format(x)
  last <- length(x$k)
  type <- type %||% if (last > 1L) "curve" else "growth"
  switch(check_choice(type, c("growth", "weights", "curve")),
    growth = {
      returns <- tracker_returns(x, newdata, index, input, "newdata")
      draw_growth(returns$dates, returns$portfolio[, last], returns$index, ...)
    },
    weights = draw_weights(tracker_holdings(x, last), ...),
    curve = {
      errors <- cbind("In sample" = tracking_error(x))
      if (!is.null(newdata)) {
        errors <- cbind("New data" = tracking_error(x, newdata, index, input), errors)
      }
      draw_lines(colSums(x$weights != 0), 100 * errors, "topright", "o", list(
        xlab = "Stocks held", ylab = "Tracking error (% a period)", ylim = c(0, 100 * max(errors))
      ), ...)
    }
  )
  invisible(x)
}

#' Plot a backtest
#'
#' @param x A result of [backtest_index()].
#' @param type `"growth"` draws the value of the portfolio and of the index, `"error"` the rolling
#'   annualised tracking error, and `"holdings"` the weights after each rebalance, darker for larger
#'   and orange for short. It shows at most the 40 stocks with the most weight.
#' @param span The number of periods in the rolling error. `NULL` means a quarter of a year, and at
#'   least 12.
#' @param ... Graphical parameters, such as `main`.
#' @return `x`, invisibly.
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 400, seed = 1)
#' test <- backtest_index(prices, "index", k = 8, window = 150, rebalance = 50, input = "prices")
#' plot(test)
#' plot(test, "error")
#' plot(test, "holdings")
#' @export
plot.sturdy_backtest <- function(x, type = "growth", span = NULL, ...) {
  x <- check_format(x)
  returns <- x$returns
  span <- check_number(span, 2, nrow(returns), whole = TRUE, null = TRUE) %||%
    max(2L, min(max(12L, round(x$periods_per_year / 4)), nrow(returns) %/% 2L))
  switch(check_choice(type, c("growth", "error", "holdings")),
    growth = draw_growth(returns$date, returns$portfolio, returns$index, ...),
    error = {
      ends <- span:nrow(returns)
      spread <- vapply(ends, function(end) stats::sd(returns$difference[end - span + 1:span]), 0)
      error <- 100 * sqrt(x$periods_per_year) * spread
      draw_lines(returns$date[ends], cbind(error), NULL, "l", list(
        ylab = sprintf("Tracking error over %d periods (%% a year)", span), ylim = c(0, max(error))
      ), ...)
    },
    holdings = draw_holdings(x$weights, ...)
  )
  invisible(x)
}

tracking_colours <- c(portfolio = "#0072B2", reference = "grey45", short = "#D55E00")

draw_lines <- function(x, series, legend, line_type, defaults, ...) {
  frame <- list(x = range(x), y = range(series), type = "n", xlab = "", xaxt = "n", las = 1)
  draw_with(graphics::plot, utils::modifyList(frame, defaults), ...)
  ticks <- pretty(x)
  graphics::axis(1L, ticks, attr(ticks, "labels") %||% TRUE)
  colours <- tracking_colours[seq_len(ncol(series))]
  for (j in rev(seq_len(ncol(series)))) {
    graphics::lines(x, series[, j], type = line_type, col = colours[j], lwd = 2, pch = 16)
  }
  if (!is.null(legend)) {
    graphics::legend(legend, legend = colnames(series), col = colours, lwd = 2, bty = "n")
  }
}

draw_growth <- function(dates, portfolio, index, ...) {
  values <- cbind(Portfolio = cumprod(1 + portfolio), Index = cumprod(1 + index))
  starts_low <- mean(utils::head(values, nrow(values) %/% 4L + 1L)) < mean(range(values))
  labels <- list(xlab = if (is.object(dates)) "" else "Period", ylab = "Value of 1 invested")
  draw_lines(dates, values, if (starts_low) "topleft" else "bottomleft", "l", labels, ...)
}

draw_weights <- function(holdings, ...) {
  draw_with(graphics::barplot, list(
    height = 100 * holdings$weight, names.arg = holdings$stock, las = 2, ylab = "Weight (%)",
    col = tracking_colours[["portfolio"]], border = NA, cex.names = min(0.8, 20 / nrow(holdings))
  ), ...)
}

draw_holdings <- function(weights, ...) {
  totals <- colSums(abs(weights))
  shown <- weights[, rev(order(-totals)[seq_len(min(40L, sum(totals > 0)))]), drop = FALSE]
  largest <- max(abs(shown))
  shades <- grDevices::colorRampPalette(
    c(tracking_colours[["short"]], "white", tracking_colours[["portfolio"]])
  )
  draw_with(graphics::image, list(
    x = 0:nrow(shown) + 0.5, y = 0:ncol(shown) + 0.5, z = shown, zlim = c(-largest, largest),
    col = shades(101L), axes = FALSE, ylab = "",
    xlab = sprintf("Rebalance (the darkest weight is %s)", format_percent(largest, 0L))
  ), ...)
  graphics::axis(1L, seq_len(nrow(shown)), rownames(shown), cex.axis = 0.8)
  graphics::axis(2L, seq_len(ncol(shown)), colnames(shown),
    las = 1, tick = FALSE, cex.axis = 0.6, gap.axis = 0, line = -0.5
  )
  graphics::box()
}
