#' Find the region in which most rows lie
#'
#' A one-class support vector machine learns from rows without labels what an ordinary row looks
#' like. It draws a boundary around all but the share `nu` of them, and [predict()] says whether a
#' new row lies inside.
#'
#' With `scale = "sd"` and the same `nu`, it is the model of
#' `e1071::svm(type = "one-classification")`, whose default `nu` is 0.5. The default scaling keeps
#' wild cells from inflating a column's scale, which would hide them.
#'
#' The rows on the boundary count as ordinary, so at most the share `nu` of the training rows is
#' unusual. A little more of new rows will be, since the boundary was drawn to the training rows.
#'
#' @inheritParams sturdy_svm
#' @param formula A formula without a response, such as `~ .`.
#' @param nu A number above 0 and below 1: the share of the rows to leave outside.
#' @param kernel A kernel from [kernels]. Only one that falls with distance, as the default does,
#'   encloses the rows.
#' @param weights Non-negative numbers, one per row, of which only the proportions matter.
#' @return `one_class_svm()` returns a list of class `one_class_svm`, which [saveRDS()] stores
#'   whole. Its `support` holds the positions of the support vectors in the data.
#'
#'   `predict()` and `fitted()` give `TRUE` for an ordinary row and `FALSE` for an unusual one. The
#'   decision value is 0 on the boundary and negative outside it. A row with a level that the fit
#'   never saw is unusual, and has the decision value `-Inf`.
#'
#'   `outliers()` gives the `row` and `decision` of the unusual training rows, the farthest out
#'   first.
#' @examples
#' fit <- one_class_svm(~ ., faithful)
#' predict(fit, data.frame(eruptions = c(4.5, 2), waiting = c(80, 90)))
#' head(outliers(fit))
#' @export
one_class_svm <- function(x, ...) UseMethod("one_class_svm")

# nolint start: object_name_linter.

#' @rdname one_class_svm
#' @export
one_class_svm.formula <- function(formula, data = NULL, ..., weights = NULL, subset = NULL,
                                  na.action = NULL) {
  spec <- one_class_spec(...)
  refuse_precomputed(spec$kernel)
  if (length(formula) == 3L) {
    stop_sturdy("formula", c(
      "A one-class model has no response, but the formula has a left side.",
      i = "Write it as {.code ~ .} or {.code ~ a + b}."
    ))
  }
  design <- formula_design(formula, data, rlang::enquo(weights), rlang::enquo(subset), na.action)
  fit_one_class(design, spec, light_call(match.call(), "one_class_svm"))
}

#' @rdname one_class_svm
#' @export
one_class_svm.default <- function(x, nu = 0.05, kernel = kernel_rbf(), scale = TRUE, ...,
                                  weights = NULL, control = svm_control(), threads = NULL,
                                  subset = NULL, na.action = NULL) {
  check_one_class_dots(...)
  spec <- do.call(one_class_spec, mget(model_options(one_class_svm.default), environment()))
  design <- xy_design(x, NULL, weights, subset, na.action, precomputed = is_precomputed(kernel))
  fit_one_class(design, spec, light_call(match.call(), "one_class_svm"))
}

# nolint end

check_one_class_dots <- function(...) {
  aliases <- svm_aliases[startsWith(svm_aliases, "kernel") | startsWith(svm_aliases, "control")]
  check_dots_empty(..., known = names(formals(one_class_svm.default)), aliases = aliases)
}

one_class_spec <- function(...) {
  spec <- complete_options(list(...), one_class_svm.default, check_one_class_dots)
  if (check_kernel(spec$kernel)$name == "learned") {
    stop_sturdy("argument", c(
      "{.fn kernel_learned} learns from a response, and a one-class model has none.",
      i = "Use {.fn kernel_rbf} or {.fn kernel_laplace}."
    ))
  }
  list(
    nu = check_number(spec$nu, 0, 1, open = c("min", "max"), arg = "nu"),
    kernel = spec$kernel, scale = spec$scale, threads = resolve_threads(spec$threads),
    control = check_class(spec$control, "sturdy_control", "made by svm_control()", "control")
  )
}

