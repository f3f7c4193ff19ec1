# The functions and constants that a formula uses, saved as plain lists. Keeping the formula's
# environment would save everything that happened to be in it.

# What `globals$functions` and `globals$variables` name in `env`, other than base R. Functions of
# packages are kept by name, and the user's own with what they read in turn.
capture_scope <- function(globals, env, callers = list()) {
  found <- c(
    mget(globals$functions, env, "function", list(NULL), inherits = TRUE),
    mget(globals$variables, env, "any", list(NULL), inherits = TRUE)
  )
  scope <- list()
  for (name in unique(names(found))) {
    value <- found[[name]]
    if (identical(value, baseenv()[[name]]) || identical(value, callers[[name]])) next
    home <- if (is.function(value)) environment(value)
    scope[[name]] <- if (isNamespace(home) && identical(value, home[[name]])) {
      list(package = unname(getNamespaceName(home)))
    } else if (is.null(home) || isNamespace(home)) {
      list(value = value)
    } else {
      bare <- utils::removeSource(value)
      reads <- codetools::findGlobals(value, merge = FALSE)
      list(
        parts = c(formals(bare), list(body(bare))),
        scope = capture_scope(reads, home, replace(callers, name, list(value)))
      )
    }
  }
  scope
}

capture_formula_scope <- function(expressions, inputs, env) {
  calls <- unname(expressions[vapply(expressions, is.call, NA)])
  if (length(calls) == 0L) {
    return(list())
  }
  # codetools would take longer than a small fit.
  names <- unlist(lapply(calls, expression_names))
  called <- names(names) == "called"
  variables <- setdiff(names[!called], inputs)
  capture_scope(list(functions = unique(names[called]), variables = variables), env)
}

# The names that an expression looks up, each named "called" or "read".
expression_names <- function(expression) {
  if (!is.call(expression)) {
    return(if (is.name(expression) && nzchar(expression)) c(read = as.character(expression)))
  }
  parts <- unname(as.list(expression))
  if (!is.name(parts[[1L]])) {
    return(unlist(lapply(parts, expression_names)))
  }
  head <- as.character(parts[[1L]])
  arguments <- switch(head, `::` = NULL, `$` = parts[2L], parts[-1L])
  c(called = head, unlist(lapply(arguments, expression_names)))
}

# An environment that holds a captured scope.
revive_scope <- function(scope, parent = .BaseNamespaceEnv) {
  env <- new.env(parent = parent)
  for (name in names(scope)) {
    entry <- scope[[name]]
    env[[name]] <- if (!is.null(entry$package)) {
      get(name, asNamespace(entry$package))
    } else if (!is.null(entry$parts)) {
      as.function(entry$parts, revive_scope(entry$scope, env))
    } else {
      entry$value
    }
  }
  env
}
