#' Plot a support vector machine
#'
#' By default, draws the effects of the six most important variables. Crosses mark the rows that
#' [outliers()] lists, and one that is off the scale is drawn on its edge.
#'
#' | `which` | Shows | Needs |
#' | --- | --- | --- |
#' | `"effects"` | [partial_effects()], in regression with each row's held-out residual added | |
#' | `"fit"` | the contours or the regions of the classes over two numbers | |
#' | `"importance"` | [var_imp()] | |
#' | `"reliability"` | the observed rate against the held-out probability | probabilities |
#' | `"residuals"` | held-out residuals, or margins by row | at most two classes |
#' | `"weights"` | the share of its weight that each row kept | |
#' | `"bias"` | the bias-term scores, with crosses for flagged rows | `downweight` |
#' | `"objective"` | the objective after each step of descent | |
#'
#' With more than two variables, `"fit"` is a slice, in which the others are held at their median or
#' their commonest level. The rows do not lie in the slice, so they are not drawn. For one variable
#' or a factor, `"fit"` draws the effects.
#'
#' `"reliability"` sorts the rows into ten groups by their probability of the second class, or with
#' more classes of the likeliest one. Honest probabilities follow the diagonal, within about the
#' 95% intervals that are drawn.
#'
#' @inheritSection predict.sturdy_svm Held-out predictions
#' @param x A fit from [sturdy_svm()].
#' @param data The data that the model was fitted to, to draw all its rows. `NULL` draws the sample
#'   of up to 500 that the fit keeps.
#' @param which Names from the table. `"effects"` and `"fit"` take a page each, and the others share
#'   one. `NULL` is `"effects"`, but `"fit"` if `along` is given or a classifier has two variables,
#'   and `"weights"` for a precomputed kernel.
#' @param along The names of the variables to draw, at most two for `"fit"`. `NULL` takes the most
#'   important.
#' @param ... Graphical parameters, such as `ylim` or `main`.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' sine <- simulate_curve(200, noise_sd = 0.2)
#' sine$y <- add_outliers(sine$y, 0.05, size = c(3, 6))
#' plot(sturdy_svm(y ~ x, sine))
#'
#' flowers <- sturdy_svm(Species ~ ., iris, probability = TRUE)
#' plot(flowers)
#' plot(flowers, along = c("Petal.Length", "Petal.Width"))
#' plot(flowers, which = c("importance", "reliability"))
#' @export
plot.sturdy_svm <- function(x, data = NULL, which = NULL, along = NULL, ...) {
  x <- check_format(x)
  which <- check_panels(x, which %||% default_panel(x, data, along))
  if (!is.null(along)) along <- check_variables(along, x$blueprint)
  if ("effects" %in% which) plot_effects(drawn_rows(x, data), along, ...)
  if ("fit" %in% which) plot_slice(drawn_rows(x, data), along, ...)
  which <- setdiff(which, c("effects", "fit"))
  local_panels(length(which), top = 2.6)
  for (panel in which) {
    switch(panel,
      importance = plot(var_imp(x, along, data), ...),
      reliability = plot_reliability(x, ...),
      residuals = plot_residuals(x, ...),
      weights = plot_by_row(x, kept_weights(x), "Share of weight kept", list(ylim = 0:1), ...),
      bias = plot_by_row(x, x$bias$scores, "Bias-term score", list(), ..., aside = x$bias$flagged),
      objective = plot_objective(x, ...)
    )
  }
  invisible(x)
}

default_panel <- function(fit, data, along) {
  count <- length(used_inputs(fit$blueprint))
  if (!is.null(along)) {
    if (length(along) <= 2L) "fit" else "effects"
  } else if (count == 0L || (is.null(fit$blueprint$sample) && is.null(data))) {
    "weights"
  } else if (count == 2L && fit$task == "classification") {
    "fit"
  } else {
    "effects"
  }
}

check_panels <- function(fit, which) {
  # Why each panel cannot be drawn.
  obstacles <- list(
    effects = NULL, fit = NULL, importance = NULL,
    reliability = if (is.null(fit$calibration)) "a classifier with `probability = TRUE`",
    residuals = if (length(fit$levels) > 2L) "a regression or two classes",
    weights = NULL,
    bias = if (is.null(fit$bias)) "a fit with `downweight = bias_term()`",
    objective = NULL
  )
  for (panel in as.list(which)) {
    obstacle <- obstacles[[check_choice(panel, names(obstacles), "which")]]
    if (!is.null(obstacle)) stop_sturdy("argument", "The {.val {panel}} plot needs {obstacle}.")
  }
  which
}

