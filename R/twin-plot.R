#' Plot the path of a sparse twin SVM
#'
#' The penalty falls from left to right, the top axis counts the features, and a dashed line marks
#' the chosen fit.
#'
#' @param x A fit from [twin_svm()] with at least two positive values of `lambda`.
#' @param type `"path"` for the slopes on the scaled data, with the names of the first of the
#'   chosen features to enter, or `"score"` for the BIC, or the cross-validated error with bars of
#'   one standard error.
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
  if (type == "score") withr::local_par(mar = margins_for(x$path$cv_error %||% x$path$bic %||% 0))
  if (type == "path") plot_slopes(x, steps, pair, ...) else plot_score(x, steps, ...)
  marks <- steps[unique(round(seq(1, length(steps), length.out = 10L)))]
  graphics::axis(3L, x$path$lambda[marks], x$path$features[marks], tick = FALSE, line = -0.9)
  middle <- sqrt(prod(range(x$path$lambda[steps])))
  label <- paste0("Number of ", basis_noun(x), "s")
  graphics::mtext(label, 3L, 1.1, at = middle, cex = graphics::par("cex"))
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
  right <- min(lambda) * (min(lambda) / max(lambda))^(room / (1 - room))
  frame <- list(
    xlim = c(max(lambda), right), log = "x", xaxt = "n", ylab = label,
    xlab = "Lambda (dashed: the chosen one)"
  )
  draw_frame(lambda, values, frame, ...)
  ticks <- grDevices::axisTicks(log10(range(lambda)), log = TRUE)
  graphics::axis(1L, ticks, vapply(ticks, plain_numbers, ""))
}

plot_slopes <- function(fit, steps, pair, ...) {
  lambda <- fit$path$lambda[steps]
  machines <- lapply(fit$steps[steps], `[[`, pair)
  # In the order in which they enter.
  used <- unique(unlist(lapply(machines, `[[`, "features")))
  slopes <- matrix(0, length(steps), length(used))
  for (s in seq_along(steps)) {
    slopes[s, match(machines[[s]]$features, used)] <- machines[[s]]$coef[-1L]
  }
  named <- utils::head(which(slopes[min(fit$chosen, length(steps)), ] != 0), 8L)
  labels <- short_labels(basis_names(fit)[used[named]])
  inches <- max(0, graphics::strwidth(labels, "inches", cex = 0.8))
  room <- min(0.5, inches / graphics::par("pin")[1L])
  path_frame(lambda, c(0, slopes), "Slope on the scaled data", room, ...)
  if (length(used) > 0L) graphics::matlines(lambda, slopes, lty = 1L, col = ink$rows)
  colours <- class_colours(named)
  heights <- spread_apart(slopes[length(steps), named], 1.5 * graphics::strheight("M", cex = 0.8))
  for (i in seq_along(named)) {
    graphics::lines(lambda, slopes[, named[i]], col = colours[i], lwd = 2)
    graphics::text(
      min(lambda), heights[i], labels[i],
      col = colours[i], pos = 4L, cex = 0.8, xpd = NA
    )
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
    score <- if (is.null(fit$calibration)) "bounded error" else "Brier score"
    path_frame(path$lambda, c(low, high), paste("Held-out", score), room = 0, ...)
    graphics::segments(path$lambda, low, y1 = high, col = ink$rows)
    graphics::points(path$lambda, path$cv_error, pch = 20L, col = ink$model)
  } else if (fit$select == "bic") {
    path_frame(path$lambda, path$bic, "BIC", room = 0, ...)
    graphics::points(path$lambda, path$bic, pch = 20L, col = ink$model)
  } else {
    stop_sturdy("argument", c(
      "A fit for a number of {.arg features} has no score.",
      i = "Plot {.code type = \"path\"}, or fit with {.arg select}."
    ))
  }
}