fit_one_class <- function(design, spec, call) {
  design <- with_relative_weights(design)
  design$blueprint$sample <- NULL
  spec$kernel <- resolve_kernel(spec$kernel, ncol(design$x))
  spec$solver <- "smo"
  check_fit_size(design, spec)
  scaling <- learn_scaling(design, spec$scale, spec$threads)
  control <- spec$control
  result <- with_native_errors(native_one_class(
    design$x, scaling, spec$kernel, case_weights(design), spec$nu, control$tolerance,
    control$max_iterations %||% (2e7 + 2000 * nrow(design$x)),
    cache_megabytes(control, design$x), spec$threads
  ))
  support <- which(result$coef > 0)
  machine <- c(
    list(rows = seq_along(support), coef = result$coef[support], slopes = double()),
    result[c("intercept", "converged", "gap", "iterations")]
  )
  vectors <- if (!is_precomputed(spec$kernel)) bare_rows(design$x, support)
  if (is_linear(spec$kernel)) {
    sums <- as.vector(machine$coef %*% vectors) - sum(machine$coef) * scaling$center
    machine$slopes <- sums / scaling$scale
  }
  fit <- c(
    list(format = fit_format, call = call), spec[c("nu", "kernel", "control")],
    design[c("blueprint", "weights", "rows", "row_names", "size", "na_action")],
    list(
      scaling = scaling, machines = list(machine), support = design$rows[support],
      vectors = vectors, decision = result$decision, converged = result$converged
    )
  )
  warn_unconverged(fit)
  structure(fit, class = "one_class_svm")
}

#' @rdname one_class_svm
#' @param object A fit from `one_class_svm()`.
#' @param newdata Rows to judge, as for [predict.sturdy_svm()]. If missing, the training rows.
#' @param type `"response"` for `TRUE` or `FALSE`, or `"decision"` for decision values.
#' @export
predict.one_class_svm <- function(object, newdata, type = "response", ..., threads = NULL) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()), aliases = predict_aliases[c("data", "newx")])
  type <- check_choice(type, c("response", "decision"))
  if (missing(newdata)) {
    decision <- by_training_row(object, object$decision)
  } else {
    new <- suppressWarnings(
      design_newdata(object$blueprint, newdata),
      classes = "sturdysvm_warning_unseen_level"
    )
    decision <- decide(object, new$x, resolve_threads(threads))[, 1L]
    decision[new$unseen$rows] <- -Inf
    decision <- name_rows(restore_rows(decision, new$usable), new$row_names)
  }
  if (type == "decision") decision else is_inside(object, decision)
}

# The solver leaves the rows on the boundary within its tolerance of 0.
is_inside <- function(fit, decision) decision >= -fit$control$tolerance

#' @export
fitted.one_class_svm <- function(object, ...) {
  check_dots_empty(...)
  predict(object)
}

#' @export
nobs.one_class_svm <- function(object, ...) length(object$rows)

#' @rdname one_class_svm
#' @param all `TRUE` to list every row.
#' @export
outliers.one_class_svm <- function(object, ..., all = FALSE) { # nolint: object_name_linter.
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  found <- order(object$decision)
  if (!check_flag(all)) found <- found[!is_inside(object, object$decision[found])]
  outlier_frame(list(row = object$rows, decision = object$decision), found, object$row_names)
}

#' @export
print.one_class_svm <- function(x, ...) {
  x <- check_format(x)
  cat("One-class support vector machine\n")
  print_fields(
    Nu = format(x$nu, digits = 3L),
    Kernel = format(x$kernel),
    Data = describe_data(length(x$rows), length(x$blueprint$features)),
    `Left out` = describe_left_out(length(x$na_action)),
    Support = count_of(length(x$support), "vector"),
    Unusual = count_of(sum(!is_inside(x, x$decision)), "row"),
    Status = if (!x$converged) "did not converge"
  )
  invisible(x)
}
