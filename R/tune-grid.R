# The search of a grid, which may first screen out its hopeless candidates on one split.

# The best of a grid lie along a ridge of about one candidate for each gamma, which this many cover.
finalists <- 10L

# Returns the `candidates` and their `scores` (see cross_validate()), with NA for those dropped.
search_grid <- function(study, grid, screen) {
  candidates <- grid_candidates(grid)
  kept <- if (screen) screen_candidates(study, candidates) else seq_len(nrow(candidates))
  scores <- cross_validate(study, candidates[kept, , drop = FALSE])
  positions <- match(seq_len(nrow(candidates)), kept)
  list(candidates = candidates, scores = scores[positions, , , drop = FALSE])
}

# The positions of the candidates that deserve all the splits.
screen_candidates <- function(study, candidates) {
  study$splits <- list(largest_split(study$splits))
  errors <- climb_costs(study, candidates)
  sort(utils::head(order(errors), finalists))
}

# Fewer rows rank the candidates too roughly: with 25 of a rare class, the best can be dropped.
can_screen <- function(count, y, splits) {
  y <- y[largest_split(splits)$test]
  enough <- length(y) >= 200L && (!is.factor(y) || length(y) - max(table(y)) >= 60L)
  enough && count > 2L * finalists && length(splits) > 1L
}

largest_split <- function(splits) splits[[which.max(lengths(lapply(splits, `[[`, "train")))]]

# Each candidate's error, or NA for one whose path had already turned for the worse at a lower cost.
# Those overfit further, and take the longest to fit.
climb_costs <- function(study, candidates) {
  paths <- lapply(cost_paths(candidates, study$spec), `[[`, "positions")
  metric <- study$scoring$metric
  # A count of errors moves in steps, and one step down is often chance.
  patience <- if (metric_sign(metric) < 0) 2L else 1L
  errors <- rep(NA_real_, nrow(candidates))
  for (step in seq_along(paths[[1L]])) {
    tried <- vapply(paths, `[`, 0L, step)
    scores <- cross_validate(study, candidates[tried, , drop = FALSE])
    errors[tried] <- metric_sign(metric) * pool_scores(metric, scores, study)
    paths <- Filter(function(path) !has_turned(errors[path[seq_len(step)]], patience), paths)
    if (length(paths) == 0L) break
  }
  errors
}

# Whether the last `patience` errors are all above the best. The flat start of a path, where the
# cost is too small to learn anything, wavers by less than the thousandth that this allows.
has_turned <- function(errors, patience) {
  best <- min(errors)
  isTRUE(all(utils::tail(errors, patience) > best + 1e-3 * abs(best)))
}
