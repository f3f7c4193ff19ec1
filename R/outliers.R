#' The rows whose response is in doubt
#'
#' `outliers()` sets each row's response against what the model predicts without that row. Look at
#' the rows that it lists: they may be errors, or a real pattern that the model has missed.
#'
#' In regression, each held-out residual is measured against the noise at its prediction. A row is
#' listed if it lies beyond a gap in those residuals, and not merely far out in a tail that thins
#' out steadily. So is a row that the loss left under 1% of its weight.
#'
#' In classification, rows are ranked by the held-out probability of their recorded label. A wrong
#' label cannot be told from a real surprise, so the list is cautious. It holds the rows whose
#' predictors are 20 times likelier in another class than in their own. Four times is enough for a
#' row that lost half its weight in the fit, or that lies across a gap between well separated
#' classes. These ratios do not depend on how rare a class is. Where classes overlap, most wrong
#' labels go unlisted: to audit them, work down `outliers(fit, all = TRUE)`.
#'
#' Rows that [bias_term()] found isolated are listed too.
#'
#' @inheritSection predict.sturdy_svm Held-out predictions
#' @param object A fitted model.
#' @param threshold `NULL`, or a number from 0 to 1 to list instead the rows that kept a smaller
#'   share of their weight in the fit. A convex loss, such as [loss_hinge()], lowers no weights.
#' @param all `TRUE` to list every row.
#' @param ... Must be empty.
#' @return A data frame with the most suspect row first, and the columns
#'   \describe{
#'     \item{`row`}{Its position in the data, counting rows that were left out.}
#'     \item{`observed`, `fitted`}{Its response, and the held-out prediction.}
#'     \item{`residual`, `deviation`}{In regression, `observed - fitted`, and that in standard
#'       deviations of the noise at `fitted`.}
#'     \item{`probability`}{In classification, the held-out probability of the recorded label.}
#'     \item{`weight`}{The share of its weight that it kept in the fit. With more than two classes,
#'       the lowest against any other class.}
#'     \item{`reason`}{`"loss"` for a response in doubt, `"isolated"` for a row that `downweight`
#'       flagged, and `NA` for a row that only `all` or `threshold` lists.}
#'     \item{`bias_score`}{With `downweight`, its score from [bias_scores()].}
#'   }
#'   Its row names are those of the data, if the data had any.
#' @seealso [plot.sturdy_svm()], which marks these rows.
#' @examples
#' dirty <- cars
#' dirty$dist[c(5, 20)] <- 900
#' outliers(sturdy_svm(dist ~ speed, dirty))
#'
#' head(outliers(sturdy_svm(Species ~ ., iris), all = TRUE))
#' @export
outliers <- function(object, ...) UseMethod("outliers")

#' @rdname outliers
#' @export
outliers.sturdy_svm <- function(object, threshold = NULL, ..., all = FALSE) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  rank_outliers(object, all, check_number(threshold, 0, 1, null = TRUE))
}

# outliers() for any fit that has held_out_values().
rank_outliers <- function(fit, all = FALSE, threshold = NULL) {
  check_flag(all)
  judged <- judged_rows(fit)
  rows <- judged$rows
  weights <- kept_weights(fit)[rows]
  listed <- if (is.null(threshold)) !is.na(judged$reason) else weights < threshold
  found <- judged$ranking[all | listed[judged$ranking]]
  columns <- c(
    list(row = fit$rows[rows] %||% rows), judged$columns,
    list(weight = weights, reason = judged$reason, bias_score = fit$bias$scores[rows])
  )
  outlier_frame(columns, found, fit$row_names[rows])
}

# The rows `found` of the `columns` that are not NULL.
outlier_frame <- function(columns, found, row_names) {
  columns <- lapply(Filter(Negate(is.null), columns), function(column) unname(column[found]))
  names <- row_names[found]
  data.frame(columns, row.names = if (length(names) > 0L) make.unique(names))
}

# The share of its weight that each row kept, after the loss and `downweight`. NULL if not known.
kept_weights <- function(fit) if (!is.null(fit$trust)) fit$trust * (fit$bias$weights %||% 1)

# For each row that the fit used, whether outliers() lists it.
is_outlier <- function(fit) {
  judged <- judged_rows(fit)
  seq_along(fit$y) %in% judged$rows[!is.na(judged$reason)]
}

