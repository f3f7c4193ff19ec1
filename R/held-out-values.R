# What a fit predicts for rows that it has not learnt from, on which its intervals, its outliers and
# its summary rest. A list of
#   rows            positions among the rows that the fit used
#   y, weights      their responses and weights
#   fitted          their predictions: numbers in the response's units, or classes
#   probabilities   for classes, a matrix with a column for each, or NULL
#   x               the coded predictors of these rows, or NULL
#   in_sample       TRUE if the fit has no such predictions, and these are its fitted values
held_out_values <- function(fit) UseMethod("held_out_values")

#' @export
held_out_values.sturdy_svm <- function(fit) {
  check_kept_training(fit)
  held_out <- fit$held_out %||% if (!is.null(fit$training$x)) {
    remembered(fit[c("machines", "y", "weights", "scaling")], cross_validate_kept(fit))
  }
  if (length(held_out$rows) == 0L) {
    return(c(
      observed_rows(fit, seq_along(fit$y)),
      list(
        fitted = unname(fit$fitted), probabilities = fit$probabilities,
        in_sample = !isTRUE(fit$training$ample)
      )
    ))
  }
  held <- observed_rows(fit, held_out$rows)
  held$fitted <- response_of(fit, held_out$decision)
  if (fit$task == "classification") {
    if (is.null(fit$calibration)) {
      fit$calibration <- fit_sigmoids(held_out$decision, held_out$rows, fit, 1L)
    }
    held$probabilities <- probabilities_of(fit, held_out$decision)
  }
  x <- fit$training$x
  held$x <- if (length(held$rows) == length(fit$y) || is.null(x)) x else take_rows(x, held$rows)
  if (fit$blueprint$precomputed) held$x <- NULL
  held
}

observed_rows <- function(fit, rows) {
  list(rows = rows, y = fit$y[rows], weights = case_weights(fit)[rows])
}

# Predictors of up to 8 MB are always kept.
small_training_cells <- 1e6
# With this many rows for each coefficient, fitted values flatter the error by 1% at most.
ample_rows_per_coefficient <- 100
# A kernel matrix is as large as the square of its rows.
max_kept_kernel_rows <- 2000L

# What a fit keeps so that it can be cross-validated when that is first needed, which spares every
# other fit the time. `x` is the design's own matrix and no copy. A large one is kept only if the
# fitted values cannot stand in (`ample`), which is when the model is itself about as large.
kept_training <- function(design, spec) {
  rows <- nrow(design$x)
  coefficients <- spec$rank %||% if (is_linear(spec$kernel)) ncol(design$x) else rows
  ample <- stored_cells(design$x) > small_training_cells &&
    rows >= ample_rows_per_coefficient * coefficients
  if (ample || (design$blueprint$precomputed && rows > max_kept_kernel_rows)) {
    return(list(ample = ample))
  }
  list(x = design$x, spec = spec[names(spec) != "threads"])
}

# The folds follow a seed of their own, so that a fit has one answer and the user's stream stays.
cross_validate_kept <- function(fit) {
  design <- c(fit[c("y", "weights", "rows", "size", "blueprint", "task")], list(x = fit$training$x))
  spec <- c(fit$training$spec, list(threads = resolve_threads(NULL)))
  announce_long_fit(design, spec, fits = 5)
  with_own_seed(cross_validated_decisions(design, spec, fit))
}

with_own_seed <- function(code) {
  withr::with_seed(1L, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion", .rng_sample_kind = "Rejection"
  )
}

recent_results <- new.env(parent = emptyenv())

# `value`, which is evaluated only if it is not among the last few that were asked for under an
# identical `key`. A fit is a plain list, so it cannot hold on to what is worked out later.
remembered <- function(key, value, capacity = 8L) {
  key <- rlang::hash(key)
  value <- recent_results$values[[key]] %||% value
  others <- recent_results$values[names(recent_results$values) != key]
  recent_results$values <- utils::head(c(stats::setNames(list(value), key), others), capacity)
  value
}
