# What the parsnip engine, the caret model and the mlr3 learners share.

# nolint start: object_name_linter.
.onLoad <- function(libname, pkgname) {
  rlang::on_package_load("parsnip", register_parsnip())
  rlang::on_package_load("mlr3", register_mlr3())
}
# nolint end

# Frameworks tune flat numbers and strings, where sturdy_svm() takes objects. This turns a named
# list of those into a spec: `loss` and `kernel` may be names, and their parameters and those of
# `downweight` stand beside them. As in sturdy_svm(), a model of which no part is set is automatic.
flat_spec <- function(flat, task) do.call(automatic_spec, nest_arguments(flat, task))

nest_arguments <- function(flat, task) {
  flat <- flat[!vapply(flat, is.null, NA)]
  nested <- flat[names(flat) %in% svm_options()]
  nested$task <- task
  nested$loss <- check_loss(made_by_name(flat[["loss"]], "loss"), arg = "loss")
  nested$kernel <- made_by_name(flat[["kernel"]], "kernel")
  nested["downweight"] <- list(check_downweight(flat[["downweight"]]))
  values <- flat[!rlang::names2(flat) %in% svm_options()]
  if (length(values) == 0L) {
    return(nested)
  }
  nested$kernel <- check_kernel(nested$kernel %||% kernel_rbf(), learnable = TRUE)
  nested$loss <- nested$loss %||%
    if (is_learned(nested$kernel)) automatic_losses(task)[[1L]] else default_loss(task)
  parameters <- unlist(tunable_parameters(nested), use.names = FALSE)
  rlang::exec(
    check_dots_empty, !!!values[!rlang::names2(values) %in% parameters],
    known = union(parameters, svm_options()), aliases = flat_aliases
  )
  set_parameters(nested, values)
}

flat_aliases <- c(
  C = "cost", sigma = "gamma", offset = "coef0", prob.model = "probability",
  class.weights = "class_weights", scaled = "scale"
)

# "hinge" or "loss_hinge" gives loss_hinge(). Anything but a name is left as it is.
made_by_name <- function(value, kind) {
  if (is.factor(value)) value <- as.character(value)
  if (!is.character(value)) {
    return(value)
  }
  prefix <- paste0(kind, "_")
  labels <- if (kind == "loss") Filter(Negate(is_cap), loss_labels()) else flat_kernel_labels()
  name <- check_choice(sub(prefix, "", value), sub(prefix, "", labels), kind)
  do.call(paste0(prefix, name), list())
}

flat_kernel_labels <- function() kernel_labels(c("learned", "vectors", "slopes"))

fit_flat <- function(x, y, weights, flat, na_action = NULL) {
  spec <- flat_spec(flat, if (is.numeric(y)) "regression" else "classification")
  fit_machine(xy_design(x, y, weights, NULL, na_action), spec)
}

# A column for each of `classes`. A resample may lack one, which then has probability 0.
all_probabilities <- function(probabilities, classes) {
  positions <- match(classes, colnames(probabilities), nomatch = ncol(probabilities) + 1L)
  padded <- cbind(probabilities, 0 * probabilities[, 1L])[, positions, drop = FALSE]
  dimnames(padded) <- list(NULL, classes)
  padded
}
