#' Use sturdysvm in tidymodels
#'
#' Once sturdysvm is loaded, `set_engine("sturdysvm")` works for [parsnip::svm_rbf()],
#' [parsnip::svm_linear()] and [parsnip::svm_poly()], in both modes. `parsnip_svm()` is the function
#' that the engine calls; you do not need to call it yourself.
#'
#' `svm_rbf()` with no main argument, and no loss, kernel or solver, is the automatic fit of
#' [sturdy_svm()], which learns its kernel and needs no tuning. For an untuned RBF kernel, give the
#' engine `kernel = "rbf"`.
#'
#' @section Main arguments:
#' They mean what they do for the kernlab engine. One that you leave out has [sturdy_svm()]'s
#' default.
#'
#' | parsnip | sturdysvm | Range for tuning |
#' | --- | --- | --- |
#' | `cost` | `cost` | 1/4 to 256 |
#' | `rbf_sigma` | `gamma` in `exp(-gamma * sum((u - v)^2))` | 0.001 to 1 |
#' | `scale_factor` | `gamma` in `(gamma * sum(u * v) + 1)^degree` | 0.001 to 1 |
#' | `degree` | `degree` | 1 to 3 |
#' | `margin` | The loss's `epsilon`, on the scaled response. Regression only. | 0 to 0.2 |
#'
#' @section Engine arguments:
#' `set_engine()` takes the other arguments of [sturdy_svm()], such as `loss`, `class_weights` and
#' `threads`. The loss may be given by name, as in `loss = "hinge"`. The parameters of the loss, the
#' kernel and `downweight` may stand on their own, as in `eta = 2` or `coef0 = 0`. Any of them can
#' be marked with `tune()`, with its values in a data frame given as `grid`.
#'
#' Classifiers have `probability = TRUE`, which under a fixed kernel takes five more fits. Set it to
#' `FALSE` if you need classes only. `predict(type = "raw")` gives the decision values.
#' In regression, `type = "pred_int"` gives the prediction intervals of [predict.sturdy_svm()].
#'
#' Case weights act as `weights` does in [sturdy_svm()]: they count rows if `cost` is given, and are
#' relative otherwise. Factors need no dummy columns, and predictors no normalising. A sparse matrix
#' stays sparse, as do a recipe's sparse columns if all the predictors are numeric.
#'
#' @inheritParams sturdy_svm
#' @param ... The main and engine arguments, under sturdysvm's names.
#' @param weights Non-negative numbers, one per row, or `NULL`.
#' @param task `"regression"` or `"classification"`.
#' @return A fit as from [sturdy_svm()]. [parsnip::extract_fit_engine()] takes it out of a parsnip
#'   fit or a workflow, for [outliers()] and the other methods.
#' @family frameworks
#' @examplesIf rlang::is_installed("parsnip")
#' model <- parsnip::svm_rbf(mode = "regression", cost = 10)
#' model <- parsnip::set_engine(model, "sturdysvm", loss = loss_canal())
#' fit <- parsnip::fit(model, mpg ~ wt + hp, mtcars)
#' predict(fit, mtcars[1:3, ])
#' @export
parsnip_svm <- function(formula, data, ..., weights = NULL, task) {
  flat <- list(...)
  # parsnip passes `margin` in both modes, but defines it for regression.
  if (check_choice(task, both_tasks) == "classification") flat$epsilon <- NULL
  spec <- flat_spec(flat, task)
  fit <- fit_machine(parsnip_design(formula, data, weights), spec)
  # For predict(): the specification holds only an expression, whose variables may be gone by then.
  fit$threads <- flat[["threads"]]
  fit
}

# parsnip hands over a sparse matrix as a table of sparse columns, which a formula would make dense.
parsnip_design <- function(formula, data, weights) {
  if (has_sparse_columns(data) && is.name(formula[[2L]])) {
    predictors <- data[names(data) != as.character(formula[[2L]])]
    names <- all.names(formula[[3L]])
    plain <- identical(names, ".") || setequal(names[names != "+"], names(predictors))
    if (plain && all(vapply(predictors, is.numeric, NA))) {
      x <- sparsevctrs::coerce_to_sparse_matrix(predictors)
      return(xy_design(x, eval(formula[[2L]], data), weights))
    }
  }
  formula_design(formula, data, rlang::quo(!!weights))
}

