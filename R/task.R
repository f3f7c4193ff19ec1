# Whether a fit classifies or regresses, and what follows from that for its response.

# `loss` is NULL or has `tasks` and `label`. `name` is the response's.
resolve_task <- function(y, loss = NULL, task = NULL, name = "y") {
  if (is.null(y)) {
    stop_sturdy("response", c(
      "There is no response.",
      i = "Pass {.arg y}, or name it on the left of the formula."
    ))
  }
  if (!is.null(task)) check_choice(task, c("classification", "regression"))
  if (!is.numeric(y)) {
    if (identical(task, "regression")) {
      stop_sturdy("task", c(
        "Regression needs numbers, but {.var {name}} holds classes such as
         {.val {as.character(y[1L])}}.",
        i = "Convert it to numbers, or leave {.arg task} out."
      ))
    }
    return("classification")
  }
  if (!is.null(task)) {
    return(task)
  }
  if (!has_two_values(y)) {
    return("regression")
  }
  if (length(loss$tasks) != 1L) {
    stop_sturdy("task", c(
      "{.var {name}} is numeric with only the values {min(y)} and {max(y)}, which could be classes
       or amounts.",
      i = "Set {.code task = \"classification\"} or {.code task = \"regression\"}, or make it a
           factor."
    ))
  }
  loss$tasks
}

has_two_values <- function(y) {
  length(unique(y[seq_len(min(length(y), 20L))])) <= 2L && length(unique(y)) == 2L
}

# The design with `task` set, and y a factor for classification.
with_task <- function(design, loss = NULL, task = NULL) {
  name <- design$blueprint$response
  y <- design$y
  task <- resolve_task(y, loss, task, name)
  if (!is.null(loss) && !task %in% loss$tasks) {
    stop_sturdy("task", c(
      "{.fn {loss$label}} is not a loss for {task}, the task for {.var {name}}.",
      i = "The losses for {task} are {.fn {losses_for(task)}}.",
      i = if (task == "regression") "If the values of {.var {name}} are classes, make it a factor."
    ))
  }
  if (task == "classification") {
    if (is.numeric(y)) {
      design$y <- y <- factor(y)
      design$blueprint$classes <- levels(y)
      check_categories(y, name, declared = TRUE)
    }
    if (nlevels(y) < 2L) {
      stop_sturdy("one_class", c(
        "{.var {name}} has only one class, {.val {levels(y)}}, in the rows that are used.",
        i = "Classification needs rows of at least two classes."
      ))
    }
  }
  design$task <- task
  design
}

# A multiplier per row, or NULL. `class_weights` is NULL, positive numbers named by class (others
# get 1), or "balanced" or "inverse", which give each class the same total of the case `weights`.
# The names may be any of `declared`, the classes that the data had before rows were left out.
class_row_weights <- function(y, class_weights, weights = NULL, declared = NULL) {
  if (is.null(class_weights)) {
    return(NULL)
  }
  if (!is.factor(y)) {
    stop_sturdy("argument", c(
      "{.arg class_weights} is for classification, and this is a regression.",
      i = "Use {.arg weights} to weight rows."
    ))
  }
  if (is.character(class_weights)) {
    check_choice(class_weights, c("balanced", "inverse"))
    totals <- if (is.null(weights)) tabulate(y, nlevels(y)) else vapply(split(weights, y), sum, 0)
    return(unname(sum(totals) / (sum(totals > 0) * totals))[y])
  }
  classes <- names(class_weights)
  valid <- is.numeric(class_weights) && all(is.finite(class_weights) & class_weights > 0)
  if (!valid || is.null(classes) || anyDuplicated(classes)) {
    wanted <- "\"balanced\", or positive numbers named by class"
    stop_argument("class_weights", wanted, class_weights)
  }
  unknown <- setdiff(classes, c(levels(y), declared))
  if (length(unknown) > 0L) {
    stop_sturdy("argument", c(
      "{.arg class_weights} names {.val {unknown}}, which no row has as its class.",
      i = "The classes are {.val {levels(y)}}."
    ))
  }
  c(as.double(class_weights), 1)[match(levels(y), classes, nomatch = length(classes) + 1L)][y]
}

design_class_weights <- function(design, class_weights) {
  class_row_weights(design$y, class_weights, design$weights, design$blueprint$classes)
}

# The weight of each row of a design or of a fit.
case_weights <- function(design) design$weights %||% rep(1, NROW(design$y %||% design$x))
