# Cross-validation. A study is list(design, spec, splits, scoring), and a run is one path of costs
# (see cost_paths()) on one split.

# An array of candidates by scores by splits. The scores are the metrics and `converged`.
cross_validate <- function(study, candidates) {
  paths <- cost_paths(candidates, study$spec)
  # All the held-out values of a path are kept until it is scored, so many paths go in waves.
  tested <- sum(lengths(lapply(study$splits, `[[`, "test")))
  bytes <- 8 * tested * (1 + choose(nlevels(study$design$y), 2L)) * nrow(candidates) / length(paths)
  waves <- split(paths, (seq_along(paths) - 1L) %/% max(1, 5e8 %/% bytes))
  scores <- unlist(lapply(unname(waves), score_paths, study), recursive = FALSE)
  positions <- unlist(lapply(paths, `[[`, "positions"))
  stack_candidates(scores[order(positions)])
}

stack_candidates <- function(scores) {
  first <- scores[[1L]]
  stacked <- array(unlist(scores), c(dim(first), length(scores)), list(rownames(first), NULL, NULL))
  aperm(stacked, c(3L, 1L, 2L))
}

# For each cost of each path, a matrix of scores by splits.
score_paths <- function(paths, study) {
  runs <- expand.grid(path = rev(seq_along(paths)), split = seq_along(study$splits))
  costs <- lengths(lapply(paths, `[[`, "positions"))
  size <- batch_size(study, nrow(runs), mean(costs))
  batches <- unname(split(runs, (seq_len(nrow(runs)) - 1L) %/% size))
  results <- map_jobs(batches, predict_runs, study, paths, threads = study$spec$threads)
  by_path <- split(unlist(results, recursive = FALSE), runs$path)
  score_costs <- function(by_split, count) {
    lapply(seq_len(count), function(k) score_candidate(lapply(by_split, `[[`, k), study))
  }
  unlist(Map(score_costs, unname(by_path), costs), recursive = FALSE)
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

# For each run and each of its costs, the predictions for the validation rows: their `values`, which
# count the design's levels in classification, the `decisions` of all pairs, and `converged`.
predict_runs <- function(runs, study, paths, threads) {
  used <- unique(runs$split)
  folds <- lapply(study$splits[used], fold_designs, study$design)[match(runs$split, used)]
  specs <- Map(fold_spec, paths[runs$path], folds, threads)
  trainable <- vapply(folds, function(fold) nlevels(fold$train$y) != 1L, NA)
  tasks <- results <- vector("list", nrow(runs))
  tasks[trainable] <- Map(training_task, lapply(folds, `[[`, "train")[trainable], specs[trainable])
  results[trainable] <- run_training(tasks[trainable], threads)
  classes <- levels(study$design$y)
  lapply(seq_along(folds), function(r) {
    if (trainable[r]) {
      predict_path(results[[r]], tasks[[r]], folds[[r]], classes)
    } else {
      rep(list(predict_only_class(folds[[r]], classes)), length(specs[[r]]$cost))
    }
  })
}

fold_spec <- function(path, fold, threads) {
  spec <- path$spec
  spec$threads <- threads
  settle_spec(spec, fold$train)
}

predict_path <- function(results, task, fold, classes) {
  # As one model with the machines of every cost, the validation rows are scaled and packed once.
  machines <- lapply(results, `[[`, "machines")
  joint <- results[[1L]]
  joint$machines <- unlist(machines, recursive = FALSE)
  joint <- new_sturdy_svm(joint, task$spec$cost, fold$train, task$spec, task$scaling)
  decisions <- decide(joint, fold$test$x, task$spec$threads)
  pairs <- seq_along(machines[[1L]])
  lapply(seq_along(results), function(k) {
    result <- results[[k]]
    own <- decisions[, (k - 1L) * length(pairs) + pairs, drop = FALSE]
    joint[c("y_center", "y_scale")] <- result[c("center", "scale")]
    joint$tie_width <- tie_width(result$decision, task$spec$control)
    values <- response_of(joint, own)
    list(
      values = if (is.factor(values)) match(values, classes) else values,
      decisions = if (is.factor(values)) for_all_pairs(own, fold, classes),
      converged = all(vapply(result$machines, `[[`, NA, "converged"))
    )
  })
}

predict_only_class <- function(fold, classes) {
  list(
    values = rep(match(levels(fold$train$y), classes), nrow(fold$test$x)),
    decisions = for_all_pairs(NULL, fold, classes), converged = TRUE
  )
}