plot_residuals <- function(fit, ...) {
  if (fit$task == "regression") {
    predicted <- held_out_fitted(fit)
    withr::local_par(mar = margins_for(fit$y - predicted))
    labels <- list(xlab = "Held-out prediction", ylab = "Residual")
    draw_frame(predicted, fit$y - predicted, labels, ...)
    draw_rows(fit, predicted, fit$y - predicted, is_outlier(fit))
  } else {
    plot_by_row(fit, fit$decision * (2 * as.integer(fit$y) - 3), "Margin, y f(x)", list(), ...)
  }
  graphics::abline(h = 0, lty = 3)
}

plot_by_row <- function(fit, values, label, defaults, ..., aside = is_outlier(fit)) {
  draw_frame(fit$rows, values, c(defaults, list(xlab = "Row", ylab = label)), ...)
  draw_rows(fit, fit$rows, values, aside)
}

plot_objective <- function(fit, ...) {
  total <- total_objective(fit)
  withr::local_par(mar = margins_for(total))
  draw_frame(seq_along(total), total, list(xlab = "Step", ylab = "Objective"), ...)
  graphics::lines(seq_along(total), total, "o", pch = 20, col = ink$model)
}

# The machines of several classes add up, each staying at its last value.
total_objective <- function(fit) {
  traces <- lapply(fit$machines, `[[`, "objective")
  steps <- seq_len(max(lengths(traces)))
  Reduce(`+`, lapply(traces, function(trace) trace[pmin(steps, length(trace))]))
}

# Dots for ordinary rows and crosses for those `aside`, coloured by class, with their legend.
draw_rows <- function(fit, x, y, aside, classes = fit$y) {
  if (fit$task == "regression") {
    draw_dots(x, y, aside)
    key <- list(labels = "Row", col = ink$rows, cross = ink$outlier)
  } else {
    colours <- class_colours(fit$levels)
    draw_dots(x, y, aside, colours[classes])
    key <- list(labels = fit$levels, col = colours, cross = "black")
  }
  labels <- c(key$labels, if (any(aside)) "Outlier")
  marks <- c(rep(16, length(key$labels)), 4)
  if (length(labels) > 1L) draw_legend(labels, col = c(key$col, key$cross), pch = marks)
}

plot_reliability <- function(fit, ...) {
  groups <- reliability_groups(held_out_values(fit))
  target <- if (length(fit$levels) == 2L) fit$levels[2L] else "the likeliest class"
  limits <- range(groups[c("probability", "lower", "upper")])
  labels <- list(xlab = paste("Held-out probability of", target), ylab = "Observed rate")
  draw_frame(limits, limits, labels, ...)
  graphics::abline(0, 1, lty = 2, col = "grey40")
  graphics::segments(groups$probability, groups$lower, y1 = groups$upper, col = ink$model)
  graphics::points(groups$probability, groups$rate, pch = 19, col = ink$model)
  draw_legend(
    c("Rate, 95% interval", "Ideal"), col = c(ink$model, "grey40"), lty = 1:2, pch = c(19, NA)
  )
}

# Ten groups of rows by their probability, each with its observed rate and Jeffreys' interval.
reliability_groups <- function(held) {
  count <- length(held$y)
  class <- if (nlevels(held$y) == 2L) rep(2L, count) else max.col(held$probabilities, "first")
  probability <- held$probabilities[cbind(seq_len(count), class)]
  group <- ceiling(10 * rank(probability, ties.method = "max") / count)
  sums <- rowsum(held$weights * cbind(1, probability, as.integer(held$y) == class), group)
  size <- sums[, 1L]^2 / rowsum(held$weights^2, group)[, 1L]
  rate <- sums[, 3L] / sums[, 1L]
  end <- function(tail) stats::qbeta(tail, size * rate + 0.5, size * (1 - rate) + 0.5)
  data.frame(
    probability = sums[, 2L] / sums[, 1L], rate = rate,
    lower = pmin(end(0.025), rate), upper = pmax(end(0.975), rate)
  )
}
