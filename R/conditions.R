# Conditions have the classes sturdysvm_<type>_<kind> and sturdysvm_<type>. Messages are cli
# markup, evaluated in the caller.

stop_sturdy <- function(kind, message, env = parent.frame()) {
  cli::cli_abort(message, class = condition_class("error", kind), call = NULL, .envir = env)
}

# `...` are fields for a handler to read.
warn_sturdy <- function(kind, message, env = parent.frame(), ...) {
  cli::cli_warn(message, ..., class = condition_class("warning", kind), .envir = env)
}

inform_sturdy <- function(kind, message, env = parent.frame()) {
  cli::cli_inform(message, class = condition_class("message", kind), .envir = env)
}

condition_class <- function(type, kind) {
  paste0("sturdysvm_", type, c(paste0("_", kind), ""))
}

# The core reports a bad argument as std::invalid_argument.
with_native_errors <- function(expr) {
  withCallingHandlers(
    expr,
    `std::invalid_argument` = function(error) stop_sturdy("argument", "{conditionMessage(error)}")
  )
}
