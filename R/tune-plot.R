#' Plot the scores of a search
#'
#' For two parameters the plot is a heat map, or after a Bayesian search a map of the candidates
#' tried. For one it is a curve with a bar of one standard error either way. Each place shows the
#' best score over any other parameters, and a cross marks the best of all. Colours are in
#' proportion to the score. Their range leaves out the worst quarter of the candidates, but spans at
#' least four standard errors, so that chance differences look small. On a map, a dot marks each
#' candidate within one standard error of the best, and grey those that were not scored.
#'
#' @param x A result of [tune_svm()].
#' @param parameters The names of one or two tuned parameters. `NULL` takes the first two that vary.
#' @param metric The name of the metric to show.
#' @param ... Graphical parameters.
#' @return Invisibly, a data frame of the candidates drawn.
#' @examples
#' set.seed(1)
#' tuned <- tune_svm(dist ~ speed, cars)
#' plot(tuned)
#' plot(tuned, "gamma", metric = "mae")
#' @export
plot.sturdy_tuning <- function(x, parameters = NULL, metric = x$metric, ...) {
  x <- check_format(x)
  tuned <- names(x$best)
  metric <- check_choice(metric, setdiff(names(x$results), c(tuned, "std_error", "converged")))
  varying <- tuned[lengths(lapply(x$results[tuned], unique)) > 1L]
  parameters <- parameters %||% utils::head(if (length(varying) > 0L) varying else tuned, 2L)
  if (!length(parameters) %in% 1:2 || anyDuplicated(parameters) || !all(parameters %in% tuned)) {
    stop_argument("parameters", paste("one or two of", toString(dQuote(tuned, FALSE))), parameters)
  }
  shown <- x$results[order(metric_sign(metric) * x$results[[metric]], na.last = NA), ]
  if (nrow(shown) == 0L) stop_argument("metric", "one that the folds define", metric)
  shown <- shown[!duplicated(shown[parameters]), ]
  if (length(parameters) == 1L) {
    draw_score_curve(shown[[parameters]], shown[[metric]],
      spread = if (metric == x$metric) shown$std_error, labels = c(parameters, metric), ...
    )
  } else {
    draw_score_map(shown[parameters], shown[[metric]], metric,
      spread = if (metric == x$metric) shown$std_error[1L],
      ticks = if (x$search == "grid") lapply(x$results[parameters], distinct), ...
    )
  }
  invisible(shown)
}

# In both drawings the candidates come best first.

draw_score_curve <- function(values, scores, spread, labels, ...) {
  low <- scores - (spread %||% 0)
  high <- scores + (spread %||% 0)
  draw_plot(sort(values), scores[order(values)], list(
    type = "o", pch = 16, log = if (wants_log(values)) "x" else "", xlab = labels[1L],
    ylab = labels[2L], ylim = range(scores, low, high, na.rm = TRUE)
  ), ...)
  graphics::segments(values, low, values, high, col = "grey50")
  mark_best(values[1L], scores[1L])
}

# With `ticks`, the values of each parameter, the map is tiled.
draw_score_map <- function(values, scores, metric, spread, ticks, ...) {
  gaps <- abs(scores - scores[1L])
  span <- max(stats::quantile(gaps, 0.75), 4 * spread, .Machine$double.xmin, na.rm = TRUE)
  palette <- grDevices::hcl.colors(101L, "viridis", rev = TRUE)
  colour_at <- function(gaps) palette[1 + round(100 * pmin(gaps / span, 1))]
  colours <- colour_at(gaps)
  withr::local_par(mar = c(4.1, 5.1, 3.1, 8.1))
  frame <- list(type = "n", xlab = names(values)[1L], ylab = "", las = 1)
  if (!is.null(ticks)) {
    places <- Map(match, values, ticks)
    frame <- c(frame, xaxt = "n", yaxt = "n", xaxs = "i", yaxs = "i")
    draw_plot(c(0.5, length(ticks[[1L]]) + 0.5), c(0.5, length(ticks[[2L]]) + 0.5), frame, ...)
    graphics::rect(0.5, 0.5, length(ticks[[1L]]) + 0.5, length(ticks[[2L]]) + 0.5, col = "grey90")
    graphics::rect(
      places[[1L]] - 0.5, places[[2L]] - 0.5, places[[1L]] + 0.5, places[[2L]] + 0.5,
      col = colours, border = "white"
    )
    for (side in 1:2) {
      graphics::axis(side, seq_along(ticks[[side]]), signif(ticks[[side]], 3L), las = 1)
    }
  } else {
    places <- values
    frame$log <- paste(c("x", "y")[vapply(values, wants_log, NA)], collapse = "")
    draw_plot(values[[1L]], values[[2L]], frame, ...)
    graphics::points(rev(values[[1L]]), rev(values[[2L]]), pch = 21, cex = 2.2, bg = rev(colours))
  }
  graphics::title(ylab = list(...)[["ylab"]] %||% names(values)[2L], line = 4)
  close <- which(gaps <= spread)[-1L]
  graphics::points(places[[1L]][close], places[[2L]][close], pch = 20)
  mark_best(places[[1L]][1L], places[[2L]][1L])
  keys <- span * (0:4) / 4
  labels <- format(scores[1L] + metric_sign(metric) * keys, digits = 3L)
  if (max(gaps) > span) labels[5L] <- paste(labels[5L], "or worse")
  dropped <- prod(lengths(ticks)) > length(scores) && !is.null(ticks)
  graphics::legend(
    graphics::grconvertX(1.01, "npc"), graphics::grconvertY(1, "npc"),
    c(labels, if (dropped) "not scored"),
    fill = c(colour_at(keys), if (dropped) "grey90"), title = metric,
    bty = "n", xpd = TRUE, cex = 0.85
  )
}

wants_log <- function(values) min(values) > 0 && max(values) >= 10 * min(values)

mark_best <- function(x, y) graphics::points(x, y, pch = 4, cex = 1.8, lwd = 3, col = "firebrick")
