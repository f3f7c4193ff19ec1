# Turns each column that a user may hold into numbers or categories.

# One of "number", "category", "date", "time", or the units of a difftime.
column_kind <- function(column, name) {
  if (is.factor(column) || (NCOL(column) == 1L && (is.character(column) || is.logical(column)))) {
    "category"
  } else if (inherits(column, "Date")) {
    "date"
  } else if (inherits(column, "POSIXt")) {
    "time"
  } else if (inherits(column, "difftime")) {
    units(column)
  } else if (inherits(column, "integer64") && !isNamespaceLoaded("bit64")) {
    stop_sturdy("column_type", c(
      "{.var {name}} holds 64-bit integers, which R misreads without the bit64 package.",
      i = "Load it with {.code library(bit64)}."
    ))
  } else if (typeof(column) %in% c("double", "integer", "logical") && length(dim(column)) < 3L) {
    "number"
  } else {
    stop_sturdy("column_type", c(
      "{.var {name}} is of type {typeof(column)}, which a model cannot use.",
      i = "Turn it into columns of numbers or factors, or leave it out."
    ))
  }
}

# Whether each column is a bare vector of numbers, which needs no conversion.
is_plain_number <- function(columns) {
  vapply(columns, is.numeric, NA, USE.NAMES = FALSE) & lengths(lapply(columns, attributes)) == 0L
}

# A double vector or matrix from a column that must be of this `kind`, other than "category".
as_numbers <- function(column, kind, name) {
  if (is.logical(column) && (kind == "number" || all(is.na(column)))) {
    return(unclass(column) + 0)
  }
  found <- column_kind(column, name)
  calendar <- c(date = 86400, time = 1)
  if (kind %in% names(calendar) && found %in% names(calendar)) {
    as.double(column) * calendar[[found]] / calendar[[kind]]
  } else if (inherits(column, "difftime") && !kind %in% c("number", names(calendar))) {
    as.double(column, units = kind)
  } else if (kind == "number" && found == "number") {
    values <- as.double(column)
    if (NCOL(column) == 1L) values else array(values, dim(column), list(NULL, colnames(column)))
  } else {
    stop_column_kind(column, kind, name)
  }
}

stop_column_kind <- function(column, kind, name) {
  text <- as.character(column[!is.na(column)])
  example <- c(text[!is_number_text(text)], text)[1L] # nolint: object_usage_linter.
  wanted <- switch(kind, # nolint: object_usage_linter.
    number = "numbers", date = "dates", time = "date-times", "time differences"
  )
  stop_sturdy("column_type", c(
    "{.var {name}} must hold {wanted}, not {class(column)[1L]} values such as {.val {example}}.",
    i = "Convert it to the type that it had when the model was fitted."
  ))
}

# A factor. `keep_levels` keeps the levels that no row has.
as_categories <- function(column, keep_levels = FALSE) {
  if (is.logical(column)) {
    column <- new_factor(as.integer(column) + 1L, c("FALSE", "TRUE"))
  } else if (!is.factor(column)) {
    column <- as.character(column)
    levels <- sort_labels(unique(column))
    return(new_factor(match(column, levels), levels))
  }
  if (keep_levels) column else drop_levels(column)
}

new_factor <- function(codes, levels, class = "factor") {
  attributes(codes) <- list(levels = levels, class = class)
  codes
}

drop_levels <- function(values) {
  used <- tabulate(values, nlevels(values)) > 0L
  if (all(used)) values else new_factor(cumsum(used)[values], levels(values)[used], class(values))
}

# Alphabetical whatever the case, as in most locales, but the same in all of them.
sort_labels <- function(labels) {
  labels <- labels[!is.na(labels)]
  key <- iconv(enc2utf8(labels), "UTF-8", "ASCII", sub = "byte")
  upper <- "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
  folded <- chartr(upper, "abcdefghijklmnopqrstuvwxyz", key)
  labels[order(folded, key, decreasing = c(FALSE, TRUE), method = "radix")]
}

