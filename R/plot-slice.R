# The panels of plot() that show the fitted function: "effects" and "fit".

# effect_rows(), and as `observed` the `table`, `residuals`, `y` and `outliers` of the rows to draw.
# These are all the rows that the fit used if the user gives their `data`, and otherwise its sample.
drawn_rows <- function(fit, data) {
  rows <- effect_rows(fit, data)
  used <- rows$rows
  table <- rows$table
  if (!is.null(data)) {
    lacking <- setdiff(fit$rows, which(design_newdata(fit$blueprint, data)$usable))
    if (length(lacking) > 0L) {
      stop_sturdy("argument", c(
        "{.arg data} lacks row {lacking[1L]}, which the fit used.",
        i = "Pass all the rows that were given to {.fn sturdy_svm}."
      ))
    }
    used <- seq_along(fit$rows)
    table <- input_table(fit$blueprint, data, fit$rows)
  }
  # One variable's rows are drawn where they are. Among more, a close fit would hide the noise.
  alone <- length(used_inputs(fit$blueprint)) == 1L
  predicted <- if (alone || fit$task != "regression") fit$fitted else held_out_fitted(fit)
  rows$observed <- list(
    table = table, residuals = residuals_of(fit$y, predicted)[used], y = fit$y[used],
    outliers = if (fit$task == "regression" || ncol(table) == 2L) is_outlier(fit)[used]
  )
  rows
}

held_out_fitted <- function(fit) with_remaining_rows(held_out_values(fit), fit)$fitted

plot_effects <- function(rows, variables, ...) {
  alone <- length(used_inputs(rows$fit$blueprint)) == 1L
  effects <- effects_of(rows, variables, if (alone) 200L else 25L, resolve_threads(NULL))
  draw_effects(effects, if (rows$fit$task == "regression") rows$observed, ...)
}

plot_slice <- function(rows, along, ...) {
  along <- along %||% leading_variables(rows, 2L, resolve_threads(NULL))
  if (length(along) > 2L) stop_argument("along", "one or two variables, for \"fit\"", along)
  columns <- lapply(along, input_column, table = rows$table)
  discrete <- vapply(along, is_made_categorical, NA, blueprint = rows$fit$blueprint)
  if (length(along) == 1L || any(discrete) || !all(vapply(columns, is_measurement, NA))) {
    return(plot_effects(rows, along, ...))
  }
  fit <- rows$fit
  withr::local_par(mar = margins_for(columns[[2L]]))
  draw_frame(columns[[1L]], columns[[2L]], list(xlab = along[1L], ylab = along[2L]), ...)
  grid <- stats::setNames(lapply(1:2, axis_grid, 150L), along)
  fitted <- predict(fit, typical_rows(rows$table, expand.grid(grid)))
  heights <- matrix(as.numeric(fitted), length(grid[[1L]]))
  if (is.factor(fitted)) {
    colours <- class_colours(fit$levels)
    tints <- grDevices::rgb(t(grDevices::col2rgb(colours)) / 255 * 0.2 + 0.8)
    graphics::image(grid[[1L]], grid[[2L]], heights,
      breaks = 0:length(tints) + 0.5, col = tints, add = TRUE
    )
  } else if (diff(range(heights)) > 0) {
    levels <- pretty(heights, 10L)
    graphics::contour(grid[[1L]], grid[[2L]], heights,
      levels = levels, labels = plain_numbers(levels), col = ink$model, labcex = 0.7, vfont = NULL,
      add = TRUE
    )
  }
  # Rows that differ in other variables do not lie in the slice, and would seem badly fitted.
  if (length(used_inputs(fit$blueprint)) == 2L) {
    seen <- rows$observed
    places <- lapply(along, input_column, table = seen$table)
    draw_rows(fit, places[[1L]], places[[2L]], seen$outliers, seen$y)
  } else if (is.factor(fitted)) {
    draw_legend(fit$levels, fill = tints)
  }
}

is_measurement <- function(column) is.numeric(column) && is.null(dim(column))

# A row for each of `grid`, with the other variables at their median or their commonest level.
typical_rows <- function(table, grid) {
  check_memory(8 * nrow(grid) * ncol(table), "Give {.arg along} one variable, not two.")
  typical <- lapply(table_columns(table), function(column) {
    if (is_measurement(column)) {
      stats::quantile(column, 0.5, na.rm = TRUE, names = FALSE, type = 1L)
    } else {
      counts <- tabulate(match(column, column)[!is.na(column)], NROW(column))
      take_rows(column, which.max(counts))
    }
  })
  altered_rows(new_frame(typical, 1L), rep(1L, nrow(grid)), as.list(grid))
}

# Rising, evenly spaced values across the current plot's horizontal (1) or vertical (2) axis.
axis_grid <- function(axis, count) {
  convert <- list(graphics::grconvertX, graphics::grconvertY)[[axis]]
  sort(convert(seq(0, 1, length.out = count), "npc"))
}
