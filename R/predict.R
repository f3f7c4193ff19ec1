#' Predict from a support vector machine
#'
#' Columns are matched by name and factor levels by label. A row with `NA`, or with a level that the
#' fit never saw, gives `NA`, so there is always one result per row.
#'
#' @param object A fit from [sturdy_svm()].
#' @param newdata A data frame, matrix or sparse `Matrix` with the fit's predictors. For a
#'   precomputed kernel, the kernel between the new rows and all the rows given to the fit. If
#'   missing, the fitted values are returned.
#' @param type `"response"` for numbers in the response's units or classes, `"decision"` for a
#'   classifier's decision values, or `"prob"` for a fit with `probability = TRUE`.
#' @param threads A whole number, or `NULL` for what [parallelly::availableCores()] allows.
#' @param ... Must be empty.
#' @return A numeric vector or a factor with one value per row. A positive decision value means the
#'   second level. With more than two classes the decision values are a matrix with a column for
#'   each pair, named `"first/second"`. Probabilities are a matrix with a column for each class, in
#'   the order of the levels.
#' @examples
#' fit <- sturdy_svm(Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ])
#' predict(fit, iris[c(1, 51, 101), ], type = "decision")
#' @export
predict.sturdy_svm <- function(object, newdata, type = "response", ..., threads = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = predict_aliases)
  type <- check_choice(type, c("response", "decision", "prob"))
  if (type == "prob") check_calibrated(object)
  if (missing(newdata)) {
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
  name_rows(restore_rows(values, new$usable), new$row_names)
}

predict_aliases <- c(
  data = "newdata", new_data = "newdata", newx = "newdata",
  decision.values = "type = \"decision\"", probability = "type = \"prob\""
)

# A column for each machine, on the scaled response, for rows coded as the design's are.
decide <- function(fit, x, threads) {
  if (is_precomputed(fit$kernel)) x <- x[, match(fit$support, fit$rows), drop = FALSE]
  native_decide(x, fit$vectors, fit$scaling, fit$kernel, fit$machines, threads)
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
