# Losses, kernels and down-weighting rules hold their parameters as a named double vector, with NA
# for those that are left to the data.

as_parameters <- function(arguments) {
  vapply(arguments, function(value) as.double(value %||% NA), double(1L))
}

# The constructor's arguments, after `values` (a named list or vector) replace some `parameters`.
update_parameters <- function(parameters, values, label) {
  unknown <- setdiff(rlang::names2(values), names(parameters))
  if (length(unknown) > 0L) {
    stop_sturdy("argument", c(
      "{.fn {label}} has no parameter {.arg {unknown}}.",
      i = if (length(parameters) > 0L) "It has {.arg {names(parameters)}}."
    ))
  }
  arguments <- as.list(parameters)
  arguments[names(values)] <- as.list(values)
  lapply(arguments, function(value) if (!identical(is.na(value), TRUE)) value)
}

# The call that makes the object, with `first` as its first argument.
format_call <- function(label, parameters, digits, first = NULL) {
  defaults <- formals(getExportedValue("sturdysvm", label))[names(parameters)]
  shown <- parameters[!is.na(parameters) | !vapply(defaults, is.null, logical(1L))]
  values <- ifelse(is.na(shown), "NULL", as.character(signif(shown, digits)))
  paste0(label, "(", toString(c(first, sprintf("%s = %s", names(shown), values))), ")")
}

describe_open <- function(parameters) {
  open <- names(parameters)[is.na(parameters)]
  if (length(open) > 0L) paste("Chosen from the data:", toString(open))
}
