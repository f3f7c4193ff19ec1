# Makes a design's columns of new data. Returns `x` for the usable rows, `usable` and `row_names`
# for all rows, and with `response`, `y` for the usable rows, among which it is then not NA.
# Rows with unseen levels hold the average level in `x`, and `unseen` serves decide_new().
design_newdata <- function(blueprint, newdata, response = FALSE) {
  table <- newdata_table(blueprint, newdata)
  new <- if (blueprint$precomputed) {
    list(x = kernel_newdata(blueprint, table))
  } else if (blueprint$constant) {
    list(x = matrix(0, nrow(table), 1L))
  } else if (is.null(blueprint$coding)) {
    list(x = plain_newdata(blueprint, table))
  } else {
    coded_newdata(blueprint, table)
  }
  x <- if (is.null(blueprint$gaps)) new$x else fill_gaps(new$x, blueprint$gaps)
  unseen <- new$unseen
  if (!is.null(unseen)) {
    if (!is.null(blueprint$gaps)) unseen$x <- fill_gaps(unseen$x, blueprint$gaps)
    x[unseen$rows, ] <- average_blocks(unseen$x, unseen$shares)
  }
  usable <- (new$usable %||% TRUE) & finite_rows(x, blueprint$features)
  y <- NULL
  if (response) {
    y <- newdata_response(blueprint, table)
    usable[missing_positions(y, blueprint$response, seq_along(y))] <- FALSE
    y <- y[usable]
  }
  if (!all(usable)) x <- take_rows(x, usable)
  if (!is.null(unseen)) {
    unseen$x <- take_rows(unseen$x, rep(usable[unseen$rows], length(unseen$shares)))
    unseen$rows <- cumsum(usable)[unseen$rows[usable[unseen$rows]]]
  }
  list(x = x, usable = usable, row_names = table_row_names(table), y = y, unseen = unseen)
}

# A vector is one row if the model reads several columns.
newdata_table <- function(blueprint, newdata) {
  width <- length(if (blueprint$precomputed) blueprint$all_features else blueprint$inputs)
  if (width > 1L && is_column(newdata)) newdata <- t(newdata)
  as_table(newdata, "newdata")
}

# The positions in `table` of the inputs `wanted`: by name where both sides have names.
locate_inputs <- function(blueprint, table, wanted) {
  inputs <- blueprint$inputs
  names <- table_names(table)
  if (!is.null(given_names(table)) && (blueprint$named || all(inputs %in% names))) {
    return(match_columns(wanted, names, "newdata"))
  }
  if (isTRUE(blueprint$formula$reorders)) {
    stop_sturdy("missing_column", c(
      "{.arg newdata} has no column names, and the formula's order is not that of its data.",
      i = "Name the columns {.var {inputs}}."
    ))
  }
  if (length(names) != length(inputs)) {
    stop_sturdy("missing_column", c(
      "{.arg newdata} has {length(names)} column{?s}, but the model was given {length(inputs)}.",
      i = "Without names, columns are matched by position: pass the same ones in the same order."
    ))
  }
  match(wanted, inputs)
}

take_columns <- function(x, positions) {
  if (identical(positions, seq_len(ncol(x)))) x else x[, positions, drop = FALSE]
}

plain_newdata <- function(blueprint, table) {
  features <- coded_features(blueprint)
  positions <- locate_inputs(blueprint, table, features)
  if (is_numeric_table(table)) {
    return(as_double_matrix(take_columns(table, positions)))
  }
  columns <- table_columns(table)[positions]
  for (j in which(!is_plain_number(columns))) {
    columns[[j]] <- new_numbers(columns[[j]], "number", 1L, features[j])
  }
  bind_numbers(columns, nrow(table))
}

new_numbers <- function(column, kind, width, name) {
  if (NCOL(column) != width) {
    stop_sturdy("column_type", c(
      "{.var {name}} has {NCOL(column)} column{?s}, but had {width} when the model was fitted.",
      i = "Pass the same columns."
    ))
  }
  if (NROW(column) == 0L) matrix(0, 0L, width) else as_numbers(column, kind, name)
}

