# The "fit" panel of plot(): the fitted function along one or two features.

# What a fit keeps of its predictors: all of them if they can be drawn, and otherwise none.
drawable_features <- function(design) {
  if (ncol(design$x) <= 2L && !design$blueprint$precomputed) unname(as.matrix(design$x))
}

# The coded predictors of the rows that the fit used, from the user's `data`.
training_features <- function(fit, data) {
  if (is_precomputed(fit$kernel)) {
    stop_sturdy("argument", "A precomputed kernel has no features to draw: leave {.arg data} out.")
  }
  new <- design_newdata(fit$blueprint, data)
  positions <- match(fit$rows, which(new$usable))
  if (anyNA(positions)) {
    stop_sturdy("argument", c(
      "{.arg data} lacks row {fit$rows[is.na(positions)][1L]}, which the fit used.",
      i = "Pass all the rows that were given to {.fn sturdy_svm}."
    ))
  }
  new$x[positions, , drop = FALSE]
}

plot_slice <- function(fit, features, along, ...) {
  names <- fit$blueprint$features
  count <- if (fit$task == "regression" && length(names) > 2L) 1L else 2L
  along <- along %||% utils::head(names, count)
  if (!is.character(along) || !length(along) %in% 1:2 || anyDuplicated(along)) {
    stop_argument("along", "the names of one or two features", along)
  }
  columns <- match(vapply(along, check_choice, "", names, "along"), names)
  shown <- as.matrix(features[, columns, drop = FALSE])
  draw <- if (length(columns) == 1L) draw_curve else draw_regions
  draw(fit, shown, along, slice_function(fit, features, columns), ...)
}

# A function that gives the decision values at a matrix of values for `columns`.
slice_function <- function(fit, features, columns) {
  medians <- vapply(seq_len(ncol(features)), function(k) stats::median(features[, k]), 0)
  function(values) {
    check_memory(8 * nrow(values) * length(medians), "Give {.arg along} one feature, not two.")
    grid <- matrix(medians, nrow(values), length(medians), byrow = TRUE)
    grid[, columns] <- values
    decide(fit, grid, resolve_threads(NULL))
  }
}

draw_curve <- function(fit, shown, along, decisions_at, ...) {
  # Classes are drawn at heights 1, 2, and so on.
  observed <- as.numeric(fit$y)
  labels <- list(xlab = along, ylab = fit$blueprint$response, type = "n")
  draw_plot(shown[, 1L], observed, c(labels, if (is.factor(fit$y)) list(yaxt = "n")), ...)
  if (is.factor(fit$y)) graphics::axis(2L, seq_along(fit$levels), fit$levels)
  draw_rows(fit, shown[, 1L], observed)
  grid <- axis_grid(1L, 500L)
  fitted <- as.numeric(response_of(fit, decisions_at(cbind(grid))))
  graphics::lines(grid, fitted, lwd = 2, col = "#0072B2")
}

draw_regions <- function(fit, shown, along, decisions_at, ...) {
  draw_plot(shown[, 1L], shown[, 2L], list(xlab = along[1L], ylab = along[2L], type = "n"), ...)
  across <- axis_grid(1L, 150L)
  up <- axis_grid(2L, 150L)
  fitted <- response_of(fit, decisions_at(as.matrix(expand.grid(across, up))))
  heights <- matrix(as.numeric(fitted), length(across))
  if (is.factor(fitted)) {
    colours <- class_colours(fit$levels)
    tints <- grDevices::rgb(t(grDevices::col2rgb(colours)) / 255 * 0.2 + 0.8)
    graphics::image(across, up, heights, breaks = 0:length(tints) + 0.5, col = tints, add = TRUE)
    draw_rows(fit, shown[, 1L], shown[, 2L])
    graphics::legend("topleft", fit$levels, col = colours, pch = 20, bg = "white", cex = 0.8)
    graphics::box()
  } else {
    draw_rows(fit, shown[, 1L], shown[, 2L])
    if (diff(range(heights)) > 0) graphics::contour(across, up, heights, add = TRUE)
  }
}

# Rising, evenly spaced values across the current plot's horizontal (1) or vertical (2) axis.
axis_grid <- function(axis, count) {
  convert <- list(graphics::grconvertX, graphics::grconvertY)[[axis]]
  sort(convert(seq(0, 1, length.out = count), "npc"))
}
