#' Predict from an online model
#'
#' Predicting does not change the model. Columns are matched by name and factor levels by label. A
#' row with `NA` gives `NA`. A level that the model has not learnt from gives a warning, and the
#' average of the row's predictions at the known levels.
#'
#' Probabilities and intervals are calibrated on the predictions that the newest
#' `max(1024, 2 * budget)` rows were given before they were learnt, so they follow the stream. Just
#' after a change, and early in a stream, they reflect a model that knew less than this one. The
#' predicted class is always the most probable.
#'
#' @inheritParams predict.sturdy_svm
#' @param object A model from [online_svm()] or [learn()][learn.online_svm].
#' @param newdata A data frame, matrix or sparse `Matrix` with the model's predictors. If missing,
#'   the [fitted values][fitted.online_svm] are returned.
#' @param type `"response"` for numbers or classes, and for a classifier also `"class"`, which is
#'   the same, `"decision"` or `"prob"`.
#' @return A numeric vector or a factor with one value per row. A positive decision value means the
#'   second level. Once more than two classes have been seen, the decision values are a matrix with
#'   a column for each pair, named `"first/second"`. While there is only one they are `NA`.
#'   Probabilities are a matrix with a column for each level, and an interval is one of `fit`, `lwr`
#'   and `upr`.
#' @examples
#' set.seed(1)
#' fit <- online_svm(Species ~ ., iris[sample(150), ])
#' predict(fit, iris[c(1, 51, 101), ])
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#'
#' depths <- online_svm(depth ~ lat + long, quakes)
#' predict(depths, quakes[1:3, ], interval = "prediction", level = 0.9)
#' @export
predict.online_svm <- function(object, newdata, type = "response", ..., interval = "none",
                               level = 0.95, threshold = NULL, threads = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = predict_aliases)
  if (identical(type, "prob") || !is.null(threshold)) object <- with_stream_calibration(object)
  type <- check_prediction_type(type, object)
  level <- check_interval(interval, level, object)
  if (!is.null(threshold)) {
    threshold <- check_threshold(threshold, type, object)
    return(classes_at(predict.online_svm(object, newdata, "prob", threads = threads), threshold))
  }
  if (missing(newdata)) {
    if (!is.null(level)) stop_argument("newdata", "given for intervals", NULL)
    return(batch_predictions(object, type))
  }
  new <- design_newdata(object$blueprint, newdata)
  threads <- resolve_threads(threads)
  scores <- decide_new(new, function(x) native_online_predict(object, as_dense(x), threads))
  values <- if (object$task == "regression") scores[, 1L] else from_scores(object, scores, type)
  if (!is.null(level)) values <- prediction_interval(object, values, new$x, level)
  name_rows(restore_rows(values, new$usable), new$row_names)
}

batch_predictions <- function(fit, type) {
  if (type == "response") {
    return(stats::fitted(fit))
  }
  if (type == "decision" || is.null(fit$batch$scores)) {
    stop_argument("newdata", paste("given for", type, "values"), NULL)
  }
  by_training_row(fit$batch, batch_probabilities(fit))
}

# Classes, decision values or probabilities, from a column of scores per class.
from_scores <- function(fit, scores, type) {
  if (type == "prob") {
    return(stream_probabilities(fit, scores))
  }
  seen <- intersect(fit$levels, fit$classes)
  if (length(seen) == 1L) {
    only <- if (type == "decision") NA_real_ else factor(seen, fit$levels)
    return(rep(only, nrow(scores)))
  }
  pairs <- class_pairs(seen)
  columns <- match(seen, fit$classes)
  decisions <- scores[, columns[pairs[2L, ]], drop = FALSE] - scores[, columns[pairs[1L, ]]]
  if (type == "response") {
    return(new_factor(match(seen, fit$levels)[vote(decisions, seen)], fit$levels))
  }
  colnames(decisions) <- colnames(pairs)
  if (ncol(pairs) == 1L) decisions[, 1L] else decisions
}

#' Predict-then-learn values of an online model
#'
#' Each row of the last batch was predicted before it was learnt, so these are honest out-of-sample
#' results. The first row of a stream has nothing to be predicted from, and gives `NA`; only
#' unscaled regression by `"ogd"` starts from a prediction of 0, as published.
#'
#' @param object A model from [online_svm()] or [learn()][learn.online_svm].
#' @param ... Must be empty.
#' @return `fitted()` and `residuals()` give a value for each row that was learnt in the last batch,
#'   and `NA` for those left out by [na.exclude()]. A classifier's residual is 1 for a misclassified
#'   row and otherwise 0. `nobs()` gives the number of rows learnt over the whole stream.
#' @examples
#' fit <- learn(online_svm(depth ~ lat + long, quakes[1:900, ]), quakes[901:1000, ])
#' head(cbind(fitted(fit), residuals(fit)))
#' @export
fitted.online_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  by_training_row(object$batch, object$batch$fitted)
}

#' @rdname fitted.online_svm
#' @export
residuals.online_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  by_training_row(object$batch, training_residuals(c(object$batch, task = object$task)))
}

#' @rdname fitted.online_svm
#' @export
nobs.online_svm <- function(object, ...) object$state$rows
