#' @rdname partial_effects
#' @param x The result of `partial_effects()`.
#' @export
plot.sturdy_effects <- function(x, ...) {
  draw_effects(x, NULL, ...)
  invisible(x)
}

# More levels than this cannot be read in a small panel. The commonest are drawn.
max_drawn_levels <- 12L

# `observed` is NULL, or has the `residuals` of some rows, their `table` and which are `outliers`.
draw_effects <- function(effects, observed, ...) {
  parts <- split(as.data.frame(effects), factor(effects$variable, unique(effects$variable)))
  columns <- attr(effects, "columns")
  parts <- Map(drawn_part, parts, names(parts), MoreArgs = list(columns = columns))
  dots <- if (!is.null(observed)) lapply(parts, partial_residuals, observed)
  limits <- range(unlist(lapply(parts, `[[`, "estimate")), finite = TRUE)
  if (!is.null(observed)) {
    heights <- unlist(lapply(dots, function(dot) dot$y[!dot$outlier]))
    limits <- range(limits, stats::quantile(heights, c(0.005, 0.995), na.rm = TRUE), na.rm = TRUE)
  }
  classes <- levels(effects$class)
  keyed <- !is.null(observed) || !is.null(classes)
  several <- length(parts) > 1L
  local_panels(length(parts), top = 1.1, outer = 1.5 * keyed)
  for (variable in names(parts)) {
    draw_effect(
      parts[[variable]], columns[[variable]], dots[[variable]], limits,
      attr(effects, "label") %||% "Estimate", ...
    )
  }
  if (!is.null(classes)) {
    draw_legend(classes, col = class_colours(classes), lwd = 2, outer = several)
  } else if (keyed) {
    shown <- c(TRUE, TRUE, any(observed$outliers))
    draw_legend(
      c("Effect", "Effect + residual", "Outlier")[shown],
      col = unlist(ink[1:3])[shown], lwd = c(2, NA, NA)[shown], pch = c(NA, 16, 4)[shown],
      outer = several
    )
  }
}

# The rows of one variable's effect that are drawn, with `at`, their place along the axis.
drawn_part <- function(part, variable, columns) {
  if (!all(is.na(part$value))) {
    part$at <- part$value
    return(part)
  }
  column <- columns[[variable]]
  levels <- unique(part$level)
  counts <- tabulate(match(level_labels(column), levels), length(levels))
  total <- length(levels)
  levels <- levels[rank(-counts, ties.method = "first") <= max_drawn_levels]
  if (!is.ordered(column) && is.null(part$class) && total > 2L) {
    levels <- levels[order(part$estimate[match(levels, part$level)])]
  }
  part$at <- match(part$level, levels)
  structure(part[!is.na(part$at), ], levels_shown = levels, level_count = total)
}

level_labels <- function(column) replace(as.character(column), is.na(column), missing_level)

# Each row at the effect of its own value plus its residual, which takes the other variables out.
partial_residuals <- function(part, observed) {
  column <- input_column(observed$table, part$variable[1L])
  levels <- attr(part, "levels_shown")
  if (is.null(levels)) {
    x <- as.double(column)
    known <- !is.na(part$at)
    effect <- if (sum(known) > 1L) {
      stats::approx(part$at[known], part$estimate[known], x)$y
    } else {
      part$estimate[match(x, part$at)]
    }
  } else {
    x <- match(level_labels(column), levels)
    effect <- part$estimate[match(x, part$at)]
    x <- x + 0.5 * ((seq_along(x) * sqrt(2)) %% 1 - 0.5)
  }
  list(x = x, y = effect + observed$residuals, outlier = observed$outliers)
}

draw_effect <- function(part, column, dots, limits, label, ...) {
  levels <- attr(part, "levels_shown")
  upright <- length(levels) > 3L || any(nchar(levels) > 8L)
  labels <- short_labels(levels, 20L)
  below <- if (upright) 0.75 * width_in_lines(labels) + 3 else 4.1
  withr::local_par(mar = margins_for(limits, below))
  name <- part$variable[1L]
  if (is.null(levels)) {
    places <- part$at
    if (inherits(column, c("Date", "POSIXct"))) class(places) <- class(column)
    draw_frame(places, limits, list(xlab = name, ylab = label), ...)
  } else {
    total <- attr(part, "level_count")
    if (total > length(levels)) {
      name <- sprintf("%s (%d commonest of %d)", name, length(levels), total)
    }
    frame <- list(xlab = "", ylab = label, xaxt = "n")
    draw_frame(c(0.5, length(levels) + 0.5), limits, frame, ...)
    draw_levels(labels, upright)
    graphics::title(xlab = list(...)$xlab %||% name, line = below - 1.7)
  }
  if (!is.null(dots)) {
    draw_dots(dots$x, dots$y, dots$outlier)
  } else if (is.null(levels) && !is.null(column)) {
    graphics::rug(as.double(column), 0.02, col = ink$rows, quiet = TRUE)
  }
  groups <- if (is.null(part$class)) list(part) else split(part, part$class)
  colours <- if (is.null(part$class)) ink$model else class_colours(groups)
  for (k in seq_along(groups)) draw_estimates(groups[[k]], is.null(levels), colours[k])
}

draw_levels <- function(labels, upright) {
  graphics::axis(1L, seq_along(labels), if (upright) FALSE else labels, gap.axis = -1)
  if (upright) {
    below <- graphics::grconvertY(graphics::grconvertY(0, "npc", "lines") - 0.7, "lines")
    graphics::text(seq_along(labels), below, labels, adj = c(1, 0.8), srt = 45, xpd = NA, cex = 0.9)
  }
}

draw_estimates <- function(part, numeric, colour) {
  if (!numeric) {
    graphics::segments(part$at - 0.35, part$estimate, part$at + 0.35, lwd = 3, col = colour)
    return(invisible())
  }
  few <- sum(!is.na(part$at)) <= 5L
  graphics::lines(part$at, part$estimate, if (few) "o" else "l", lwd = 2.5, pch = 19, col = colour)
  missing <- part$estimate[is.na(part$at)]
  if (length(missing) > 0L) {
    graphics::abline(h = missing, lty = 2, col = colour)
    right <- graphics::grconvertX(0.99, "npc")
    graphics::text(right, missing, "missing", adj = c(1, -0.4), col = colour, cex = 0.9)
  }
}

# Dots for ordinary rows, and crosses for outliers. One that is off the scale sits on its edge.
draw_dots <- function(x, y, outlier, colours = ifelse(outlier, ink$outlier, ink$rows)) {
  graphics::points(x[!outlier], y[!outlier], pch = 16, cex = 0.7, col = colours[!outlier])
  edges <- range(graphics::grconvertY(c(0.01, 0.99), "npc"))
  held <- pmin(pmax(y[outlier], edges[1L]), edges[2L])
  graphics::points(x[outlier], held, pch = 4, lwd = 1.5, col = colours[outlier])
}
