# The checked arguments of online_svm(). Their names and defaults are those of its default method.

online_options <- function() model_options(online_svm.default)

check_online_dots <- function(...) {
  aliases <- c(
    svm_aliases[c("C", "sigma", "gamma", "kpar", "degree", "coef0", "epsilon", "type", "scaled")],
    buffersize = "budget", lambda = "rate", eta = "rate", data = "online_svm(formula, data)"
  )
  check_dots_empty(..., known = names(formals(online_svm.default)), aliases = aliases)
}

online_spec <- function(...) {
  spec <- complete_options(list(...), online_svm.default, check_online_dots)
  method <- check_choice(spec$method, c("adaptive", "ogd"), "method")
  if (is_precomputed(check_kernel(spec$kernel))) {
    stop_sturdy("argument", c(
      "A stream has no fixed rows for a precomputed {.arg kernel}.",
      i = "Pass the predictors, with a kernel such as {.fn kernel_rbf}."
    ))
  }
  if (method != "ogd" && !is.null(spec$rate)) {
    stop_sturdy("argument", c(
      "The adaptive method has no {.arg rate}: it finds its own steps.",
      i = "Leave it out, or set {.code method = \"ogd\"}."
    ))
  }
  unlimited <- method == "ogd" && identical(spec$budget, Inf)
  list(
    method = method,
    loss = refuse_nu_loss(check_loss(spec$loss, arg = "loss"), "on a stream"),
    kernel = spec$kernel,
    budget = if (unlimited) .Machine$integer.max else check_count(spec$budget, arg = "budget"),
    cost = check_positive(spec$cost, null = TRUE, arg = "cost"),
    rate = check_number(spec$rate, 0, 1, open = "min", null = TRUE, arg = "rate"),
    scale = scale_kind(spec$scale),
    threads = resolve_threads(spec$threads),
    task = spec$task
  )
}

scale_kind <- function(scale) {
  if (!rlang::is_bool(scale) && !identical(scale, "sd")) {
    stop_argument("scale", "TRUE, \"sd\" or FALSE", scale)
  }
  if (isTRUE(scale)) "robust" else if (isFALSE(scale)) "none" else scale
}

# So few rows may well have just one or two values, whatever the task.
fewest_telling_rows <- 10L

stream_task <- function(y, loss, task, name) {
  if (is.null(task) && is.numeric(y)) {
    if (identical(loss$tasks, "classification") && length(unique(y)) <= 2L) {
      task <- "classification"
    } else if (length(y) < fewest_telling_rows) {
      task <- "regression"
    }
  }
  resolve_task(y, loss, task, name)
}

# What the core reads on every call.
stream_settings <- function(spec, task, inputs) {
  published <- spec$method == "ogd"
  if (!published) check_memory(80 * spec$budget^2, "Lower {.arg budget}.")
  loss <- spec$loss %||% default_stream_loss(task, published)
  check_loss_task(loss, task)
  cost <- spec$cost %||% if (published) 100 else if (task == "regression") 3 else 1
  list(
    method = spec$method, loss = loss, default_loss = is.null(spec$loss), kernel = spec$kernel,
    one_column_kernel = resolve_kernel(spec$kernel, 1L), open_gamma = anyNA(spec$kernel$parameters),
    scale = spec$scale, cost = cost, budget = spec$budget,
    rate = spec$rate %||% min(1, first_step(loss, spec$kernel, task, inputs) / cost),
    warmup = if (published) 1024L else max(1024L, 2L * spec$budget)
  )
}

# Newton steps learn a quadratic loss in one pass, and only such a loss keeps the mean of a skewed
# response.
default_stream_loss <- function(task, published) {
  if (task == "classification") {
    loss_truncated(loss_hinge(2))
  } else if (published) {
    loss_tipl()
  } else {
    loss_truncated(loss_squared())
  }
}

# How far gradient descent may move the function at its first row, per unit of the loss's slope.
first_step <- function(loss, kernel, task, inputs) {
  steep <- max(abs(loss_curve(loss, c(-1, 1) %o% c(1.5, 100), task)$slope)) > 2
  diagonal <- traits_of(kernel)$diagonal(inputs)
  (if (steep) 0.5 else 5) / diagonal
}
