# Argument checks. Each returns the value in the type that the package works with.

# `open` names the ends of [min, max] that are excluded: "min", "max" or both.
check_number <- function(value, min = -Inf, max = Inf, open = NULL, whole = FALSE, null = FALSE,
                         arg = deparse(substitute(value))) {
  if (null && is.null(value)) {
    return(NULL)
  }
  valid <- is.numeric(value) && length(value) == 1L && is.finite(value) &&
    (if ("min" %in% open) value > min else value >= min) &&
    (if ("max" %in% open) value < max else value <= max) &&
    (!whole || (value == round(value) && abs(value) <= .Machine$integer.max))
  if (!valid) {
    limits <- c(
      if (min > -Inf) paste(if ("min" %in% open) "above" else "at least", min),
      if (max < Inf) paste(if ("max" %in% open) "below" else "at most", max)
    )
    kind <- if (whole) "one whole number" else "one finite number"
    stop_argument(arg, trimws(paste(kind, paste(limits, collapse = " and "))), value)
  }
  if (whole) as.integer(value) else as.double(value)
}

check_positive <- function(value, null = FALSE, arg = deparse(substitute(value))) {
  check_number(value, min = 0, open = "min", null = null, arg = arg)
}

check_count <- function(value, min = 1, null = FALSE, arg = deparse(substitute(value))) {
  check_number(value, min = min, whole = TRUE, null = null, arg = arg)
}

check_flag <- function(value, arg = deparse(substitute(value))) {
  if (!rlang::is_bool(value)) stop_argument(arg, "TRUE or FALSE", value)
  value
}

check_choice <- function(value, choices, arg = deparse(substitute(value))) {
  if (!rlang::is_string(value) || !value %in% choices) {
    stop_argument(arg, paste("one of", toString(dQuote(choices, FALSE))), value)
  }
  value
}

# `wanted` says how to make such an object.
check_class <- function(value, class, wanted, arg = deparse(substitute(value))) {
  if (!inherits(value, class)) stop_argument(arg, wanted, value)
  value
}

stop_argument <- function(arg, wanted, value) {
  stop_sturdy("argument", "{.arg {arg}} must be {wanted}, not {describe_value(value)}.")
}

describe_value <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (is.function(value)) {
    "a function (add brackets to call it)"
  } else if (is.atomic(value) && length(value) == 1L && !is.object(value)) {
    deparse(unname(value))
  } else {
    sprintf("an object of class %s and length %d", class(value)[1L], length(value))
  }
}

# Refuses anything in `...`. `known` holds the valid argument names, and `aliases` maps the names
# that other packages use to what to write here.
check_dots_empty <- function(..., known = character(), aliases = character()) {
  if (...length() == 0L) {
    return(invisible())
  }
  name <- c(...names(), "")[1L]
  if (is.na(name) || !nzchar(name)) {
    stop_sturdy("argument", c("There is an extra unnamed argument.", i = "Give it a name."))
  }
  known <- setdiff(known, "...")
  distance <- utils::adist(name, known, ignore.case = TRUE)
  suggestion <- if (name %in% names(aliases)) {
    aliases[[name]]
  } else if (any(distance <= min(nchar(name) - 1, max(2, nchar(name) / 3)))) {
    known[which.min(distance)]
  }
  stop_sturdy("argument", c(
    "There is no argument {.arg {name}}.",
    i = if (!is.null(suggestion)) "Did you mean {.code {suggestion}}?",
    i = if (is.null(suggestion) && length(known) > 0L) "The arguments are {.arg {known}}."
  ))
}