coded_newdata <- function(blueprint, table) {
  coding <- blueprint$coding
  size <- nrow(table)
  used <- unique(unlist(coding$terms))
  columns <- vector("list", length(coding$variables))
  values <- new_variables(blueprint, table, used)
  if (size == 0L) {
    return(list(x = matrix(0, 0L, length(coding$kept))))
  }
  columns[used] <- values
  usable <- rep(TRUE, size)
  with_unseen <- integer()
  ready <- is_plain_number(values) & coding$kinds[used] == "number" & coding$widths[used] == 1L
  for (j in used[!ready]) {
    name <- coding$variables[j]
    if (coding$kinds[j] == "category") {
      columns[[j]] <- match_levels(columns[[j]], coding$levels[[j]], name)
      if (is.null(blueprint$gaps)) usable <- usable & !is.na(columns[[j]])
      if (any(columns[[j]] == 0L, na.rm = TRUE)) with_unseen <- c(with_unseen, j)
    } else {
      columns[[j]] <- new_numbers(columns[[j]], coding$kinds[j], coding$widths[j], name)
    }
  }
  encode <- function(columns, size) take_columns(encode_columns(coding, columns, size), coding$kept)
  unseen <- NULL
  if (length(with_unseen) > 0L) {
    copies <- copies_at_known_levels(coding, columns, with_unseen)
    unseen <- copies[c("rows", "shares")]
    unseen$x <- encode(copies$columns, length(copies$rows) * length(copies$shares))
    columns[with_unseen] <- lapply(columns[with_unseen], pmax, 1L)
  }
  list(x = encode(columns, size), usable = usable, unseen = unseen)
}

# The values of the coding's variables at the positions `used`. NULL for expressions of no rows.
new_variables <- function(blueprint, table, used) {
  variables <- blueprint$formula$variables[used]
  wanted <- if (is.null(variables)) {
    blueprint$inputs[used]
  } else {
    intersect(blueprint$inputs, unlist(lapply(variables, all.vars)))
  }
  inputs <- table_columns(table)[locate_inputs(blueprint, table, wanted)]
  names(inputs) <- wanted
  if (is.null(variables)) {
    inputs
  } else if (nrow(table) > 0L) {
    # An expression such as as.integer(grade) must see the levels of training.
    factors <- blueprint$formula$factors
    for (name in intersect(names(factors), wanted)) {
      levels <- levels(factors[[name]])
      levels <- c(levels, setdiff(as.character(inputs[[name]]), c(levels, NA)))
      inputs[[name]] <- factor(inputs[[name]], levels, ordered = is.ordered(factors[[name]]))
    }
    env <- revive_scope(blueprint$formula$scope)
    if (nrow(table) > 1L) {
      return(evaluate_variables(variables, inputs, nrow(table), env))
    }
    # Given one row, poly(a, b) would take b for the degree.
    twice <- lapply(inputs, take_rows, c(1L, 1L))
    lapply(evaluate_variables(variables, twice, 2L, env), take_rows, 1L)
  }
}

# Whether each row of `x` is finite. NA is expected in new data, but Inf and NaN get a warning.
finite_rows <- function(x, names) {
  finite <- rep(TRUE, nrow(x))
  invalid <- character()
  for (j in native_nonfinite_columns(x)) {
    entries <- column_entries(x, j)
    finite[entries$rows[!is.finite(entries$values)]] <- FALSE
    if (any(is.infinite(entries$values) | is.nan(entries$values))) invalid <- c(invalid, names[j])
  }
  if (length(invalid) > 0L) {
    warn_sturdy("nonfinite", c(
      "{.arg newdata} holds Inf or NaN in {.var {invalid}}.",
      i = "The result is NA for those rows."
    ), columns = invalid)
  }
  finite
}

newdata_response <- function(blueprint, table) {
  response <- blueprint$formula$response
  if (is.null(response)) {
    stop_sturdy("response", c(
      "The model was not fitted with a formula, so {.arg newdata} cannot supply the response.",
      i = "Pass {.arg x} and {.arg y}."
    ))
  }
  scope <- blueprint$formula$scope
  columns <- table_columns(table)
  wanted <- setdiff(all.vars(response), names(scope))
  inputs <- columns[match_columns(wanted, names(columns), "newdata")]
  variables <- stats::setNames(list(response), blueprint$response)
  y <- evaluate_variables(variables, inputs, nrow(table), revive_scope(scope))[[1L]]
  as_response(y, blueprint$response)
}
