#' Use sturdysvm in caret
#'
#' `caret_svm()` makes the `method` for [caret::train()], for regression and classification, with
#' case weights and class probabilities.
#'
#' With no `kernel` and no `tuneGrid`, there is one candidate: the automatic fit of [sturdy_svm()],
#' which learns its own kernel and cost. caret shows its `cost` and `gamma` as `"learned"`.
#'
#' The tuning parameters are `cost`, the kernel's `gamma` (kernlab's `sigma`) and `degree`, and
#' those named in `tune`. With a `kernel` and `tuneLength = n`, the grid has the costs 1, 4, 16 and
#' so on, by `n` values of `gamma` that double around its default. The polynomial kernel has
#' `coef0 = 1`, as caret's `"svmPoly"` has, and degrees up to 3.
#'
#' Pass other arguments of [sturdy_svm()], such as `loss` or `threads`, to `train()`. The loss may
#' be given by name, as in `loss = "hinge"`, and its parameters on their own, as in `eta = 2`.
#'
#' @param kernel `"rbf"`, `"linear"`, `"polynomial"` or `"laplace"`. `NULL` is `"rbf"` for the
#'   candidates of a `tuneGrid`, and otherwise the automatic fit.
#' @param tune The names of more parameters to tune, such as `"epsilon"` or `"loss"`. Their values
#'   must come from `tuneGrid`.
#' @return A list that describes the model to caret. The `finalModel` that `train()` returns is a
#'   fit as from [sturdy_svm()].
#' @family frameworks
#' @examplesIf rlang::is_installed("caret")
#' \donttest{
#' caret::train(
#'   mpg ~ wt + hp, mtcars,
#'   method = caret_svm(), trControl = caret::trainControl("cv", number = 3)
#' )
#' }
#' @export
caret_svm <- function(kernel = NULL, tune = character()) {
  automatic <- is.null(kernel)
  fixed <- sub("kernel_", "", kernel_labels(c("vectors", "slopes")))
  kernel <- check_choice(kernel %||% "rbf", fixed, "kernel")
  kernel <- made_by_name(kernel, "kernel")
  if ("coef0" %in% names(kernel$parameters)) kernel$parameters[["coef0"]] <- 1
  usual <- c("cost", setdiff(names(kernel$parameters), "coef0"))
  tune <- setdiff(check_class(tune, "character", "the names of parameters"), usual)
  parameters <- c(usual, tune)
  list(
    label = paste0("Robust support vector machine", if (!automatic) paste(",", kernel$name)),
    library = "sturdysvm", type = c("Regression", "Classification"),
    tags = c("Kernel Method", "Support Vector Machines", "Robust Model", "Accepts Case Weights"),
    parameters = data.frame(
      parameter = parameters, class = ifelse(parameters == "loss", "character", "numeric"),
      label = parameters
    ),
    grid = function(x, y, len = 3, search = "grid") {
      if (length(tune) > 0L) {
        stop_sturdy("grid", c(
          "There are no default values of {.arg {tune}}.",
          i = "Give {.arg tuneGrid} a data frame with the columns {.var {parameters}}."
        ))
      }
      if (automatic) {
        return(data.frame(cost = "learned", gamma = "learned"))
      }
      caret_grid(resolve_kernel(kernel, ncol(x)), len, search)[usual]
    },
    # nolint start: object_name_linter.
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      flat <- list(kernel = kernel, probability = classProbs && is.factor(y))
      if (all(param == "learned")) {
        flat$kernel <- kernel_learned()
        param <- NULL
      }
      given <- c(list(...), as.list(param))
      flat[names(given)] <- given
      fit_flat(x, y, wts, flat)
    },
    predict = function(modelFit, newdata, submodels = NULL) {
      unname(predict(modelFit, newdata, threads = modelFit$param$threads))
    },
    prob = function(modelFit, newdata, submodels = NULL) {
      probabilities <- predict(modelFit, newdata, "prob", threads = modelFit$param$threads)
      as.data.frame(all_probabilities(probabilities, modelFit$obsLevels))
    },
    # nolint end
    levels = function(x) x$blueprint$classes,
    # From the smoothest model to the most flexible.
    sort = function(x) {
      x[do.call(order, x[intersect(c("degree", "cost", "gamma"), usual)]), , drop = FALSE]
    }
  )
}

caret_grid <- function(kernel, size, search) {
  gamma <- unname(kernel$parameters["gamma"])
  if (search == "random") {
    return(data.frame(
      cost = 2^stats::runif(size, -2, 8), gamma = gamma * 2^stats::runif(size, -4, 3),
      degree = sample(3L, size, replace = TRUE)
    ))
  }
  steps <- seq_len(size)
  expand.grid(
    cost = 4^(steps - 1), gamma = unique(gamma * 2^(steps - ceiling(size / 2))),
    degree = if ("degree" %in% names(kernel$parameters)) seq_len(min(size, 3L)) else NA
  )
}
