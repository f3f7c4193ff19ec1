#' Plot the path of a sparse twin SVM
#'
#' The penalty falls from left to right, the top axis counts the features, and a dashed line marks
#' the chosen fit.
#'
#' @param x A fit from [twin_svm()] with at least two positive values of `lambda`.
#' @param type `"path"` for the slopes on the scaled data, with the largest of the chosen fit named,
#'   or `"score"` for the cross-validated error or the BIC.
#' @param pair With more than two classes, the pair whose slopes to draw: its number, or its name as
#'   in `colnames(coef(x))`.
#' @param ... Graphical parameters for [plot()], such as `main`.
#' @return `x`, invisibly.
#' @examples
#' fit <- twin_svm(mpg ~ ., mtcars)
#' plot(fit)
#' plot(fit, "score")
#' @export
plot.twin_svm <- function(x, type = "path", pair = 1, ...) {
  x <- check_format(x)
  type <- check_choice(type, c("path", "score"))
  steps <- which(x$path$lambda > 0)
  if (length(steps) < 2L) {
    stop_sturdy("argument", c(
      "There is no path to plot: the fit has fewer than two positive values of {.arg lambda}.",
      i = "Fit with {.code lambda = NULL}, or with several values."
    ))
  }
  pair <- pair_number(x, pair)
  if (type == "path") plot_slopes(x, steps, pair, ...) else plot_score(x, steps, ...)
  marks <- steps[unique(round(seq(1, length(steps), length.out = 10L)))]
  graphics::axis(3L, x$path$lambda[marks], x$path$features[marks], tick = FALSE, line = -0.7)
  if (x$lambda > 0) graphics::abline(v = x$lambda, lty = 2L)
  invisible(x)
}

pair_number <- function(fit, pair) {
  if (fit$task == "classification" && is.character(pair)) {
    names <- colnames(class_pairs(fit$levels))
    return(match(check_choice(pair, names), names))
  }
  check_number(pair, min = 1, max = length(fit$steps[[1L]]), whole = TRUE)
}

# `room` is the share of the width that stays free on the right.
path_frame <- function(lambda, values, label, room, ...) {
  right <- min(lambda) * (min(lambda) / max(lambda))^room
  frame <- list(
    x = NA, xlim = c(max(lambda), right), ylim = range(values, finite = TRUE), log = "x",
    xlab = "lambda", ylab = label
  )
  draw_with(graphics::plot, frame, ...)
}

plot_slopes <- function(fit, steps, pair, ...) {
  lambda <- fit$path$lambda[steps]
  machines <- lapply(fit$steps[steps], `[[`, pair)
  used <- unique(unlist(lapply(machines, `[[`, "features")))
  slopes <- matrix(0, length(steps), length(used))
  for (s in seq_along(steps)) {
    slopes[s, match(machines[[s]]$features, used)] <- machines[[s]]$coef[-1L]
  }
  path_frame(lambda, c(0, slopes), "slope on the scaled data", room = 0.15, ...)
  graphics::abline(h = 0, col = "grey80")
  if (length(used) == 0L) {
    return(invisible())
  }
  graphics::matlines(lambda, slopes, lty = 1L, col = "grey75")
  sizes <- abs(slopes[min(fit$chosen, length(steps)), ])
  named <- utils::head(order(-sizes), min(8L, sum(sizes > 0.1 * max(sizes))))
  colours <- grDevices::hcl.colors(max(length(named), 1L), "Dark 3")
  ends <- slopes[length(steps), named]
  heights <- spread_apart(ends, 1.3 * graphics::strheight("M", cex = 0.8))
  for (i in seq_along(named)) {
    graphics::lines(lambda, slopes[, named[i]], col = colours[i], lwd = 2)
    label <- basis_names(fit)[used[named[i]]]
    graphics::text(min(lambda), heights[i], label, col = colours[i], pos = 4L, cex = 0.8, xpd = NA)
  }
}

# The nearest heights that keep their order and lie at least `gap` apart.
spread_apart <- function(heights, gap) {
  if (length(heights) < 2L) {
    return(heights)
  }
  ranks <- rank(heights, ties.method = "first")
  offsets <- gap * seq_along(heights)
  (stats::isoreg(sort(heights) - offsets)$yf + offsets)[ranks]
}

plot_score <- function(fit, steps, ...) {
  path <- fit$path[steps, ]
  if (is_cross_validated(fit)) {
    low <- path$cv_error - path$cv_se
    high <- path$cv_error + path$cv_se
    path_frame(path$lambda, c(low, high), "cross-validated bounded error", room = 0, ...)
    graphics::segments(path$lambda, low, y1 = high, col = "grey75")
    graphics::points(path$lambda, path$cv_error, pch = 20L)
  } else if (fit$select == "bic") {
    path_frame(path$lambda, path$bic, "BIC", room = 0, ...)
    graphics::points(path$lambda, path$bic, pch = 20L)
  } else {
    stop_sturdy("argument", c(
      "A fit for a number of {.arg features} has no score.",
      i = "Plot {.code type = \"path\"}, or fit with {.arg select}."
    ))
  }
}
