# Which of the user's rows a fit uses.

# Applies `subset` and leaves out the rows of weight 0. Returns the positions of the rest (`rows`),
# their weights, and whether those are all the rows in order (`whole`).
select_rows <- function(size, row_names, weights, subset) {
  if (size == 0L) stop_no_rows("The data have no rows.")
  rows <- if (is.null(subset)) seq_len(size) else subset_positions(subset, size, row_names)
  if (length(rows) == 0L) stop_no_rows("{.arg subset} selects no rows.")
  if (!is.null(weights)) {
    if (!is.numeric(weights)) stop_argument("weights", "a numeric vector", weights)
    check_length(as.vector(weights), size, "weights")
    weights <- as.double(weights)[rows]
    invalid <- which(weights < 0 | is.infinite(weights) | is.nan(weights))
    if (length(invalid) > 0L) {
      stop_sturdy("weights", c(
        "{.arg weights} holds {weights[invalid[1L]]} in row {rows[invalid[1L]]}.",
        i = "Weights must be finite and not negative. A weight of 0 leaves a row out."
      ))
    }
    used <- is.na(weights) | weights > 0
    if (!any(used)) stop_no_rows("All {.arg weights} are 0.")
    rows <- rows[used]
    weights <- weights[used]
  }
  list(
    size = size, rows = rows, weights = weights, row_names = row_names,
    whole = is.null(subset) && length(rows) == size
  )
}

subset_positions <- function(subset, size, row_names) {
  if (is.logical(subset)) {
    if (length(subset) == 1L) subset <- rep(subset, size)
    check_length(subset, size, "subset")
    return(which(unname(subset)))
  }
  rows <- if (is.character(subset)) {
    match(subset, row_names %||% seq_len(size))
  } else if (is.numeric(subset) && !anyNA(subset) && (all(subset > 0) || all(subset < 0))) {
    seq_len(size)[subset]
  }
  if (is.null(rows) || anyNA(rows)) {
    wanted <- sprintf("a logical vector, row names, or row numbers from 1 to %d", size)
    stop_argument("subset", wanted, subset)
  }
  rows
}

stop_no_rows <- function(problem, env = parent.frame()) {
  stop_sturdy("no_rows", c(problem, i = "A fit needs at least one row to learn from."), env)
}

# The positions of NA in a vector, or the rows with NA in a matrix. Inf and NaN are errors.
# `rows` are the user's numbers for the rows.
missing_positions <- function(values, name, rows) {
  size <- NROW(values)
  if (is.double(values)) {
    found <- which(!is.finite(values))
    invalid <- found[is.nan(values[found]) | !is.na(values[found])]
    if (length(invalid) > 0L) {
      stop_sturdy("nonfinite", c(
        "{.var {name}} holds {values[invalid[1L]]} in row {rows[(invalid[1L] - 1L) %% size + 1L]}.",
        i = "Correct the value, or set it to {.code NA} to leave the row out."
      ))
    }
  } else {
    found <- which(is.na(values))
  }
  (found - 1L) %% size + 1L
}

# The stored values of column `j` of a dense or sparse matrix, and their rows.
column_entries <- function(x, j) {
  if (!isS4(x)) {
    return(list(values = x[, j], rows = seq_len(nrow(x))))
  }
  stored <- x@p[j] + seq_len(x@p[j + 1L] - x@p[j])
  list(values = x@x[stored], rows = x@i[stored] + 1L)
}

# missing_positions() for the columns of a double matrix that have any, as a named list.
missing_in_matrix <- function(x, names, rows) {
  columns <- native_nonfinite_columns(x)
  found <- lapply(columns, function(j) {
    entries <- column_entries(x, j)
    entries$rows[missing_positions(entries$values, names[j], rows[entries$rows])]
  })
  names(found) <- names[columns]
  found
}

# The same for a named list of columns. Inf is only noticed beside an NA.
missing_in_columns <- function(columns, rows) {
  if (!anyNA(columns, recursive = TRUE)) {
    return(list())
  }
  columns <- columns[vapply(columns, anyNA, NA)]
  Map(missing_positions, columns, names(columns), list(rows))
}

# Applies `na_action` to a selection. `gaps` and `predictor_gaps` list by column the positions that
# are NA, and na.pass keeps the latter if the model `can_fill` them. Adds whether it will (`fills`),
# the positions that stay (`complete`, NULL for all) and the record that stats::naresid() takes.
omit_missing <- function(selection, gaps, na_action, predictor_gaps = NULL, can_fill = FALSE) {
  if (anyNA(selection$weights)) gaps <- c(gaps, list(weights = which(is.na(selection$weights))))
  incomplete <- length(gaps) + length(predictor_gaps) > 0L
  kind <- if (incomplete || !is.null(na_action)) na_action_kind(na_action)
  selection$fills <- can_fill && identical(kind, "pass")
  if (selection$fills) kind <- "omit" else gaps <- c(predictor_gaps, gaps)
  if (length(gaps) == 0L) {
    return(selection)
  }
  omitted <- sort(unique(unlist(gaps, use.names = FALSE)))
  columns <- names(gaps)[order(-lengths(gaps))] # nolint: object_usage_linter.
  keep <- if (can_fill && !selection$fills && length(predictor_gaps) > 0L) {
    "{.code na.action = na.pass} fits and predicts rows with missing predictors."
  }
  if (kind %in% c("fail", "pass")) {
    stop_sturdy("missing_values", c(
      "{length(omitted)} row{?s} {?has/have} missing values, in {.var {columns}}.",
      i = "Fill them in, or leave the rows out with {.code na.action = na.omit}.",
      i = keep
    ))
  }
  if (length(omitted) == length(selection$rows)) {
    stop_sturdy("no_rows", c(
      "Every row has a missing value. {.var {columns[1L]}} has the most.",
      i = "Leave that column out, or fill in its values.",
      i = keep
    ))
  }
  inform_sturdy("missing_values", c(
    "Left out {length(omitted)} row{?s} with missing values in {.var {columns}}.",
    i = keep
  ))
  labels <- selection$row_names[selection$rows[omitted]] %||% selection$rows[omitted]
  selection$na_action <- structure(as.integer(omitted), names = labels, class = kind)
  selection$complete <- seq_along(selection$rows)[-omitted]
  selection$rows <- selection$rows[-omitted]
  selection$weights <- selection$weights[-omitted]
  selection
}

na_action_kind <- function(na_action) {
  na_action <- na_action %||% getOption("na.action", "na.omit")
  kinds <- c(na.omit = "omit", na.exclude = "exclude", na.fail = "fail", na.pass = "pass")
  for (name in names(kinds)) {
    if (identical(na_action, name) || identical(na_action, getExportedValue("stats", name))) {
      return(kinds[[name]])
    }
  }
  stop_sturdy("argument", c(
    "{.arg na.action} must be {.or {.code {names(kinds)}}}.",
    i = "To fill in missing values in a way of your own, do so before fitting."
  ))
}

# Spreads the results for the usable rows (a vector, factor or matrix) over all rows, with NA.
restore_rows <- function(values, usable) {
  if (all(usable)) {
    return(values)
  }
  positions <- cumsum(usable)
  positions[!usable] <- NA
  take_rows(values, positions)
}
