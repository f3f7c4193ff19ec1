# The arguments of a default method that describe the model, not the data.
model_options <- function(method) {
  setdiff(names(formals(method)), c("x", "y", "...", "weights", "subset", "na.action"))
}

# The `given` options, with the method's defaults for the rest. `check_dots` refuses any others.
complete_options <- function(given, method, check_dots) {
  options <- model_options(method)
  known <- rlang::names2(given) %in% options
  if (!all(known)) rlang::exec(check_dots, !!!given[!known])
  c(given, lapply(formals(method)[setdiff(options, names(given))], eval, topenv()))
}
