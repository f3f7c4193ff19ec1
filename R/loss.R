both_tasks <- c("classification", "regression")

# `name` and `parameters` are what the C++ loss reads; a NULL parameter becomes NA, which leaves it
# to the data. `label` is the constructor, and `formula` defines the loss for print().
new_loss <- function(name, parameters, tasks, formula, inner = NULL,
                     label = paste0("loss_", name)) {
  structure(
    list(
      name = name, parameters = as_parameters(parameters), inner = inner, label = label,
      tasks = tasks, formula = formula
    ),
    class = "sturdy_loss"
  )
}

# A loss that is another one under its own name, as loss_ramp() is the truncated hinge.
rename_loss <- function(loss, label, tasks = loss$tasks) {
  loss$label <- label
  loss$tasks <- tasks
  loss
}

loss_constructor <- function(label) getExportedValue("sturdysvm", label)

# Whether the constructor takes another loss as its first argument.
is_cap <- function(label) "h" %in% names(formals(loss_constructor(label)))

check_loss <- function(loss, null = TRUE, arg = deparse(substitute(loss))) {
  if (null && is.null(loss)) {
    return(NULL)
  }
  if (rlang::is_string(loss) && paste0("loss_", loss) %in% loss_labels()) {
    stop_sturdy("argument", c(
      "{.arg {arg}} must be a loss object, not the string {.val {loss}}.",
      i = "Write {.code {arg} = loss_{loss}()}."
    ))
  }
  check_class(loss, "sturdy_loss", "a loss such as loss_hinge() or loss_hawkeye()", arg)
}

check_loss_task <- function(loss, task) {
  if (!task %in% loss$tasks) {
    stop_sturdy("argument", c(
      "{.arg loss} is {.code {format(loss)}}, which is for {loss$tasks}, but the task is {task}.",
      i = "For {task}, use {.or {.fn {losses_for(task)}}}."
    ))
  }
  loss
}

# A loss with a kink at the margin is least for a constant wherever one class is the more likely
# throughout, so it cannot rank a rare class. With p = 1 there is no kink.
default_loss <- function(task) {
  if (task == "classification") loss_baen(p = 1) else loss_hawkeye()
}

loss_labels <- function() {
  sort(grep("^loss_", getNamespaceExports("sturdysvm"), value = TRUE))
}

# The loss that a constructor gives by default. A cap is put on the squared loss.
example_loss <- function(label) {
  constructor <- loss_constructor(label)
  if (is_cap(label)) constructor(loss_squared()) else constructor()
}

losses_for <- function(task) {
  Filter(function(label) task %in% example_loss(label)$tasks, loss_labels())
}

# Every parameter that can be set, under its argument's name; NA where it is left to the data.
loss_parameters <- function(loss) {
  if (is_cap(loss$label)) {
    return(c(loss_parameters(loss$inner), loss$parameters))
  }
  c(loss$inner$parameters, loss$parameters)[names(formals(loss_constructor(loss$label)))]
}

# `values` is a named list or vector. NA or NULL leaves a parameter to the data.
set_loss_parameters <- function(loss, values) {
  arguments <- update_parameters(loss_parameters(loss), values, loss$label)
  if (is_cap(loss$label)) {
    own <- names(arguments) %in% names(loss$parameters)
    arguments <- c(list(set_loss_parameters(loss$inner, arguments[!own])), arguments[own])
  }
  do.call(loss_constructor(loss$label), arguments)
}

# A list of flags: convex, smooth (differentiable), bounded, insensitive (has a zone of no loss).
loss_traits <- function(loss, task = loss$tasks[1L]) {
  native_loss_traits(loss, task == "classification")
}

# The value, slope, curvature and reweighting weight at `v`, and the loss with nothing left open.
loss_curve <- function(loss, v, task = loss$tasks[1L]) {
  native_loss_curve(loss, as.double(v), task == "classification")
}
