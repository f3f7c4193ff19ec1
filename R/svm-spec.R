# A spec is the checked list of sturdy_svm()'s arguments that describe the model, not the data.
# Their names and defaults are those of the default method.

svm_options <- function() model_options(sturdy_svm.default)

# What other packages call these arguments.
svm_aliases <- c(
  C = "cost", sigma = "kernel = kernel_rbf(gamma)", gamma = "kernel = kernel_rbf(gamma)",
  kpar = "kernel = kernel_rbf(gamma)", degree = "kernel = kernel_polynomial(degree)",
  coef0 = "kernel = kernel_polynomial(coef0 = )", epsilon = "loss = loss_epsilon(epsilon)",
  class.weights = "class_weights", type = "task", scaled = "scale", prob.model = "probability",
  tolerance = "control = svm_control(tolerance)", tol = "control = svm_control(tolerance)",
  cachesize = "control = svm_control(cache_mb = )", cross = "tune_svm(folds = )",
  data = "sturdy_svm(formula, data)", formula = "sturdy_svm(formula, data)"
)

check_svm_dots <- function(...) {
  check_dots_empty(..., known = names(formals(sturdy_svm.default)), aliases = svm_aliases)
}

svm_spec <- function(...) {
  given <- list(...)
  spec <- complete_options(given, sturdy_svm.default, check_svm_dots)
  if (is.numeric(spec$cost) && length(spec$cost) > 1L) {
    stop_sturdy("argument", c(
      "{.arg cost} has several values, but as an argument it fixes one.",
      i = "To try them all, use {.fn tune_svm} with {.code grid = list(cost = )}."
    ))
  }
  list(
    loss = check_loss(spec$loss, arg = "loss"),
    kernel = check_kernel(spec$kernel %||% kernel_rbf(), learnable = TRUE),
    cost = check_positive(spec$cost, null = TRUE, arg = "cost"),
    class_weights = spec$class_weights,
    downweight = check_downweight(spec$downweight),
    scale = spec$scale,
    rank = check_rank(spec$rank, spec$solver),
    solver = check_choice(spec$solver, c("auto", "smo", "newton", "clipdcd", "adam"), "solver"),
    intercept = check_intercept(spec$intercept, spec$solver, "intercept" %in% names(given)),
    probability = check_flag(spec$probability, "probability"),
    control = check_class(spec$control, "sturdy_control", "made by svm_control()", "control"),
    threads = resolve_threads(spec$threads),
    task = spec$task
  )
}

# The same for a call that is automatic unless it names a part of the model.
automatic_spec <- function(...) {
  spec <- svm_spec(...)
  named <- names(Filter(Negate(is.null), list(...)))
  if (!any(c("loss", "kernel", "cost", "solver") %in% named)) spec$kernel <- kernel_learned()
  spec
}

# Fills in what was left to the task and the predictors.
settle_spec <- function(spec, design) {
  spec$task <- design$task
  if (is_learned(spec$kernel)) {
    spec$open_loss <- is.null(spec$loss)
    usual <- automatic_losses(design$task, nrow(design$x), nlevels(design$y))
    spec$losses <- if (spec$open_loss) usual else list(spec$loss)
    spec$loss <- spec$losses[[1L]]
    # Held-out predictions come with the fit, so its probabilities cost nothing.
    spec$probability <- spec$probability || (spec$open_loss && design$task == "classification")
  } else {
    spec$loss <- spec$loss %||% default_loss(design$task)
    spec$cost <- spec$cost %||% if (design$task == "regression") 3 else 1
  }
  spec$kernel <- resolve_kernel(spec$kernel, ncol(design$x))
  if (spec$probability) check_probability_task(design$task)
  check_solver(spec$solver, spec$loss, design$task)
  spec
}

check_intercept <- function(intercept, solver, given) {
  check_choice(intercept, c("free", "penalised"))
  if (solver != "clipdcd") {
    return(intercept)
  }
  if (given && intercept == "free") {
    stop_sturdy("argument", c(
      "{.arg solver} {.val clipdcd} moves one coefficient at a time, so {.arg intercept} cannot be
       {.val free}.",
      i = "Leave {.arg intercept} out, or use {.code solver = \"smo\"}."
    ))
  }
  "penalised"
}

check_solver <- function(solver, loss, task) {
  if (solver == "auto") {
    return(invisible())
  }
  traits <- loss_traits(loss, task)
  usable <- c(
    auto = TRUE, smo = traits$reweightable, newton = !traits$kinked,
    clipdcd = traits$reweightable, adam = traits$smooth
  )
  if (!usable[[solver]]) {
    stop_sturdy("argument", c(
      "{.arg solver} {.val {solver}} cannot minimise {.fn {loss$label}}.",
      i = "For this loss, use {.or {.val {names(which(usable))}}}."
    ))
  }
}

refuse_precomputed <- function(kernel) {
  if (is_precomputed(kernel)) {
    stop_sturdy("argument", c(
      "A precomputed {.arg kernel} cannot be used with a formula.",
      i = "Pass the kernel matrix as {.arg x} and the response as {.arg y}."
    ))
  }
}
