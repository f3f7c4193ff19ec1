# Cross-validation. A study is list(design, spec, splits, scoring), and a run is one path of costs
# (see cost_paths()) on one split.

# An array of candidates by scores by splits. The scores are the metrics and `converged`.
cross_validate <- function(study, candidates) {
  paths <- cost_paths(candidates, study$spec)
  runs <- expand.grid(path = rev(seq_along(paths)), split = seq_along(study$splits))
  size <- batch_size(study, nrow(runs), nrow(candidates) / length(paths))
  batches <- unname(split(runs, (seq_len(nrow(runs)) - 1L) %/% size))
  results <- map_jobs(batches, score_runs, study, paths, threads = study$spec$threads)
  results <- unlist(results, recursive = FALSE)
  columns <- colnames(results[[1L]])
  scores <- array(
    NA_real_, c(nrow(candidates), length(columns), length(study$splits)), list(NULL, columns, NULL)
  )
  for (r in seq_along(results)) {
    scores[paths[[runs$path[r]]]$positions, , runs$split[r]] <- results[[r]]
  }
  scores
}

# The runs of a batch train side by side, a thread each. Large runs instead take all the threads in
# turn, which bounds the memory.
batch_size <- function(study, runs, costs) {
  rows <- as.double(nrow(study$design$x))
  machines_per_row <- max(1, nlevels(study$design$y) - 1)
  bytes <- rows * (4 * rows + 20 * ncol(study$design$x) + 60 * costs * machines_per_row)
  affordable <- 1e9 %/% bytes
  workers <- min(planned_workers(), runs)
  threads <- max(1, study$spec$threads %/% workers)
  if (affordable < threads) 1 else min(affordable, 10 * threads, max(1, runs %/% workers))
}

# For each run, a matrix of costs by scores.
score_runs <- function(runs, study, paths, threads) {
  used <- unique(runs$split)
  folds <- lapply(study$splits[used], fold_designs, study$design)[match(runs$split, used)]
  specs <- Map(fold_spec, paths[runs$path], folds, threads)
  trainable <- vapply(folds, function(fold) nlevels(fold$train$y) != 1L, NA)
  tasks <- results <- vector("list", nrow(runs))
  tasks[trainable] <- Map(training_task, lapply(folds, `[[`, "train")[trainable], specs[trainable])
  results[trainable] <- run_training(tasks[trainable], threads)
  lapply(seq_along(folds), function(r) {
    predictions <- if (trainable[r]) {
      predict_path(results[[r]], tasks[[r]], folds[[r]])
    } else {
      predict_only_class(folds[[r]], length(specs[[r]]$cost))
    }
    scores <- score_predictions(predictions, folds[[r]]$test, study$scoring)
    cbind(scores, converged = predictions$converged)
  })
}

fold_spec <- function(path, fold, threads) {
  spec <- path$spec
  spec$threads <- threads
  settle_spec(spec, fold$train)
}

# Predictions have a column of `values` for each cost, and for classes also their `levels` and a
# matrix of `decisions` for each cost.
predict_path <- function(results, task, fold) {
  # As one model with the machines of every cost, the validation rows are scaled and packed once.
  machines <- lapply(results, `[[`, "machines")
  joint <- results[[1L]]
  joint$machines <- unlist(machines, recursive = FALSE)
  joint <- new_sturdy_svm(joint, task$spec$cost, fold$train, task$spec, task$scaling)
  decisions <- decide(joint, fold$test$x, task$spec$threads)
  pairs <- seq_along(machines[[1L]])
  decisions <- lapply(seq_along(results) - 1L, function(before) {
    decisions[, before * length(pairs) + pairs, drop = FALSE]
  })
  respond <- function(result, decisions) {
    joint[c("y_center", "y_scale")] <- result[c("center", "scale")]
    joint$tie_width <- tie_width(result$decision, task$spec$control)
    as.double(response_of(joint, decisions))
  }
  list(
    values = do.call(cbind, Map(respond, results, decisions)), decisions = decisions,
    levels = joint$levels,
    converged = vapply(machines, function(set) all(vapply(set, `[[`, NA, "converged")), NA)
  )
}

predict_only_class <- function(fold, costs) {
  values <- matrix(1, nrow(fold$test$x), costs)
  list(values = values, levels = levels(fold$train$y), converged = TRUE)
}
