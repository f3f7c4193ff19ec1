#' Tolerances and limits of the twin SVM
#'
#' @param tolerance A positive number: the largest breach of the optimality conditions at which a
#'   solver stops, as a share of `lambda`.
#' @param max_iterations A whole number: the most steps for one value of `lambda`. `NULL` is 5,000,
#'   or 100,000 for `solver = "ipiano"`.
#' @param path_length A whole number, at least 2: the values of `lambda` in an automatic path. It
#'   ends sooner once cross-validation shows overfitting, or a regression all but interpolates.
#' @param path_ratio A number between 0 and 1: the path's last `lambda` over its first. `NULL` is
#'   0.01 for a linear model with more features than rows, and otherwise 0.0001.
#' @param landmarks A whole number: the most training rows that a kernel model takes as features.
#' @param reach A positive number or `Inf`. The term that `c1` weights is quadratic up to this
#'   value of a plane, and constant from twice it. The margins are at 1.
#' @return A list of class `twin_control`, for the `control` argument of [twin_svm()].
#' @examples
#' twin_svm(mpg ~ ., mtcars, select = "bic", control = twin_control(path_length = 20))
#' @export
twin_control <- function(tolerance = 0.001, max_iterations = NULL, path_length = 100,
                         path_ratio = NULL, landmarks = 500, reach = 4) {
  structure(
    list(
      tolerance = check_positive(tolerance),
      max_iterations = check_count(max_iterations, null = TRUE),
      path_length = check_count(path_length, min = 2),
      path_ratio = check_number(path_ratio, 0, 1, open = c("min", "max"), null = TRUE),
      landmarks = check_count(landmarks),
      reach = if (identical(reach, Inf)) reach else check_positive(reach)
    ),
    class = "twin_control"
  )
}

# A spec is the checked list of twin_svm()'s arguments that describe the model, not the data.
twin_options <- function() model_options(twin_svm.default)

# What other packages call these arguments.
twin_aliases <- c(
  C = "c2", cost = "c2", alpha = "ridge", nfolds = "folds", cross = "folds", k = "features",
  dfmax = "features", pmax = "features", standardize = "scale", family = "task",
  nlambda = "control = twin_control(path_length = )",
  lambda.min.ratio = "control = twin_control(path_ratio = )",
  tolerance = "control = twin_control(tolerance)", thresh = "control = twin_control(tolerance)",
  landmarks = "control = twin_control(landmarks = )",
  sigma = "kernel = kernel_rbf(gamma)", gamma = "kernel = kernel_rbf(gamma)",
  tau = "loss = loss_aroboss(tau = )",
  data = "twin_svm(formula, data)", formula = "twin_svm(formula, data)"
)

check_twin_dots <- function(...) {
  check_dots_empty(..., known = names(formals(twin_svm.default)), aliases = twin_aliases)
}

twin_spec <- function(...) {
  given <- list(...)
  spec <- complete_options(given, twin_svm.default, check_twin_dots)
  select <- selection_rule(spec, names(given))
  list(
    loss = check_twin_loss(spec$loss),
    open_loss = is.null(spec$loss),
    kernel = check_kernel(spec$kernel),
    lambda = check_lambda(spec$lambda),
    select = select,
    stops_early = select %in% c("cv", "1se"),
    published_boundary = identical(spec$intercept, "penalised") ||
      (select == "given" && !is.null(spec$loss)),
    features = check_count(spec$features, null = TRUE, arg = "features"),
    folds = check_count(spec$folds, min = 2, arg = "folds"),
    c1 = check_number(spec$c1, min = 0, arg = "c1"),
    c2 = check_positive(spec$c2, arg = "c2"),
    ridge = check_number(spec$ridge, min = 0, arg = "ridge"),
    epsilon = check_epsilon(spec$epsilon),
    class_weights = spec$class_weights,
    scale = spec$scale,
    intercept = check_choice(spec$intercept, c("free", "penalised"), "intercept"),
    solver = check_choice(spec$solver, c("auto", "ipiano"), "solver"),
    control = check_class(spec$control, "twin_control", "made by twin_control()", "control"),
    threads = resolve_threads(spec$threads),
    task = spec$task
  )
}

check_twin_loss <- function(loss) {
  loss <- check_loss(loss) %||% loss_aroboss()
  if (!loss_traits(loss, "classification")$smooth) {
    stop_sturdy("argument", c(
      "{.arg loss} must be differentiable, and {.code {format(loss)}} has a kink.",
      i = "Use one such as {.fn loss_aroboss}, {.fn loss_squared} or {.code loss_hinge(power = 2)}."
    ))
  }
  loss_curve(loss, 0, "classification")$loss
}

check_lambda <- function(lambda) {
  if (is.null(lambda)) {
    return(NULL)
  }
  if (!is.numeric(lambda) || length(lambda) == 0L || !all(is.finite(lambda) & lambda >= 0)) {
    stop_argument("lambda", "NULL, or finite numbers that are not negative", lambda)
  }
  sort(unique(as.double(lambda)), decreasing = TRUE)
}

check_epsilon <- function(epsilon) {
  if (is.null(epsilon)) {
    return(NULL)
  }
  if (!is.numeric(epsilon) || !length(epsilon) %in% 1:2 || !all(is.finite(epsilon) & epsilon > 0)) {
    stop_argument("epsilon", "NULL, or one or two positive numbers", epsilon)
  }
  as.double(epsilon)
}

# "cv", "1se", "bic", "features", or "given" for a single lambda.
selection_rule <- function(spec, given) {
  check_choice(spec$select, c("cv", "1se", "bic"), "select")
  if (is.null(spec$features)) {
    return(if (length(unique(spec$lambda)) == 1L) "given" else spec$select)
  }
  if (!is.null(spec$lambda) || "select" %in% given) {
    stop_sturdy("argument", c(
      "{.arg features} settles the penalty, so it cannot be used with {.arg lambda} or
       {.arg select}.",
      i = "Give one of them."
    ))
  }
  "features"
}

is_cross_validated <- function(spec) spec$select %in% c("cv", "1se")

# Fills in what was left to the data.
settle_twin_spec <- function(spec, design) {
  spec$task <- design$task
  if (spec$task == "classification" && !is.null(spec$epsilon)) {
    stop_sturdy("argument", c(
      "{.arg epsilon} is for regression, and this is a classification.",
      i = "Leave it out."
    ))
  }
  spec$kernel <- resolve_kernel(spec$kernel, ncol(design$x))
  wide <- is_linear(spec$kernel) && ncol(design$x) > nrow(design$x)
  spec$control$path_ratio <- spec$control$path_ratio %||% if (wide) 0.01 else 1e-4
  spec$control$max_iterations <- spec$control$max_iterations %||%
    if (spec$solver == "ipiano") 100000L else 5000L
  spec
}
