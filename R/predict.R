#' Predict from a support vector machine
#'
#' Columns are matched by name and factor levels by label, and there is always one result per row.
#' A row with `NA` gives `NA`, unless the fit used `na.action = na.pass`. A level that the fit never
#' saw gives a warning, and the average of the row's predictions at the known levels.
#'
#' @section Intervals:
#' `interval = "prediction"` gives a range that holds a new row's response with probability `level`.
#' It is conformal: its ends are quantiles of the held-out residuals, so it assumes no distribution
#' and is lopsided where the noise is skewed. It is wider where the fitted value or a predictor goes
#' with larger residuals. It does not pass an end of the response's range at which many rows pile
#' up, such as 0 for amounts.
#'
#' The interval is for a sound row like the training rows. Those that [outliers()] doubts do not
#' widen it. The level holds on average over new rows, and not for each; far from the training rows,
#' or after a change in the data, the interval is too narrow. With fewer than `2 / (1 - level)` rows
#' its ends are extrapolated by Student's t.
#'
#' @section Held-out predictions:
#' An automatic fit, or one with probabilities, has held-out predictions already. Any other is
#' cross-validated in five folds when they are first needed, which takes about four times as long as
#' the fit did. The result is the same each time, and the R session remembers it.
#'
#' A learned kernel is learnt from all the rows, so its held-out errors are somewhat smaller than
#' those of new rows: typically by 5 to 10% with a thousand rows or fewer. Intervals allow for that,
#' and with fewer than about 20 rows a variable they cross-validate the whole fit. The scores in
#' `summary()` do not, and on such short tables can be half the true error. Rows that are related,
#' such as those of one subject, flatter any held-out figure.
#'
#' For this a fit keeps its predictors. It holds no copy of them, but they are saved with it:
#' set `fit$training <- NULL` to save a model that only has to predict. A linear or low-rank fit
#' keeps none if they exceed 8 MB and there are 100 rows for each coefficient, since its fitted
#' values then serve as well. A precomputed kernel is kept up to 2,000 rows. A fit that has neither
#' has no intervals, and its summary and outliers go by its fitted values.
#'
#' @param object A fit from [sturdy_svm()].
#' @param newdata A data frame, matrix or sparse `Matrix` with the fit's predictors. For a
#'   precomputed kernel, the kernel between the new rows and all the rows given to the fit. If
#'   missing, the fitted values are returned.
#' @param type `"response"` for numbers in the response's units or classes, `"decision"` for a
#'   classifier's decision values, or `"prob"` for a fit with `probability = TRUE`. For a
#'   classifier, `"class"` is the same as `"response"`.
#' @param interval `"none"`, or in regression `"prediction"`, which needs `newdata`.
#' @param level A number between 0 and 1: the probability that an interval holds the response.
#' @param threshold `NULL`, or a number from 0 to 1. With two classes and probabilities, a row is
#'   put in the second class if its probability of that class is at least this.
#' @param threads A whole number, or `NULL` for what [parallelly::availableCores()] allows.
#' @param ... Must be empty.
#' @return A numeric vector or a factor with one value per row. A positive decision value means the
#'   second level. With more than two classes the decision values are a matrix with a column for
#'   each pair, named `"first/second"`. Probabilities are a matrix with a column for each class, in
#'   the order of the levels. With an interval it is a matrix of `fit`, `lwr` and `upr`.
#' @examples
#' fit <- sturdy_svm(Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ])
#' predict(fit, iris[c(1, 51, 101), ], type = "decision")
#'
#' braking <- sturdy_svm(dist ~ speed, cars)
#' predict(braking, data.frame(speed = c(10, 20)), interval = "prediction", level = 0.9)
#' @export
predict.sturdy_svm <- function(object, newdata, type = "response", ..., interval = "none",
                               level = 0.95, threshold = NULL, threads = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = predict_aliases)
  type <- check_prediction_type(type, object)
  level <- check_interval(interval, level, object)
  if (!is.null(threshold)) {
    threshold <- check_threshold(threshold, type, object)
    probabilities <- predict.sturdy_svm(object, newdata, "prob", threads = threads)
    return(classes_at(probabilities, threshold))
  }
  if (missing(newdata)) {
    if (!is.null(level)) stop_argument("newdata", "given for intervals", NULL)
    return(fitted_values(object, type))
  }
  new <- design_newdata(object$blueprint, newdata)
  threads <- resolve_threads(threads)
  decisions <- decide_new(new, function(x) decide(object, x, threads))
  values <- switch(type,
    response = response_of(object, decisions),
    decision = decision_of(object, decisions),
    prob = probabilities_of(object, decisions, threads)
  )
  if (!is.null(level)) values <- prediction_interval(object, values, new$x, level)
  name_rows(restore_rows(values, new$usable), new$row_names)
}

# "response", "decision" or "prob".
check_prediction_type <- function(type, fit) {
  check_choice(type, c("response", if (fit$task == "classification") "class", "decision", "prob"))
  if (type == "prob") check_calibrated(fit)
  if (type == "class") "response" else type
}

check_threshold <- function(threshold, type, fit) {
  threshold <- check_number(threshold, 0, 1)
  if (length(fit$levels) != 2L || type != "response") {
    stop_sturdy("argument", c(
      "{.arg threshold} chooses between two classes, so it needs a fit of two classes and
       {.code type = \"class\"}.",
      i = "Leave it out."
    ))
  }
  if (is.null(fit$calibration)) {
    stop_sturdy("argument", c(
      "{.arg threshold} is a probability, and this fit has none.",
      i = "Fit again with {.code probability = TRUE}."
    ))
  }
  threshold
}

# The second of two classes where its probability is at least `threshold`, and otherwise the first.
classes_at <- function(probabilities, threshold) {
  codes <- 1L + (probabilities[, 2L] >= threshold)
  name_rows(new_factor(codes, colnames(probabilities)), rownames(probabilities))
}

predict_aliases <- c(
  cutoff = "threshold", se.fit = "interval = \"prediction\"", conf.level = "level",
  data = "newdata", new_data = "newdata", newx = "newdata",
  decision.values = "type = \"decision\"", probability = "type = \"prob\""
)

# A column for each machine, on the scaled response, for rows coded as the design's are.
decide <- function(fit, x, threads) {
  precomputed <- is_precomputed(fit$kernel)
  if (precomputed) x <- x[, match(fit$support, fit$rows), drop = FALSE]
  native_decide(x, fit$vectors, if (!precomputed) fit$scaling, fit$kernel, fit$machines, threads)
}

response_of <- function(fit, decisions) {
  if (fit$task == "regression") {
    decision_of(fit, decisions)
  } else if (is.null(fit$calibration)) {
    vote(decisions, fit$levels, fit$tie_width)
  } else {
    most_probable(probabilities_of(fit, decisions), fit$class_weights)
  }
}

decision_of <- function(fit, decisions) {
  if (ncol(decisions) == 1L) {
    return(fit$y_center + fit$y_scale * decisions[, 1L])
  }
  colnames(decisions) <- colnames(class_pairs(fit$levels))
  decisions
}

name_rows <- function(values, names) {
  if (is.matrix(values)) rownames(values) <- names else names(values) <- names
  values
}
