# Bayesian optimisation. It works in the unit cube, where each axis runs through the values that the
# grid lists for one parameter at even steps, so that their spacing sets the scale.

# These take only the values that are listed.
whole_parameters <- c("degree", "power", "reference", "rank")

# Returns the `candidates` in the order tried, and their `scores` (see cross_validate()).
search_bayes <- function(study, grid, rounds) {
  axes <- lapply(grid, distinct)
  # A constructor's limits are linear, so a space is valid if its corners are.
  cost_paths(grid_candidates(lapply(axes, function(values) unique(range(values)))), study$spec)
  free <- sum(lengths(axes) > 1L)
  with_job_progress(rounds, function(tick) {
    score <- function(points) {
      rlang::local_options(progressr.enable = FALSE)
      cross_validate(study, point_values(points, axes))
    }
    points <- spread_points(min(rounds, 2L * free + 4L), axes)
    scores <- score(points)
    tick(amount = nrow(points))
    while (nrow(points) < rounds) {
      errors <- candidate_errors(scores, study)
      point <- next_point(points, replace(errors, is.na(errors), max(errors, na.rm = TRUE)), axes)
      if (is.null(point)) break
      points <- rbind(points, point)
      scores <- stack_scores(scores, score(point))
      tick()
    }
    tick(amount = rounds - nrow(points))
    list(candidates = point_values(points, axes), scores = scores)
  })
}

stack_scores <- function(first, second) {
  rows <- rbind(matrix(first, nrow(first)), matrix(second, nrow(second)))
  array(rows, c(nrow(rows), dim(first)[-1L]), dimnames(first))
}

# A Latin hypercube, less any points that coincide.
spread_points <- function(count, axes) {
  points <- vapply(axes, function(axis) (sample.int(count) - 0.5) / count, double(count))
  unique(snap_points(matrix(points, count), axes))
}

snap_points <- function(points, axes) {
  points <- pmin(pmax(points, 0), 1)
  for (k in which(names(axes) %in% whole_parameters | lengths(axes) == 1L)) {
    steps <- length(axes[[k]]) - 1L
    points[, k] <- pmin(floor(points[, k] * (steps + 1L)), steps) / max(steps, 1L)
  }
  points
}

# The candidates at some points: geometric between two positive values, and otherwise linear.
point_values <- function(points, axes) {
  columns <- Map(function(axis, k) {
    position <- round(1 + points[, k] * (length(axis) - 1L), 9L)
    low <- axis[floor(position)]
    high <- axis[ceiling(position)]
    share <- position - floor(position)
    ifelse(low > 0, low * (high / low)^share, low + (high - low) * share)
  }, axes, seq_along(axes))
  new_frame(columns, nrow(points))
}

# The untried point of the highest expected improvement, or NULL if there is none.
next_point <- function(points, errors, axes) {
  count <- 500L
  noise <- function(draw) matrix(draw(count * length(axes)), count)
  leaders <- points[rep_len(utils::head(order(errors), 3L), count), , drop = FALSE]
  pool <- snap_points(rbind(noise(stats::runif), leaders + 0.12 * noise(stats::rnorm)), axes)
  nearest <- Reduce(pmin, lapply(asplit(points, 1L), function(p) colSums((t(pool) - c(p))^2)))
  # Closer points than this teach little, and the search would creep along a ridge.
  untried <- sqrt(nearest) > min(0.1, 0.03 * max(1L, sum(lengths(axes) > 1L)))
  if (!any(untried)) {
    return(NULL)
  }
  pool <- pool[untried, , drop = FALSE]
  free <- apply(points, 2L, function(column) any(column != column[1L]))
  promise <- if (all(errors == errors[1L]) || nrow(points) <= sum(free) + 1L) {
    nearest[untried]
  } else {
    expected_improvement(points[, free, drop = FALSE], errors, pool[, free, drop = FALSE])
  }
  pool[which.max(promise), , drop = FALSE]
}

expected_improvement <- function(points, errors, pool) {
  # On a log scale the hopeless candidates do not drown the differences among the good ones.
  excess <- errors - min(errors)
  heights <- log(excess / stats::median(excess[excess > 0]) + 0.3)
  surrogate <- DiceKriging::km(
    design = data.frame(points), response = heights, nugget = 0.003 * stats::var(heights),
    lower = rep(0.15, ncol(points)), upper = rep(3, ncol(points)), control = list(trace = FALSE)
  )
  guess <- DiceKriging::predict.km(surrogate, data.frame(pool), "UK", checkNames = FALSE)
  gain <- min(heights) - guess$mean
  gain * stats::pnorm(gain / guess$sd) + guess$sd * stats::dnorm(gain / guess$sd)
}
