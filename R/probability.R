# Class probabilities: a sigmoid for each pair of classes, on cross-validated decision values.

# The fit with `held_out` values, and with a `calibration`: a column of slope, offset and floor for
# each of its machines.
calibrate <- function(fit, design, spec) {
  fit$held_out <- fit$held_out %||% cross_validated_decisions(design, spec, fit)
  fit$calibration <- fit_sigmoids(fit$held_out$decision, fit$held_out$rows, design, spec$threads)
  fit$class_weights <- level_weights(design, spec$class_weights)
  fit
}

# `decisions` has a row for each of the design's `rows`.
fit_sigmoids <- function(decisions, rows, design, threads) {
  sigmoids <- native_fit_sigmoids(
    decisions, as.integer(design$y)[rows] - 1L, nlevels(design$y), case_weights(design)[rows],
    threads
  )
  dimnames(sigmoids) <- list(c("slope", "offset", "floor"), colnames(class_pairs(levels(design$y))))
  sigmoids
}

# A weight for each class, or NULL.
level_weights <- function(design, class_weights) {
  design_class_weights(design, class_weights)[match(levels(design$y), design$y)]
}

probabilities_of <- function(fit, decisions, threads = 1L) {
  probabilities <- native_couple(decisions, fit$calibration, length(fit$levels), threads)
  colnames(probabilities) <- fit$levels
  probabilities
}

# The class whose probability times its class weight is largest, which has the least expected cost.
# Probabilities that differ only by rounding are a tie, which goes to the earlier level.
most_probable <- function(probabilities, class_weights = NULL) {
  scores <- probabilities * rep(class_weights %||% 1, each = nrow(probabilities))
  winners <- max.col(signif(scores, 10L), "first")
  structure(winners, levels = colnames(probabilities), class = "factor")
}

check_probability_task <- function(task) {
  if (task != "classification") {
    stop_sturdy("argument", c(
      "Probabilities are for classification, and this is a regression.",
      i = "For a prediction interval, pass {.code interval = \"prediction\"} to {.fn predict}."
    ))
  }
}

check_calibrated <- function(fit) {
  check_probability_task(fit$task)
  if (is.null(fit$calibration)) {
    stop_sturdy("argument", c(
      "{.code type = \"prob\"} needs a calibrated fit.",
      i = "Fit again with {.code probability = TRUE}."
    ))
  }
}
