# The functions and constants that a formula uses, saved as plain lists. Keeping the formula's
# environment would save everything that happened to be in it.

# What the function `code` reads from its environment, other than `except` and base R. Functions of
# packages are kept by name, and the user's own with what they read in turn.
capture_scope <- function(code, except = character(), callers = list()) {
  env <- environment(code)
  globals <- codetools::findGlobals(code, merge = FALSE)
  found <- c(
    mget(globals$functions, env, "function", list(NULL), inherits = TRUE),
    mget(setdiff(globals$variables, except), env, "any", list(NULL), inherits = TRUE)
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
      list(
        parts = c(formals(bare), list(body(bare))),
        scope = capture_scope(value, callers = replace(callers, name, list(value)))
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
  capture_scope(as.function(list(as.call(c(quote(list), calls))), env), except = inputs)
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
