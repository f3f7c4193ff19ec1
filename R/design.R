# A design is the checked form of a user's data, which every fitting function starts from:
#   x          an unscaled, finite double matrix or dgCMatrix; blueprint$features names its columns
#   y          a double vector, a factor without unused levels, or NULL
#   weights    positive doubles, or NULL
#   rows       the positions of its rows in the user's data
#   row_names  their names, or NULL where those are automatic
#   size       the number of rows in the user's data, used or not
#   na_action  the rows left out for NA, as stats::naresid() takes them, or NULL
#   blueprint  a plain list from which design_newdata() makes the same columns of new data
#
# A blueprint has
#   features, indicator    per column of x: its name, and whether it codes a factor
#   all_features, kept     the names with the constant columns, and the positions of the features
#   terms                  the term of each of all_features, or NULL: see feature_terms()
#   gaps                   how NA is filled in (see design-gaps.R), or NULL
#   sample                 some rows of the inputs: see with_sample()
#   response, classes      the response's name, and the levels that it declared, used or not
#   inputs, named          the user's columns that are read, and whether they had names
#   coding                 see learn_coding(); NULL if the inputs are all_features as they are
#   formula                `response` and `variables` (see read_formula()), their `scope`, the
#                          inputs that are `factors` (without rows), and whether it `reorders` them
#   precomputed, constant  whether x is a kernel; whether no column varies, and x is one of zeros

# `weights` and `subset` are quosures.
formula_design <- function(formula, data = NULL, weights = NULL, subset = NULL,
                           na.action = NULL, keep_constant = FALSE) { # nolint: object_name_linter.
  env <- environment(formula) %||% globalenv()
  table <- if (!is.null(data)) as_table(data, "data")
  columns <- if (is.null(table)) list() else table_columns(table)
  model <- read_formula(formula, as.character(names(columns)))
  response <- if (!is.null(model$response)) expression_text(model$response)
  y <- formula_response(model$response, columns, env)
  size <- nrow(table) %||% NROW(y %||% get0(model$inputs[1L], env))
  inputs <- find_inputs(model$inputs, columns, size, env, constants = !is.null(model$variables))
  selection <- select_rows(
    size, if (!is.null(table)) table_row_names(table),
    evaluate_argument(weights, columns, "weights"), evaluate_argument(subset, columns, "subset")
  )
  y <- select_response(y, response, size, selection)
  if (!selection$whole) inputs <- lapply(inputs, take_rows, selection$rows)
  values <- inputs
  if (!is.null(model$variables)) {
    values <- evaluate_variables(model$variables, inputs, length(selection$rows), env)
    model$variables <- freeze_variables(model$variables, values, inputs, env)
  }
  design <- columns_design(values, y, response, selection, na.action, keep_constant, model$layout)
  design$blueprint$inputs <- names(inputs)
  design <- with_sample(design, inputs, selection)
  design$blueprint$formula <- list(
    response = model$response, variables = model$variables,
    reorders = is.unsorted(match(names(inputs), names(columns)), na.rm = TRUE),
    factors = if (!is.null(model$variables)) lapply(Filter(is.factor, inputs), `[`, 0L),
    scope = capture_formula_scope(
      c(list(model$response), model$variables),
      c(names(columns), names(inputs), response_inputs(model$response, columns, size, env)), env
    )
  )
  design
}

formula_response <- function(response, columns, env) {
  if (is.null(response)) {
    return(NULL)
  }
  name <- expression_text(response)
  check_unique_names(names(columns), all.vars(response))
  if (is.call(response)) {
    return(with_formula_errors(eval(response, columns, env), sprintf("`%s`", name)))
  }
  y <- columns[[name]] %||% get0(name, env)
  if (is.null(y) || is.function(y)) stop_missing_columns(name, "data")
  y
}

response_inputs <- function(response, columns, size, env) {
  names(find_inputs(all.vars(response), columns, size, env, constants = TRUE))
}

evaluate_argument <- function(quosure, columns, arg) {
  if (is.null(quosure) || rlang::quo_is_null(quosure) || rlang::quo_is_missing(quosure)) {
    return(NULL)
  }
  columns <- columns[!duplicated(names(columns))]
  with_formula_errors(rlang::eval_tidy(quosure, columns), sprintf("`%s`", arg))
}

xy_design <- function(x, y = NULL, weights = NULL, subset = NULL,
                      na.action = NULL, # nolint: object_name_linter.
                      keep_constant = FALSE, precomputed = FALSE) {
  table <- as_table(x, "x")
  if (ncol(table) == 0L) stop_sturdy("argument", "{.arg x} must have at least one column.")
  selection <- select_rows(nrow(table), table_row_names(table), weights, subset)
  response <- if (!is.null(y)) "y"
  y <- select_response(y, response, nrow(table), selection)
  if (precomputed) {
    return(kernel_design(table, y, response, selection, na.action))
  }
  names <- table_names(table)
  check_unique_names(names)
  if (is_numeric_table(table)) {
    inputs <- as_double_matrix(if (selection$whole) table else take_rows(table, selection$rows))
    design <- matrix_design(inputs, names, y, response, selection, na.action, keep_constant)
  } else {
    inputs <- table_columns(table)
    if (!selection$whole) inputs <- lapply(inputs, take_rows, selection$rows)
    design <- columns_design(inputs, y, response, selection, na.action, keep_constant)
  }
  design <- with_sample(design, inputs, selection)
  design$blueprint$inputs <- names
  design$blueprint$named <- !is.null(given_names(table))
  design
}

