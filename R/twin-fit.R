# Fits a design under a spec, and returns the model that twin_svm() does.
fit_twin <- function(design, spec, call = NULL) {
  design <- with_task(design, task = spec$task)
  scaling <- learn_scaling(design, spec$scale, spec$threads)
  response <- twin_response(design, spec$scale)
  spec <- settle_twin_spec(spec, design, response$unit)
  check_twin_size(design, spec)
  tamed <- if (isTRUE(spec$scale)) tame_wild_cells(design, scaling, spec$threads) else design
  basis <- twin_basis(tamed, scaling, spec)
  weights <- (design$weights %||% rep(1, nrow(design$x))) *
    (design_class_weights(design, spec$class_weights) %||% 1)
  folds <- if (spec$select == "cv") make_folds(design, spec$folds) - 1L else integer()
  result <- native_twin_path(
    basis$x, basis$scaling, response$y, nlevels(design$y), weights, folds, spec
  )
  path <- score_path(result$table, spec$select, design, ncol(basis$x))
  chosen <- switch(spec$select,
    cv = which.min(path$cv_error),
    bic = which.min(path$bic),
    nrow(path)
  )
  fit <- c(
    list(format = fit_format, call = call, levels = levels(design$y)),
    spec[c("task", "loss", "kernel", "select", "c1", "c2", "ridge", "intercept", "solver")],
    design[c("blueprint", "y", "weights", "rows", "row_names", "na_action")],
    list(
      epsilon = spec$epsilon, control = spec$control, scaling = scaling,
      y_center = response$center, y_scale = response$scale, wild_cells = tamed$wild_cells,
      landmarks = basis$landmarks, vectors = basis$vectors, basis_center = basis$scaling$center,
      path = path, steps = result$machines, chosen = chosen, lambda = path$lambda[chosen],
      converged = path$violation[chosen] <= spec$control$tolerance
    )
  )
  class(fit) <- "twin_svm"
  warn_twin_faults(fit, spec$features)
  decisions <- twin_decide(fit, design$x, chosen, spec$threads)
  fit$fitted <- response_of(fit, decisions)
  fit["decision"] <- list(if (ncol(decisions) == 1L) decisions[, 1L])
  fit
}

check_twin_size <- function(design, spec) {
  classes <- max(nlevels(design$y), 2)
  paths <- if (spec$select == "cv") min(spec$folds, nrow(design$x)) + 1 else 1
  per_machine <- 8 * ncol(design$x) + 1000 * spec$control$path_length / paths
  check_memory(
    paths * (choose(classes, 2) * per_machine + 40 * (classes - 1) * nrow(design$x)) +
      8 * choose(classes, 2) * nrow(design$x),
    "Merge rare classes, or use fewer {.arg folds}."
  )
}

# The solver's table as a data frame, with the scores that `select` goes by.
score_path <- function(table, select, design, candidates) {
  kept <- c("lambda", "features", "objective", "violation", "iterations")
  path <- as.data.frame(table[, c(kept, if (select == "cv") c("cv_error", "cv_se")), drop = FALSE])
  path$features <- as.integer(path$features)
  if (select == "bic") {
    weights <- design$weights %||% rep(1, nrow(design$x))
    size <- sum(weights) / min(weights, 1)
    path$bic <- size * unname(table[, "deviance"]) + path$features * log(size) +
      lchoose(candidates, path$features)
    # Near interpolation the residuals no longer measure the error.
    path$bic[path$features > max(size / 2, min(path$features))] <- Inf
  }
  path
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
      i = "Lower {.arg lambda}, or set {.code intercept = \"free\"}."
    ))
  }
  if (!is.null(wanted) && step$features < wanted) {
    warn_sturdy("few_features", c(
      "{.arg features} is {wanted}, but only {step$features} entered the model.",
      i = "There may be no more that add to the fit. A {.arg ridge} above 0 lets redundant ones in."
    ))
  }
}
