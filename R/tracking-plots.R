#' Plot a tracking portfolio
#'
#' @param x A result of [track_index()].
#' @param type `"growth"` draws the value of the portfolio and of the index, and `"active"` how far
#'   the portfolio is ahead of the index. `"weights"` draws the 40 largest holdings beside their
#'   weights in the index. These show the largest `k`. `"curve"` draws the tracking error against
#'   the number of stocks. `NULL` means `"curve"` for several `k`, and otherwise `"growth"`.
#' @param newdata,index,input Data to draw instead of the periods of the fit, as in
#'   [tracking_error()]. The curve shows the error on it beside the expected error.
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
  type <- check_choice(type, c("growth", "active", "weights", "curve"))
  if (type == "weights") {
    draw_weights(utils::head(tracker_holdings(x, last), drawn_stocks), ...)
  } else if (type == "curve") {
    errors <- cbind(
      "New data" = if (!is.null(newdata)) {
        tracking_error(x, newdata, index, input, periods_per_year = x$periods_per_year %||% 1)
      },
      Expected = expected_errors(x), "In sample" = tracking_error(x)
    )
    errors <- 100 * errors[, !is.na(errors[1L, ]), drop = FALSE]
    draw_lines(colSums(x$weights != 0), errors, "o", list(
      xlab = "Stocks held", ylab = sprintf("Tracking error (%% %s)", error_unit(x)),
      ylim = c(0, max(errors))
    ), ...)
  } else {
    returns <- tracker_returns(x, newdata, index, input, "newdata")
    draw <- if (type == "growth") draw_growth else draw_active
    draw(returns$dates, returns$portfolio[, last], returns$index, ...)
  }
  invisible(x)
}

#' Plot a backtest
#'
#' @param x A result of [backtest_index()].
#' @param type What to draw.
#'   * `"growth"`: the value of the portfolio and of the index.
#'   * `"active"`: the cumulative active return, which is how far the portfolio is ahead.
#'   * `"error"`: the rolling annual tracking error, and the forecast at each rebalance.
#'   * `"turnover"`: the purchases plus sales of each rebalance after the first.
#'   * `"drawdown"`: the fall of the portfolio and of the index from their peaks.
#'   * `"holdings"`: the weights after each rebalance, darker for larger and orange for short. It
#'     shows the 40 stocks with the most weight.
#' @param span The number of periods in the rolling error. `NULL` means a quarter of a year, and at
#'   least 12.
#' @param ... Graphical parameters, such as `main`.
#' @return `x`, invisibly.
#' @examples
#' prices <- simulate_market(stocks = 30, periods = 400, seed = 1)
#' test <- backtest_index(prices, "index", k = 8, window = 150, rebalance = 50, input = "prices")
#' plot(test)
#' plot(test, "active")
#' plot(test, "error")
#' plot(test, "holdings")
#' @export
plot.sturdy_backtest <- function(x, type = "growth", span = NULL, ...) {
  x <- check_format(x)
  returns <- x$returns
  span <- check_number(span, 2, nrow(returns), whole = TRUE, null = TRUE) %||%
    max(2L, min(max(12L, round(x$periods_per_year / 4)), nrow(returns) %/% 2L))
  switch(check_choice(type, c("growth", "active", "error", "turnover", "drawdown", "holdings")),
    growth = draw_growth(returns$date, returns$portfolio, returns$index, ...),
    active = draw_active(returns$date, returns$portfolio, returns$index, ...),
    error = draw_error(x, span, ...),
    turnover = draw_turnover(x$rebalances, range(returns$date), ...),
    drawdown = {
      falls <- -100 * cbind(
        Portfolio = drawdowns(returns$portfolio), Index = drawdowns(returns$index)
      )
      draw_lines(returns$date, falls, "l", list(ylab = "Fall from the peak (%)"), ...)
    },
    holdings = draw_holdings(x$weights, ...)
  )
  invisible(x)
}

# More names do not fit on an axis.
drawn_stocks <- 40L

# The portfolio's, then those of what it is compared with.
series_colours <- function(count) c(ink$model, "grey45", ink$outlier)[seq_len(count)]

draw_lines <- function(x, series, line_type, defaults, ...) {
  frame <- if (is.object(x)) list(xlab = "", xaxt = "n") else list(xlab = "Period")
  draw_frame(x, series, utils::modifyList(frame, defaults), ...)
  if (is.object(x)) {
    # The default axis of a year or two has a single label.
    ticks <- pretty(x)
    graphics::axis(1L, ticks, attr(ticks, "labels"))
  }
  colours <- series_colours(ncol(series))
  for (j in rev(seq_len(ncol(series)))) {
    graphics::lines(x, series[, j], type = line_type, col = colours[j], lwd = 2, pch = 16)
  }
  if (ncol(series) > 1L) draw_legend(colnames(series), col = colours, lwd = 2)
}

draw_growth <- function(dates, portfolio, index, ...) {
  values <- cbind(Portfolio = cumprod(1 + portfolio), Index = cumprod(1 + index))
  draw_lines(dates, values, "l", list(ylab = "Value of 1 invested"), ...)
}

draw_active <- function(dates, portfolio, index, ...) {
  lead <- 100 * (cumprod((1 + portfolio) / (1 + index)) - 1)
  labels <- list(ylab = "Cumulative active return (%)", ylim = range(lead, 0))
  draw_lines(dates, cbind(lead), "l", labels, ...)
  graphics::abline(h = 0, col = "grey45", lty = 2)
}

draw_error <- function(test, span, ...) {
  returns <- test$returns
  ends <- span:nrow(returns)
  spread <- vapply(ends, function(end) stats::sd(returns$difference[end - span + 1:span]), 0)
  latest <- findInterval(returns$date[ends], test$rebalances$traded, left.open = TRUE)
  errors <- 100 * cbind(
    Realised = sqrt(test$periods_per_year) * spread,
    Expected = test$rebalances$expected_tracking_error[latest]
  )
  errors <- errors[, !is.na(errors[1L, ]), drop = FALSE]
  draw_lines(returns$date[ends], errors, "l", list(
    ylab = sprintf("Error over %d periods (%% a year)", span), ylim = c(0, max(errors))
  ), ...)
}

draw_turnover <- function(rebalances, span, ...) {
  later <- rebalances[-1L, ]
  turnover <- 100 * later$turnover
  labels <- list(ylab = "Purchases plus sales (%)", ylim = c(0, max(turnover, 1)))
  draw_lines(span, cbind(c(0, 0)), "n", labels, ...)
  graphics::points(later$traded, turnover, type = "h", col = ink$model, lwd = 2)
  graphics::points(later$traded, turnover, pch = 16, col = ink$model)
}

draw_weights <- function(holdings, ...) {
  heights <- 100 * rbind(Portfolio = holdings$weight, Index = holdings$index_weight)
  heights <- heights[!is.na(heights[, 1L]), , drop = FALSE]
  colours <- series_colours(nrow(heights))
  draw_with(graphics::barplot, list(
    height = heights, beside = TRUE, names.arg = holdings$stock, las = 2, ylab = "Weight (%)",
    col = colours, border = NA, cex.names = min(0.8, 24 / nrow(holdings))
  ), ...)
  draw_legend(rownames(heights), fill = colours, border = NA)
}

draw_holdings <- function(weights, ...) {
  totals <- colSums(abs(weights))
  shown <- weights[, rev(order(-totals)[seq_len(min(drawn_stocks, sum(totals > 0)))]), drop = FALSE]
  largest <- max(abs(shown))
  shades <- grDevices::colorRampPalette(c(ink$outlier, "white", ink$model))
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
