#' Plot a support vector machine
#'
#' Draws the fit and its diagnostics. Crosses mark the rows that [outliers()] lists.
#'
#' | `which` | Shows | Needs |
#' | --- | --- | --- |
#' | `"fit"` | the fitted curve, or the regions of the classes | one or two features, or `data` |
#' | `"residuals"` | residuals against fitted values, or margins by row | at most two classes |
#' | `"weights"` | the share of its weight that each row kept | |
#' | `"bias"` | the bias-term scores, with crosses for flagged rows | `downweight` |
#' | `"objective"` | the objective after each step of descent | |
#'
#' With more features than `along` names, `"fit"` is a slice: the others are held at their medians.
#' The objective is recorded once the scale of the response has settled, which in a robust
#' regression leaves few steps.
#'
#' @param x A fit from [sturdy_svm()].
#' @param data The predictors that the model was fitted to, all rows of them. A fit with one or two
#'   features needs none.
#' @param which Names from the table. `NULL` draws each that has something to show.
#' @param along The names of one or two features, for `"fit"`. `NULL` takes the first two, or the
#'   first alone for a regression on more than two.
#' @param ... Graphical parameters, such as `ylim` or `main`.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' sine <- simulate_curve(200, noise_sd = 0.2)
#' sine$y <- add_outliers(sine$y, 0.05, size = c(3, 6))
#' plot(sturdy_svm(y ~ x, sine))
#'
#' flowers <- sturdy_svm(Species ~ ., iris)
#' plot(flowers, iris, which = "fit", along = c("Petal.Length", "Petal.Width"))
#' @export
plot.sturdy_svm <- function(x, data = NULL, which = NULL, along = NULL, ...) {
  x <- check_format(x)
  features <- if (is.null(data)) x$features else training_features(x, data)
  if (!is.null(along)) which <- which %||% "fit"
  which <- choose_panels(x, which, has_features = !is.null(features))
  if (length(which) > 1L) {
    withr::local_par(mfrow = rev(grDevices::n2mfrow(length(which))), mar = c(4.1, 4.1, 2.1, 1.1))
  }
  for (panel in which) {
    switch(panel,
      fit = plot_slice(x, features, along, ...),
      residuals = plot_residuals(x, ...),
      weights = plot_by_row(x, kept_weights(x), "Share of weight kept", list(ylim = 0:1), ...),
      bias = plot_by_row(x, x$bias$scores, "Bias-term score", list(), ..., aside = x$bias$flagged),
      objective = plot_objective(x, ...)
    )
  }
  invisible(x)
}

choose_panels <- function(fit, which, has_features) {
  # Why each panel cannot be drawn.
  obstacles <- list(
    fit = if (!has_features) "the predictors: pass them as `data`",
    residuals = if (length(fit$machines) > 1L) "a regression or two classes",
    weights = NULL,
    bias = if (is.null(fit$bias)) "a fit with `downweight = bias_term()`",
    objective = NULL
  )
  if (is.null(which)) {
    objective <- total_objective(fit)
    dull <- c(
      if (length(fit$machines) == 1L && all(kept_weights(fit) == 1)) "weights",
      if (diff(range(objective)) <= 1e-4 * max(objective)) "objective"
    )
    return(setdiff(names(Filter(is.null, obstacles)), dull))
  }
  for (panel in as.list(which)) {
    obstacle <- obstacles[[check_choice(panel, names(obstacles), "which")]]
    if (!is.null(obstacle)) stop_sturdy("argument", "The {.val {panel}} plot needs {obstacle}.")
  }
  which
}

plot_residuals <- function(fit, ...) {
  if (fit$task == "regression") {
    labels <- list(xlab = "Fitted value", ylab = "Residual", type = "n")
    draw_plot(fit$fitted, training_residuals(fit), labels, ...)
    draw_rows(fit, fit$fitted, training_residuals(fit))
  } else {
    plot_by_row(fit, fit$decision * (2 * as.integer(fit$y) - 3), "Margin, y f(x)", list(), ...)
  }
  graphics::abline(h = 0, lty = 3)
}

plot_by_row <- function(fit, values, label, defaults, ..., aside = is_set_aside(fit)) {
  draw_plot(fit$rows, values, c(defaults, list(xlab = "Row", ylab = label, type = "n")), ...)
  draw_rows(fit, fit$rows, values, aside)
}

plot_objective <- function(fit, ...) {
  total <- total_objective(fit)
  labels <- list(type = "o", pch = 20, xlab = "Step", ylab = "Objective")
  draw_plot(seq_along(total), total, labels, ...)
}

# The machines of several classes add up, each staying at its last value.
total_objective <- function(fit) {
  traces <- lapply(fit$machines, `[[`, "objective")
  steps <- seq_len(max(lengths(traces)))
  Reduce(`+`, lapply(traces, function(trace) trace[pmin(steps, length(trace))]))
}

# Dots for the rows that the fit kept and crosses for the others, coloured by class.
draw_rows <- function(fit, x, y, aside = is_set_aside(fit)) {
  colours <- if (fit$task == "regression") {
    c("grey45", "#D55E00")[aside + 1L]
  } else {
    class_colours(fit$levels)[fit$y]
  }
  graphics::points(x[!aside], y[!aside], pch = 20, cex = 0.8, col = colours[!aside])
  graphics::points(x[aside], y[aside], pch = 4, lwd = 2, col = colours[aside])
}

class_colours <- function(levels) grDevices::hcl.colors(length(levels), "Dark 3")