# The positions of the `rows` judged, their `columns` for outliers(), the `reason` to list each, and
# their `ranking`.
judged_rows <- function(fit) {
  held <- with_remaining_rows(held_out_values(fit), fit)
  judged <- if (is.factor(held$y)) judge_labels(held, fit) else judge_numbers(held, fit)
  reason <- ifelse(judged$doubted, "loss", NA_character_)
  reason[fit$bias$flagged[held$rows]] <- "isolated"
  list(
    rows = held$rows, columns = c(list(observed = held$y, fitted = held$fitted), judged$columns),
    reason = reason, ranking = judged$ranking
  )
}

# A row that was never held out is judged by its fitted value.
with_remaining_rows <- function(held, fit) {
  rest <- setdiff(seq_along(fit$fitted), held$rows)
  if (length(rest) == 0L) {
    return(held)
  }
  whole <- observed_rows(fit, seq_along(fit$y))
  whole$fitted <- replace(unname(fit$fitted), held$rows, held$fitted)
  if (!is.null(held$probabilities)) {
    whole$probabilities <- fit$probabilities %||% label_shares(whole)
    whole$probabilities[held$rows, ] <- held$probabilities
  }
  whole$x <- if (!is.null(held$x)) fit$training$x
  whole
}

# The noise model's `trust` in each response, and the `sd` of its noise.
judge_responses <- function(held, fit) {
  noise <- native_judge_residuals(held$y, held$fitted, held$weights, held$x, fit$scaling)
  # A fit that judged its rows as it learnt has the last word.
  list(trust = fit[["sound"]][held$rows] %||% noise$trust, sd = noise$sd)
}

judge_numbers <- function(held, fit) {
  noise <- judge_responses(held, fit)
  residual <- held$y - held$fitted
  deviation <- residual / noise$sd
  # The user should see every row that the fit all but ignored, whatever else is thought of it.
  doubted <- noise$trust < 0.5 | (fit$trust[held$rows] %||% 1) < 0.01
  list(
    columns = list(residual = residual, deviation = deviation), doubted = doubted,
    ranking = order(!doubted, -abs(deviation))
  )
}

# By Markov's inequality, a ratio of 1 / k lists at most the share 1 / k of any class. On clean real
# tables 1 / 20 lists 0.4% of the rows, and 1 / 10 would list over 1%.
decisive_label_ratio <- 1 / 20
supporting_label_ratio <- 1 / 4

judge_labels <- function(held, fit) {
  probabilities <- held$probabilities %||% label_shares(held)
  own <- cbind(seq_along(held$y), match(as.character(held$y), colnames(probabilities)))
  # Dividing by the classes' shares leaves the likelihood of the predictors in each.
  shares <- colSums(held$weights * probabilities)
  likelihoods <- probabilities / rep(pmax(shares, .Machine$double.xmin), each = nrow(own))
  likeliest <- likelihoods[cbind(own[, 1L], max.col(likelihoods, "first"))]
  ratio <- likelihoods[own] / likeliest
  apart <- (fit$trust[held$rows] %||% 1) < 0.5
  if (!is.null(held$probabilities)) apart <- apart | is_beyond_gap(probabilities[own], held)
  list(
    columns = list(probability = probabilities[own]),
    doubted = probabilities[own] < 0.5 &
      ratio < ifelse(apart, supporting_label_ratio, decisive_label_ratio),
    ranking = order(probabilities[own])
  )
}

# Wrong labels flatten the probabilities that would expose them, but where the classes are well
# apart they leave a valley in the log odds of their class, which the noise model finds. Overlapping
# classes can have valleys too, so nearly all rows must be clear of the boundary.
is_beyond_gap <- function(probability, held) {
  odds <- stats::qlogis(pmin(pmax(probability, 1e-12), 1 - 1e-12))
  if (mean(abs(odds) < stats::median(odds) / 2) > 0.05) {
    return(FALSE)
  }
  usual <- stats::ave(odds, held$y, FUN = stats::median)
  native_judge_residuals(odds, usual, held$weights)$trust < 0.5
}

# Rough probabilities from classes alone: the labels' shares among the rows predicted alike.
label_shares <- function(held) {
  counts <- tapply(held$weights, list(held$fitted, held$y), sum, default = 0)
  (counts / rowSums(counts))[as.integer(held$fitted), , drop = FALSE]
}