is_number_text <- function(text) {
  grepl("^ *[-+]?[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)? *$", text, perl = TRUE, useBytes = TRUE)
}

# Also with separators, brackets, or a percent or currency sign.
resembles_number <- function(text) {
  sign <- "(?:[-+($% ]|\\xc2[\\xa0\\xa3\\xa5]|\\xe2\\x82\\xac|\\xe2\\x88\\x92)*"
  digits <- "[.,]?[0-9](?:[0-9.,' ]|\\xc2\\xa0)*(?:[eE][-+]?[0-9]+)?"
  grepl(paste0("^", sign, digits, sign, "[)]?$"), text, perl = TRUE, useBytes = TRUE)
}

# Refuses categories that are really numbers, dates or identifiers. Text is held to a stricter test
# than `declared` categories: a factor, or the classes of a response.
check_categories <- function(values, name, declared) {
  labels <- levels(values)
  if (length(labels) > if (declared) 10L else 1L) {
    labels <- labels[tabulate(values, length(labels)) > 0L]
    check_not_numbers(labels, name, declared)
  }
  if (length(labels) > max(20, length(values) * if (declared) 0.9 else 0.5)) {
    stop_sturdy("identifier", c(
      "{.var {name}} has {length(labels)} different values in {length(values)} rows, such as
       {.val {labels[1L]}}, so it looks like an identifier or free text.",
      i = "Leave it out, convert it to numbers or dates, or group its values into fewer categories."
    ))
  }
}

check_not_numbers <- function(labels, name, declared) {
  if (!any(grepl("[0-9]", labels, useBytes = TRUE))) {
    return(invisible())
  }
  numeric <- resembles_number(labels)
  odd <- labels[!is_number_text(labels)]
  if (mean(numeric) > 0.5 && (!declared || (length(odd) > 0L && length(labels) > 10L))) {
    stop_sturdy("text_numbers", c(
      "{.var {name}} holds numbers as text, such as {.val {c(odd, labels)[1L]}}.",
      i = "Convert it to numbers: see {.arg dec} and {.arg na.strings} in {.fn read.csv}.",
      i = if (!declared) "If the values are categories, convert it with {.fn factor}."
    ))
  }
  dates <- grepl("^[0-9]{1,4}([-/.])[0-9]{1,2}\\1[0-9]{2,4}([ T]|$)", labels, useBytes = TRUE)
  if (!declared && mean(dates) > 0.5) {
    stop_sturdy("text_dates", c(
      "{.var {name}} holds dates as text, such as {.val {labels[dates][1L]}}.",
      i = "Convert it with {.fn as.Date}, or with {.fn factor} if they are categories."
    ))
  }
}

# A double vector, or a factor with all the levels that it declares.
as_response <- function(y, name) {
  if (inherits(y, "formula")) {
    stop_sturdy("response", c(
      "{.arg {name}} is a formula, but a formula must come before the data.",
      i = "Write {.code (formula, data)}, or after a pipe {.code (formula, data = _)}."
    ))
  }
  if (is.data.frame(y) && length(y) == 1L) y <- y[[1L]]
  if (isS4(y) && inherits(y, "Matrix")) y <- as.matrix(y)
  if (NCOL(y) != 1L) {
    stop_sturdy("response", c(
      "The response {.var {name}} has {NCOL(y)} columns.",
      i = "Give one column of numbers or classes."
    ))
  }
  if (column_kind(y, name) != "category") {
    return(as.double(y))
  }
  text <- is.character(y)
  y <- as_categories(y, keep_levels = TRUE)
  # Classes may be numbered, but many fractions are amounts.
  if (text && nlevels(y) > 10L && any(grepl(".", levels(y), fixed = TRUE, useBytes = TRUE))) {
    check_not_numbers(levels(y), name, declared = FALSE)
  }
  new_factor(as.integer(y), replace(levels(y), is.na(levels(y)), "NA"))
}
