# Fits a design under a spec, and returns the model that twin_svm() does.
fit_twin <- function(design, spec, call = NULL) {
  design <- with_task(design, task = spec$task)
  if (spec$select != "given") design <- with_relative_weights(design)
  scaling <- learn_scaling(design, spec$scale, spec$threads)
  spec <- settle_twin_spec(spec, design)
  check_twin_size(design, spec)
  tamed <- if (isTRUE(spec$scale)) tame_wild_cells(design, scaling, spec$threads) else design
  basis <- twin_basis(tamed, scaling, spec)
  response <- twin_response(tamed, basis, scaling, spec)
  if (spec$task == "regression") spec[c("loss", "epsilon")] <- response[c("loss", "epsilon")]
  walked <- walk_path(design, basis, response, spec)
  fit <- c(
    list(format = fit_format, call = call, levels = levels(design$y)),
    spec[c("task", "loss", "kernel", "select", "c1", "c2", "ridge", "intercept", "solver")],
    design[c("blueprint", "y", "weights", "rows", "row_names", "size", "na_action")],
    list(
      epsilon = spec$epsilon, control = spec$control, scaling = scaling,
      y_center = response$center, y_scale = response$scale, sound = response$sound,
      wild_cells = tamed$wild_cells,
      landmarks = basis$landmarks, vectors = basis$vectors, basis_center = basis$scaling$center,
      lambda = walked$path$lambda[walked$chosen],
      converged = walked$path$violation[walked$chosen] <= spec$control$tolerance
    ),
    walked
  )
  class(fit) <- "twin_svm"
  if (fit$task == "classification") fit <- with_twin_classes(fit, design, spec)
  # The width of an interval can follow a predictor that the model does not use.
  small <- stored_cells(design$x) <= small_training_cells && !is_precomputed(spec$kernel)
  if (fit$task == "regression" && small) fit$training <- list(x = design$x)
  warn_twin_faults(fit, spec$features)
  decisions <- twin_decide(fit, design$x, fit$chosen, spec$threads)
  fit$fitted <- twin_response_of(fit, decisions)
  fit$probabilities <- if (!is.null(fit$calibration)) probabilities_of(fit, decisions)
  fit["decision"] <- list(if (ncol(decisions) == 1L) decisions[, 1L])
  fit
}

# The `path` as a data frame, the machines at each of its `steps`, the step that is `chosen`, and
# its `held_out` values.
walk_path <- function(design, basis, response, spec) {
  weights <- case_weights(design) * (design_class_weights(design, spec$class_weights) %||% 1)
  spec$rows_per_weight <- independent_rows(design, weights, spec) / sum(weights)
  folds <- if (is_cross_validated(spec)) make_folds(design, spec$folds) - 1L else integer()
  result <- native_twin_path(
    basis$x, basis$scaling, response, nlevels(design$y), weights * (response$sound %||% 1), folds,
    spec
  )
  scores <- if (is_cross_validated(spec)) c("cv_error", "cv_se") else intersect(spec$select, "bic")
  kept <- c("lambda", "features", "objective", "violation", "iterations", scores)
  path <- as.data.frame(result$table[, kept, drop = FALSE])
  path$features <- as.integer(path$features)
  list(
    path = path, steps = result$machines, chosen = result$chosen,
    held_out = list(rows = seq_along(weights), decision = result$held_out)
  )
}

# At a given lambda a weight of 2 is a repeated row. Otherwise weights are relative, and copies of a
# row are no further evidence.
independent_rows <- function(design, weights, spec) {
  if (spec$select == "given") {
    max(sum(weights), length(weights))
  } else {
    sum(original_rows(design) == seq_along(weights))
  }
}

check_twin_size <- function(design, spec) {
  classes <- max(nlevels(design$y), 2)
  paths <- if (is_cross_validated(spec)) min(spec$folds, nrow(design$x)) + 1 else 1
  per_machine <- 8 * ncol(design$x) + (200 + 1000 / paths) * spec$control$path_length
  check_memory(
    paths * (choose(classes, 2) * per_machine + 40 * (classes - 1) * nrow(design$x)) +
      24 * choose(classes, 2) * nrow(design$x),
    "Merge rare classes, or use fewer {.arg folds}."
  )
}

warn_twin_faults <- function(fit, wanted) {
  step <- fit$path[fit$chosen, ]
  if (!fit$converged) {
    warn_sturdy("convergence", c(
      "The solver stopped at a violation of {signif(step$violation, 2)}, above the tolerance of
       {fit$control$tolerance}.",
      i = "Scale the data, or raise {.arg max_iterations} in {.fn twin_control}."
    ))
  }
  if (fit$steps[[fit$chosen]][[1L]]$degenerate) {
    warn_sturdy("degenerate", c(
      "The planes do not depend on the response, so the model predicts its median.",
      i = "Lower {.arg lambda}, set {.code intercept = \"free\"}, or use a bounded {.arg loss}."
    ))
  }
  if (!is.null(wanted) && step$features < wanted) {
    warn_sturdy("few_features", c(
      "{.arg features} is {wanted}, but only {step$features} entered the model.",
      i = "There may be no more that add to the fit. A {.arg ridge} above 0 lets redundant ones in."
    ))
  }
}