# Only the versions of parsnip that make such columns come with sparsevctrs.
has_sparse_columns <- function(data) {
  is.data.frame(data) && isNamespaceLoaded("sparsevctrs") && sparsevctrs::has_sparse_elements(data)
}

# nolint start: object_name_linter.

# parsnip would turn a table with a sparse column into a matrix, and fail at a factor.
#' @export
predict._sturdy_svm <- function(object, new_data, ...) {
  if (has_sparse_columns(new_data) && !all(vapply(new_data, is.numeric, NA))) {
    new_data[] <- lapply(new_data, function(column) column[])
  }
  NextMethod()
}

# parsnip asks for every kind of prediction that the engine has, also of a fit without it.
#' @export
augment._sturdy_svm <- function(x, ...) {
  if (is.null(x$fit$calibration)) x$spec$method$pred$prob <- NULL
  NextMethod()
}

# nolint end

# For each model, its fixed arguments and its main ones as sturdysvm and dials know them.
parsnip_models <- function() {
  dial <- function(original, fun, ...) {
    list(original = original, func = list(pkg = "dials", fun = fun, ...))
  }
  shared <- list(
    cost = dial("cost", "cost", range = c(-2, 8)), margin = dial("epsilon", "svm_margin")
  )
  list(
    svm_linear = list(defaults = list(kernel = "linear"), arguments = shared),
    svm_rbf = list(
      defaults = list(),
      arguments = c(shared, list(rbf_sigma = dial("gamma", "rbf_sigma", range = c(-3, 0))))
    ),
    svm_poly = list(
      defaults = list(kernel = "polynomial", coef0 = 1),
      arguments = c(shared, list(
        degree = dial("degree", "prod_degree", range = c(1L, 3L)),
        scale_factor = dial("gamma", "scale_factor", range = c(-3, 0))
      ))
    )
  )
}

register_parsnip <- function() {
  models <- parsnip_models()
  for (model in names(models)) {
    if ("sturdysvm" %in% parsnip::get_from_env(model)$engine) next
    for (mode in both_tasks) register_parsnip_mode(model, mode, models[[model]]$defaults)
    parsnip::set_dependency(model, "sturdysvm", "sturdysvm")
    arguments <- models[[model]]$arguments
    for (name in names(arguments)) {
      argument <- arguments[[name]]
      parsnip::set_model_arg(model, "sturdysvm", name, argument$original, argument$func, FALSE)
    }
  }
}

register_parsnip_mode <- function(model, mode, defaults) {
  classifies <- mode == "classification"
  parsnip::set_model_engine(model, mode, "sturdysvm")
  # Through the other interfaces, parsnip would drop rows with NA without a word.
  parsnip::set_fit(model, mode, "sturdysvm", list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "sturdysvm", fun = "parsnip_svm"),
    defaults = c(defaults, task = mode, if (classifies) list(probability = TRUE))
  ))
  parsnip::set_encoding(model, mode, "sturdysvm", list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = TRUE
  ))
  types <- c(
    if (classifies) c(class = "response", prob = "prob") else c(numeric = "response"),
    raw = "decision"
  )
  for (type in names(types)) {
    parsnip::set_pred(model, mode, "sturdysvm", type, list(
      pre = NULL, post = if (type == "prob") parsnip_probabilities, func = c(fun = "predict"),
      args = list(
        object = quote(object$fit), newdata = quote(new_data), type = types[[type]],
        threads = quote(object$fit$threads)
      )
    ))
  }
  if (!classifies) register_parsnip_intervals(model)
}

register_parsnip_intervals <- function(model) {
  parsnip::set_pred(model, "regression", "sturdysvm", "pred_int", list(
    pre = NULL, func = c(fun = "predict"),
    post = function(bounds, object) {
      tibble::tibble(.pred_lower = unname(bounds[, "lwr"]), .pred_upper = unname(bounds[, "upr"]))
    },
    args = list(
      object = quote(object$fit), newdata = quote(new_data), interval = "prediction",
      level = quote(level), threads = quote(object$fit$threads)
    )
  ))
}

parsnip_probabilities <- function(probabilities, object) {
  tibble::as_tibble(all_probabilities(probabilities, object$lvl))
}
