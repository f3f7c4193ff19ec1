# What a stream predicted for its rows before it learnt them. Its probabilities, intervals and
# outliers rest on that.

# Those of the window's rows, oldest first. The first row of all had nothing to be predicted from.
#' @export
held_out_values.online_svm <- function(fit) { # nolint: object_name_linter.
  state <- fit$state
  size <- length(state$window_y)
  held <- list(y = as_stream_response(fit, state$window_y), weights = rep(1, size))
  if (fit$task == "regression") {
    held$fitted <- state$window_y - state$window_miss
    held$x <- matrix(state$window_x, size, byrow = TRUE)
  } else {
    scores <- window_scores(fit)
    held$fitted <- from_scores(fit, scores, "response")
    held$probabilities <- stream_probabilities(with_stream_calibration(fit), scores)
  }
  count <- min(size, state$rows - 1)
  slots <- (state$age - count + seq_len(count) - 1) %% fit$settings$warmup + 1
  c(lapply(held, take_rows, slots), list(rows = state$rows - count + seq_len(count)))
}

# A column for each class. A model from format 1 that has learnt nothing since has only its present
# scores.
window_scores <- function(fit) {
  by_row <- function(values) matrix(values, length(fit$state$window_y), byrow = TRUE)
  if (is.null(fit$state$window_scores)) {
    native_online_predict(fit, by_row(fit$state$window_x), 1L)
  } else {
    by_row(fit$state$window_scores)
  }
}

# The fit with a `calibration`: for each class, the log odds that a lead of 1 gives it over another.
#
# With no offset, the class that wins is always the most probable. Each has its own slope, because a
# rare class wins less surely than a common one.
with_stream_calibration <- function(fit) {
  if (fit$task != "classification" || !is.null(fit$calibration)) {
    return(fit)
  }
  scores <- window_scores(fit)[, seq_along(fit$classes), drop = FALSE]
  winners <- max.col(scores, "first")
  labels <- fit$state$window_y + 1
  leads <- leads_of(scores, winners)
  # A row tests its winner against every other class if it was right, and else against its own.
  tested <- col(leads) != winners & (labels == winners | col(leads) == labels)
  fit$calibration <- vapply(seq_along(fit$classes), function(class) {
    cells <- tested & winners == class
    right <- (labels == winners)[row(leads)[cells]]
    # Each contest is given from both sides, which holds the offset at 0.
    decisions <- cbind(c(leads[cells], -leads[cells], 0, 0))
    native_fit_sigmoids(decisions, c(right, !right, 0:1), 2L, rep(1, nrow(decisions)), 1L)[1L]
  }, 0)
  fit
}

leads_of <- function(scores, winners) scores[cbind(seq_along(winners), winners)] - scores

# A column for each level. One that has not been seen has a probability of 0.
stream_probabilities <- function(fit, scores) {
  scores <- scores[, seq_len(min(ncol(scores), length(fit$classes))), drop = FALSE]
  winners <- max.col(scores, "first")
  odds <- exp(-fit$calibration[winners] * leads_of(scores, winners))
  probabilities <- matrix(0, nrow(scores), length(fit$levels), dimnames = list(NULL, fit$levels))
  probabilities[, fit$classes[seq_len(ncol(scores))]] <- odds / rowSums(odds)
  probabilities
}

batch_probabilities <- function(fit) {
  probabilities <- stream_probabilities(with_stream_calibration(fit), t(fit$batch$scores))
  probabilities[is.na(fit$batch$fitted), ] <- NA
  probabilities
}
