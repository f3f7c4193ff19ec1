# Methods through which the vip and DALEX packages read a fit. R registers them if those are loaded.

# nolint start: object_name_linter.

#' @rawNamespace S3method(vip::vi_model, sturdy_svm, vip_importance)
#' @rawNamespace S3method(vip::vi_model, sturdy_tuning, vip_importance)
#' @rawNamespace S3method(vip::vi_model, twin_svm, vip_importance)
#' @rawNamespace S3method(vip::vi_model, online_svm, vip_importance)
vip_importance <- function(object, ...) {
  importance <- var_imp(object, ...)
  frame <- as_tidy_frame(Variable = importance$variable, Importance = importance$importance)
  structure(frame, type = "mean change", class = c("vi", class(frame)))
}

# Numbers, the probability of the second of two classes, or a column for each of more.
#' @rawNamespace S3method(DALEX::yhat, sturdy_svm, dalex_predictions)
#' @rawNamespace S3method(DALEX::yhat, sturdy_tuning, dalex_predictions)
#' @rawNamespace S3method(DALEX::yhat, twin_svm, dalex_predictions)
#' @rawNamespace S3method(DALEX::yhat, online_svm, dalex_predictions)
dalex_predictions <- function(X.model, newdata, ...) {
  if (dalex_task(X.model) == "regression") {
    return(unname(predict(X.model, newdata)))
  }
  probabilities <- predict(X.model, newdata, type = "prob")
  column <- attr(X.model, "predict_function_target_column") %||% if (ncol(probabilities) == 2L) 2L
  if (is.null(column)) probabilities else unname(probabilities[, column])
}

#' @rawNamespace S3method(DALEX::model_info, sturdy_svm, dalex_model_info)
#' @rawNamespace S3method(DALEX::model_info, sturdy_tuning, dalex_model_info)
#' @rawNamespace S3method(DALEX::model_info, twin_svm, dalex_model_info)
#' @rawNamespace S3method(DALEX::model_info, online_svm, dalex_model_info)
dalex_model_info <- function(model, ...) {
  version <- as.character(utils::packageVersion("sturdysvm"))
  structure(list(package = "sturdysvm", ver = version, type = dalex_task(model)),
    class = "model_info"
  )
}

# nolint end

dalex_task <- function(fit) {
  if (inherits(fit, "sturdy_tuning")) fit <- best_fit(fit)
  if (length(fit$levels) > 2L) "multiclass" else fit$task
}