select_response <- function(y, name, size, selection) {
  if (is.null(y)) {
    return(NULL)
  }
  y <- as_response(y, name)
  check_length(y, size, name)
  if (selection$whole) y else y[selection$rows]
}

response_gaps <- function(y, name, selection) {
  if (anyNA(y) || (is.double(y) && !is.finite(sum(y)))) {
    found <- missing_positions(y, name, selection$rows)
    if (length(found) > 0L) stats::setNames(list(found), name)
  }
}

# The design of a double matrix, which like `y` holds the rows of `selection`.
matrix_design <- function(x, names, y, response, selection, na_action, keep_constant) {
  selection <- omit_missing(
    selection, response_gaps(y, response, selection), na_action,
    missing_in_matrix(x, names, selection$rows), can_fill = !keep_constant
  )
  if (!is.null(selection$complete)) x <- take_rows(x, selection$complete)
  new_design(x, names, logical(length(names)), y, response, selection, keep_constant)
}

# The design of a named list of columns, which like `y` hold the rows of `selection`.
columns_design <- function(columns, y, response, selection, na_action, keep_constant,
                           layout = NULL) {
  names <- names(columns)
  kinds <- rep("number", length(columns))
  special <- which(!is_plain_number(columns))
  for (j in special) {
    kinds[j] <- column_kind(columns[[j]], names[j])
    if (kinds[j] != "category") columns[[j]] <- as_numbers(columns[[j]], kinds[j], names[j])
  }
  selection <- omit_missing(
    selection, response_gaps(y, response, selection), na_action,
    missing_in_columns(columns, selection$rows), can_fill = !keep_constant
  )
  if (!is.null(selection$complete)) columns <- lapply(columns, take_rows, selection$complete)
  for (j in which(kinds == "category")) {
    declared <- !is.character(columns[[j]])
    columns[[j]] <- as_categories(columns[[j]], keep_levels = keep_constant)
    check_categories(columns[[j]], names[j], declared)
  }
  size <- length(selection$rows)
  coding <- NULL
  if (is.null(layout) && all(kinds == "number") && all(lengths(columns) == size)) {
    x <- bind_numbers(columns, size)
    indicator <- logical(length(names))
  } else {
    coding <- learn_coding(columns, kinds, layout)
    if (!keep_constant) coding$shares <- level_shares(columns, selection$weights)
    x <- encode_columns(coding, columns, size)
    names <- term_names(coding, columns)
    indicator <- rep(is_factor_term(coding), coding$sizes)
  }
  # Any NA that is left will be filled in, so this only refuses Inf.
  missing_in_matrix(x, names, selection$rows)
  design <- new_design(x, names, indicator, y, response, selection, keep_constant, coding)
  # A stream codes its factors afresh, since their levels may grow.
  if (keep_constant) design$columns <- columns
  design
}

# `x` holds only the rows that stay, and `y` still all that were selected.
new_design <- function(x, names, indicator, y, response, selection, keep_constant, coding = NULL) {
  if (!is.null(selection$complete)) y <- y[selection$complete]
  classes <- levels(y)
  if (is.factor(y)) {
    y <- drop_levels(y)
    check_categories(y, response, declared = TRUE)
  }
  varying <- if (keep_constant) rep(TRUE, length(names)) else native_varying_columns(x)
  if (selection$fills) {
    unknown <- lengths(missing_in_matrix(x, seq_along(names), selection$rows)) == nrow(x)
    varying[as.integer(names(which(unknown)))] <- FALSE
  }
  constant <- !any(varying)
  kept <- if (constant) 1L else which(varying)
  if (constant) {
    x <- matrix(0, nrow(x), 1L)
  } else if (!all(varying)) {
    x <- x[, kept, drop = FALSE]
  }
  design <- list(
    x = x, y = y, weights = selection$weights, rows = selection$rows, size = selection$size,
    row_names = selection$row_names[selection$rows], na_action = selection$na_action,
    blueprint = list(
      features = names[kept], indicator = indicator[kept], all_features = names, kept = kept,
      response = response, classes = classes, named = TRUE,
      coding = if (!is.null(coding)) prune_coding(coding, varying),
      terms = if (!is.null(coding) && !keep_constant) column_terms(coding),
      precomputed = FALSE, constant = constant
    )
  )
  if (selection$fills) fill_design(design) else design
}

# Some rows of a design, for a fold. Its columns stay, so that other rows still match them, except
# in a precomputed kernel, which keeps those of the training rows `columns`.
design_rows <- function(design, rows, columns = rows) {
  if (design$blueprint$precomputed) {
    design$x <- design$x[rows, columns, drop = FALSE]
    for (field in c("features", "indicator", "kept")) {
      design$blueprint[[field]] <- design$blueprint[[field]][columns]
    }
  } else {
    design$x <- take_rows(design$x, rows)
  }
  for (field in c("y", "weights", "rows", "row_names")) design[field] <- list(design[[field]][rows])
  if (is.factor(design$y)) design$y <- drop_levels(design$y)
  design["na_action"] <- list(NULL)
  design
}
