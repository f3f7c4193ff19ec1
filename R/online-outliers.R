#' The doubtful rows of a stream's last batch
#'
#' Each row of the last batch is judged, as [outliers()] describes, by the prediction that it was
#' given before it was learnt. A small batch is judged beside the newest rows before it. In a large
#' one, a row of the warm-up is judged by the present model if that explains it better. The first
#' rows after an abrupt change were real surprises, and may be listed too.
#'
#' @param object A model from [online_svm()] or [learn()][learn.online_svm].
#' @inheritParams outliers
#' @return A data frame as from [outliers()], without `weight`. Its `row` is a position in the last
#'   batch.
#' @examples
#' fit <- online_svm(depth ~ lat + long, quakes[1:900, ])
#' later <- quakes[901:1000, ]
#' later$depth[7] <- 9999
#' outliers(learn(fit, later))
#' @export
outliers.online_svm <- function(object, ..., all = FALSE) { # nolint: object_name_linter.
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  batch <- object$batch
  held <- if (length(batch$y) >= length(object$state$window_y)) {
    batch_held_out(object)
  } else {
    held_out_values(object)
  }
  places <- held$rows - (object$state$rows - length(batch$y))
  places[places < 1] <- NA
  held$rows <- seq_along(places)
  found <- rank_outliers(structure(list(held = held), class = "held_rows"), all)
  found$row <- places[found$row]
  found <- found[!is.na(found$row), , drop = FALSE]
  columns <- replace(as.list(found), "row", list(batch_rows(object)[found$row]))
  outlier_frame(columns, seq_len(nrow(found)), batch$row_names[found$row])
}

# Rows that stand in for a fit, where all that is asked of it is its held-out values.
#' @export
held_out_values.held_rows <- function(fit) fit$held # nolint: object_name_linter.

# The scores that the model now gives to the batch's rows from the warm-up. When they came it knew
# too little for a miss to tell against them.
early_hindsight <- function(fit, x, threads) {
  count <- min(nrow(x), fit$settings$warmup - (fit$state$rows - nrow(x)))
  if (count > 0 && nrow(x) >= length(fit$state$window_y)) {
    native_online_predict(fit, as_dense(take_rows(x, seq_len(count))), threads)
  }
}

# As held_out_values(), for the last batch.
batch_held_out <- function(fit) {
  batch <- fit$batch
  size <- length(batch$y)
  held <- list(
    rows = fit$state$rows - size + seq_len(size), y = batch$y, weights = rep(1, size),
    fitted = batch$fitted
  )
  if (length(batch$scores) > 0L) held$probabilities <- batch_probabilities(fit)
  if (!is.null(batch$hindsight)) held <- with_hindsight(held, batch$hindsight, fit)
  lapply(held, take_rows, which(!is.na(held$fitted)))
}

with_hindsight <- function(held, scores, fit) {
  early <- seq_len(nrow(scores))
  if (fit$task == "regression") {
    fitted <- scores[, 1L]
    gain <- abs(held$y - held$fitted)[early] - abs(held$y[early] - fitted)
  } else {
    fitted <- from_scores(fit, scores, "response")
    probabilities <- stream_probabilities(with_stream_calibration(fit), scores)
    own <- cbind(early, as.integer(held$y[early]))
    gain <- probabilities[own] - held$probabilities[own]
  }
  better <- which(is.na(gain) | gain > 0)
  held$fitted[better] <- fitted[better]
  if (fit$task != "regression") held$probabilities[better, ] <- probabilities[better, ]
  held
}
