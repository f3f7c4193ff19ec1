#' Predict from a sparse twin SVM
#'
#' Columns are matched by name and factor levels by label, and there is always one result per row.
#' Missing values and unseen levels are treated as in [predict.sturdy_svm()].
#'
#' Probabilities and intervals rest on held-out predictions: those of the cross-validation that
#' chose `lambda`, or else an estimate of what a fit without each row would predict for it.
#'
#' @inheritSection predict.sturdy_svm Intervals
#' @inheritParams predict.sturdy_svm
#' @param object A fit from [twin_svm()].
#' @param type `"response"` for numbers or classes, and for a classifier also `"class"`, which is
#'   the same, `"decision"` or `"prob"`.
#' @param lambda `NULL` for the chosen penalty, or another value of `object$path$lambda`.
#' @inherit predict.sturdy_svm return
#' @examples
#' fit <- twin_svm(mpg ~ ., mtcars, features = 3)
#' predict(fit, mtcars[1:3, ], interval = "prediction", level = 0.9)
#' predict(fit, mtcars[1:3, ], lambda = fit$path$lambda[2])
#' @export
predict.twin_svm <- function(object, newdata, type = "response", ..., lambda = NULL,
                             interval = "none", level = 0.95, threshold = NULL, threads = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = twin_method_aliases)
  if (identical(type, "prob") || !is.null(threshold)) check_twin_calibrated(object)
  type <- check_prediction_type(type, object)
  level <- check_interval(interval, level, object)
  if (!is.null(threshold)) {
    threshold <- check_threshold(threshold, type, object)
    probabilities <- predict.twin_svm(object, newdata, "prob", lambda = lambda, threads = threads)
    return(classes_at(probabilities, threshold))
  }
  step <- path_step(object, lambda)
  if (!is.null(level) && (missing(newdata) || step != object$chosen)) {
    stop_sturdy("argument", "Intervals need {.arg newdata}, and are for the chosen {.arg lambda}.")
  }
  if (missing(newdata)) {
    if (step != object$chosen) {
      stop_sturdy("argument", c(
        "The fit keeps its fitted values for the chosen {.arg lambda} only.",
        i = "Pass the training data as {.arg newdata}."
      ))
    }
    return(fitted_values(object, type))
  }
  new <- design_newdata(object$blueprint, newdata)
  threads <- resolve_threads(threads)
  decisions <- decide_new(new, function(x) twin_decide(object, x, step, threads))
  values <- switch(type,
    response = twin_response_of(at_step(object, step), decisions),
    decision = decision_of(object, decisions),
    prob = probabilities_of(at_step(object, step), decisions, threads)
  )
  if (!is.null(level)) values <- prediction_interval(object, values, new$x, level)
  name_rows(restore_rows(values, new$usable), new$row_names)
}

check_twin_calibrated <- function(fit) {
  if (fit$task == "classification" && is.null(fit$calibration)) {
    stop_sturdy("argument", c(
      "This model was saved by a version that gave it no probabilities.",
      i = "Fit it again."
    ))
  }
}

twin_method_aliases <- c(
  s = "lambda", cutoff = "threshold", probability = "type = \"prob\"", data = "newdata",
  new_data = "newdata", newx = "newdata", decision.values = "type = \"decision\""
)

# The row of the path that has `lambda`, to the digits that R prints.
path_step <- function(fit, lambda) {
  if (is.null(check_number(lambda, min = 0, null = TRUE))) {
    return(fit$chosen)
  }
  step <- which.min(abs(fit$path$lambda - lambda))
  if (abs(fit$path$lambda[step] - lambda) > 1e-6 * lambda) {
    stop_sturdy("argument", c(
      "{.arg lambda} {lambda} is not on the fit's path. The nearest is {fit$path$lambda[step]}.",
      i = "Take a value of {.code fit$path$lambda}, or fit again with this one."
    ))
  }
  step
}

# A machine of the path in the form that sturdy_svm() keeps its own.
twin_function <- function(machine, fit) {
  if (is_linear(fit$kernel)) {
    return(linear_function(machine, length(fit$blueprint$features)))
  }
  coef <- machine$coef[-1L]
  intercept <- machine$coef[1L] - sum(coef * fit$basis_center[machine$features])
  list(rows = machine$features, coef = coef, slopes = NULL, intercept = intercept)
}

linear_function <- function(machine, width) {
  slopes <- replace(numeric(width), machine$features, machine$coef[-1L])
  list(rows = integer(), coef = NULL, slopes = slopes, intercept = machine$coef[1L])
}

# A column for each pair of classes, or one on the scaled response.
twin_decide <- function(fit, x, step, threads) {
  functions <- lapply(fit$steps[[step]], twin_function, fit)
  native_decide(x, fit$vectors, fit$scaling, fit$kernel, functions, threads)
}

#' Coefficients, features, fitted values and residuals of a sparse twin SVM
#'
#' @inheritParams predict.twin_svm
#' @return `coef()` gives `"(Intercept)"` and a slope for every feature, in the units of the data.
#'   For a classifier they define the decision value, and with more than two classes they form a
#'   matrix with a column for each pair. The features of a kernel model are its landmark rows, and
#'   the slopes multiply kernel values on the scaled data.
#'
#'   `selected_features()` gives the names of the features that the model uses, in the order of the
#'   data.
#'
#'   `fitted()` and `residuals()` give a value for each row used, and `NA` for those left out by
#'   [na.exclude()]. A classifier's residual is 1 for a misclassified row and otherwise 0.
#' @examples
#' fit <- twin_svm(mpg ~ ., mtcars, features = 3)
#' coef(fit)
#' selected_features(fit)
#' head(cbind(fitted(fit), residuals(fit)))
#' @export
coef.twin_svm <- function(object, ..., lambda = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = twin_method_aliases)
  values <- lapply(object$steps[[path_step(object, lambda)]], twin_coefficients, object)
  if (length(values) == 1L) {
    return(values[[1L]])
  }
  do.call(cbind, stats::setNames(values, colnames(class_pairs(object$levels))))
}

twin_coefficients <- function(machine, fit) {
  parts <- twin_function(machine, fit)
  if (is_linear(fit$kernel)) {
    return(user_slopes(parts, fit))
  }
  values <- c(parts$intercept, numeric(length(fit$landmarks)))
  values[1L + parts$rows] <- parts$coef
  values <- fit$y_scale * values
  values[1L] <- values[1L] + fit$y_center
  stats::setNames(values, c("(Intercept)", basis_names(fit)))
}

basis_names <- function(fit) {
  if (is_linear(fit$kernel)) {
    return(fit$blueprint$features)
  }
  as.character((fit$row_names %||% fit$rows)[fit$landmarks])
}

#' @rdname coef.twin_svm
#' @export
selected_features <- function(object, lambda = NULL) {
  check_class(object, "twin_svm", "a fit from twin_svm()")
  object <- check_format(object)
  used <- lapply(object$steps[[path_step(object, lambda)]], `[[`, "features")
  basis_names(object)[sort(unique(unlist(used)))]
}

#' @rdname coef.twin_svm
#' @export
fitted.twin_svm <- function(object, ...) fitted.sturdy_svm(object, ...)

#' @rdname coef.twin_svm
#' @export
residuals.twin_svm <- function(object, ...) residuals.sturdy_svm(object, ...)

#' @export
nobs.twin_svm <- function(object, ...) length(object$y)
