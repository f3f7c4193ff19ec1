#' Use sturdysvm in mlr3
#'
#' Once sturdysvm is loaded, `lrn("classif.sturdysvm")` and `lrn("regr.sturdysvm")` are learners
#' that call [sturdy_svm()]. They take weights from a column with the role `"weights_learner"`. With
#' `predict_type = "prob"`, the classifier is fitted with `probability = TRUE`.
#'
#' A learner with no kernel, loss, cost or solver, and none of their parameters, makes the automatic
#' fit, which needs no tuning. Missing predictors are fitted and predicted, as with `na.pass`.
#'
#' @section Parameters:
#' * `kernel`: `"learned"`, `"rbf"`, `"linear"`, `"polynomial"` or `"laplace"`, with the `gamma`,
#'   `degree` and `coef0` of [kernels].
#' * `loss`: one of the [losses], or its name, such as `"hinge"`. The parameters of the losses, such
#'   as `epsilon` and `eta`, are numbers that can be tuned. One that the loss lacks is an error.
#' * `threads`: 1 at first, as for mlr3's own learners. [mlr3::set_threads()] changes it.
#' * `cost` and the other arguments of [sturdy_svm()] that describe the model.
#'
#' A trained learner's `$model` is a fit as from [sturdy_svm()].
#'
#' @family frameworks
#' @examplesIf rlang::is_installed("mlr3")
#' learner <- mlr3::lrn("classif.sturdysvm", cost = 10, loss = "hinge", predict_type = "prob")
#' learner$train(mlr3::tsk("iris"))
#' learner$predict_newdata(iris[c(1, 51, 101), ])
#' @name mlr3_learners
#' @aliases mlr_learners_classif.sturdysvm mlr_learners_regr.sturdysvm
NULL

utils::globalVariables(c("self", "private", "super"))

register_mlr3 <- function() {
  mlr3::mlr_learners$add("classif.sturdysvm", mlr3_class("classification"))
  mlr3::mlr_learners$add("regr.sturdysvm", mlr3_class("regression"))
}

# The classes are made on demand, since their parents are in a package that may be absent.
mlr3_class <- function(kind) {
  classifies <- kind == "classification"
  R6::R6Class(
    if (classifies) "LearnerClassifSturdySVM" else "LearnerRegrSturdySVM",
    inherit = if (classifies) mlr3::LearnerClassif else mlr3::LearnerRegr,
    public = list(initialize = function() {
      super$initialize(
        id = if (classifies) "classif.sturdysvm" else "regr.sturdysvm",
        param_set = mlr3_parameters(kind),
        predict_types = c("response", if (classifies) "prob"),
        feature_types = c("logical", "integer", "numeric", "character", "factor", "ordered"),
        properties = c("weights", "missings", if (classifies) c("twoclass", "multiclass")),
        packages = "sturdysvm", label = "Robust Support Vector Machine",
        man = "sturdysvm::mlr3_learners"
      )
    }),
    private = list(
      .train = function(task) {
        flat <- self$param_set$get_values(tags = "train")
        flat$probability <- self$predict_type == "prob"
        features <- task$data(cols = task$feature_names)
        fit_flat(features, task$truth(), private$.get_weights(task), flat, stats::na.pass)
      },
      .predict = function(task) {
        features <- task$data(cols = task$feature_names)
        values <- predict(
          self$model, features, self$predict_type,
          threads = self$param_set$values$threads
        )
        if (self$predict_type == "prob") {
          # Left to itself, mlr3 would take the most probable class and ignore the class weights.
          list(
            response = most_probable(values, self$model$class_weights),
            prob = all_probabilities(values, self$model$blueprint$classes)
          )
        } else {
          list(response = unname(values))
        }
      }
    )
  )
}

mlr3_parameters <- function(kind) {
  number <- function(...) paradox::p_dbl(lower = 0, tags = "train")
  kernels <- sub("kernel_", "", flat_kernel_labels())
  typed <- list(
    cost = number(), gamma = number(), coef0 = number(),
    kernel = paradox::p_fct(kernels, tags = "train"),
    degree = paradox::p_int(lower = 1L, default = 3L, tags = "train"),
    threads = paradox::p_int(lower = 1L, init = 1L, tags = c("train", "predict", "threads"))
  )
  of_losses <- unlist(lapply(losses_for(kind), \(label) names(formals(loss_constructor(label)))))
  of_losses <- rlang::set_names(sort(setdiff(of_losses, "h")))
  settled <- c(names(typed), "task", "probability", if (kind == "regression") "class_weights")
  untyped <- rlang::set_names(setdiff(svm_options(), settled))
  do.call(paradox::ps, c(
    typed, lapply(of_losses, number), lapply(untyped, \(name) paradox::p_uty(tags = "train"))
  ))
}
