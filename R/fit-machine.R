# Fits a design under a spec, and returns the model that sturdy_svm() does.
fit_machine <- function(design, spec, call = NULL) {
  design <- with_task(design, spec$loss, spec$task)
  if (is.null(spec$cost)) design <- with_relative_weights(design)
  spec <- settle_spec(spec, design)
  announce_long_fit(design, spec)
  fit <- train_machines(design, spec)[[1L]]
  warn_unconverged(fit)
  fit$call <- call
  fit$training <- kept_training(design, spec)
  if (length(fit$machines) > 1L && !spec$probability) {
    fit$fitted <- fitted_classes(fit, design, spec$threads)
    fit$decision <- NULL
    return(fit)
  }
  # The solver's own sums are off by its rounding, so they stand in only where predicting is slow.
  if (length(fit$machines) > 1L || length(fit$support) * as.double(nrow(design$x)) < 4e6) {
    fit$decision <- decide(fit, design$x, spec$threads)
  }
  if (spec$probability) {
    fit <- calibrate(fit, design, spec)
    fit$probabilities <- probabilities_of(fit, fit$decision, spec$threads)
  }
  fit$fitted <- response_of(fit, fit$decision)
  fit$decision <- if (length(fit$machines) == 1L) fit$decision[, 1L]
  fit
}

# The total of the weights would otherwise act as a cost.
with_relative_weights <- function(design) {
  if (!is.null(design$weights)) design$weights <- design$weights / mean(design$weights)
  design
}

# With many classes, training leaves each row's smallest margin in `decision`. A row whose own class
# wins all its pairs needs no other vote.
fitted_classes <- function(fit, design, threads) {
  classes <- factor(design$y, fit$levels, ordered = FALSE)
  doubtful <- which(fit$decision < 0.01 + fit$tie_width)
  classes[doubtful] <- response_of(fit, decide(fit, take_rows(design$x, doubtful), threads))
  unname(classes)
}

# A model that can predict for each of spec$cost.
train_machines <- function(design, spec) {
  task <- training_task(design, spec)
  report <- if (is_learned(spec$kernel)) learning_progress(nrow(design$x))
  results <- run_training(list(task), spec$threads, report)[[1L]]
  shared <- list(design, task$spec, task$scaling, task$bias)
  Map(new_sturdy_svm, results, spec$cost %||% results[[1L]]$learned$cost, MoreArgs = shared)
}

run_training <- function(tasks, threads, report = NULL) {
  with_native_errors(native_train(tasks, threads, report))
}

# What the core trains on. All that is learnt from the rows beforehand belongs here, so that
# tune_svm() learns it inside each fold.
training_task <- function(design, spec) {
  check_fit_size(design, spec)
  learned <- is_learned(spec$kernel)
  scaling <- if (learned) {
    scaling_to_learn_on(design, spec$threads)
  } else {
    learn_scaling(design, spec$scale, spec$threads)
  }
  weights <- case_weights(design)
  # An automatic classifier weighs its probabilities instead, which costs it no accuracy.
  if (!is.null(spec$class_weights) && !isTRUE(spec$open_loss)) {
    weights <- weights * design_class_weights(design, spec$class_weights)
  }
  bias <- if (!is.null(spec$downweight)) {
    downweight_rows(spec$downweight, design, scaling, spec$threads)
  }
  if (!is.null(bias)) weights <- weights * bias$weights
  y <- if (is.factor(design$y)) as.integer(design$y) - 1 else design$y
  list(
    x = design$x, scaling = scaling, y = y, classes = nlevels(design$y), weights = weights,
    spec = spec, bias = bias, megabytes = cache_megabytes(spec$control, design$x),
    variables = if (learned) feature_variables(design$blueprint),
    candidates = if (!learned) landmark_candidates(design$x, scaling, weights, spec$rank)
  )
}

new_sturdy_svm <- function(result, cost, design, spec, scaling, bias = NULL) {
  machines <- result$machines
  position <- integer(nrow(design$x))
  for (machine in machines) position[machine$rows] <- 1L
  support <- which(position > 0L)
  position[support] <- seq_along(support)
  for (m in seq_along(machines)) machines[[m]]$rows <- position[machines[[m]]$rows]
  needs_vectors <- traits_of(spec$kernel)$form %in% c("vectors", "learned")
  fit <- structure(
    list(
      format = fit_format, task = design$task, levels = levels(design$y),
      loss = result$loss, kernel = spec$kernel, cost = cost, intercept = spec$intercept,
      rank = spec$rank, solver = spec$solver, control = spec$control,
      downweight = bias$downweight, bias = bias[c("weights", "scores", "flagged")],
      blueprint = design$blueprint, scaling = scaling,
      y_center = result$center, y_scale = result$scale, reach = result$reach,
      tie_width = if (is.factor(design$y)) tie_width(result$decision, spec$control),
      machines = machines, support = design$rows[support],
      vectors = if (needs_vectors) bare_rows(design$x, support),
      converged = all(vapply(machines, `[[`, TRUE, "converged")),
      y = design$y, weights = design$weights, rows = design$rows, row_names = design$row_names,
      size = design$size,
      na_action = design$na_action, decision = as.matrix(result$decision), trust = result$trust,
      sound = if (length(result$sound) > 0L) result$sound
    ),
    class = "sturdy_svm"
  )
  if (is_learned(spec$kernel)) with_lesson(fit, result$learned, design, spec$threads) else fit
}

# unname() is noisy on a sparse matrix.
bare_rows <- function(x, rows) {
  x <- x[rows, , drop = FALSE]
  dimnames(x) <- if (isS4(x)) list(NULL, NULL)
  x
}

warn_unconverged <- function(fit) {
  if (!fit$converged) {
    warn_sturdy("convergence", c(
      "The solver stopped at an optimality gap of {signif(largest_gap(fit), 2)}, above the
       tolerance of {fit$control$tolerance}.",
      i = "Lower {.arg cost}, scale the data, or raise the limits in {.fn svm_control}."
    ))
  }
}

largest_gap <- function(fit) max(vapply(fit$machines, `[[`, 0, "gap"))
