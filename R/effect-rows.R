# The rows over which var_imp() and partial_effects() average. Both work through predict() on the
# user's own columns, so they serve every kind of fit, and a variable moves all the terms it is in.

# A model's `fit`, ready to predict from a `table` of its inputs, and that table's `weights`. `rows`
# are the table's positions among the rows that the fit used, if it is the fit's own sample.
effect_rows <- function(fit, data) {
  fit <- check_format(if (inherits(fit, "sturdy_tuning")) best_fit(fit) else fit)
  blueprint <- fit$blueprint
  if (blueprint$precomputed) {
    stop_sturdy("argument", "A fit with a precomputed kernel has no variables to examine.")
  }
  sample <- if (is.null(data)) blueprint$sample else sample_of_data(blueprint, data)
  if (is.null(sample)) {
    stop_sturdy("argument", c(
      "This model keeps no rows to average over.",
      i = "Pass some rows like those that it learnt from as {.arg data}."
    ))
  }
  fit$blueprint$named <- TRUE
  if (inherits(fit, "online_svm")) fit <- with_stream_calibration(fit)
  ordinary <- which(has_no_wild_cell(sample$table))
  rows <- sample$rows[ordinary]
  list(
    fit = fit, table = take_rows(sample$table, ordinary), rows = rows,
    weights = if (!is.null(rows)) fit$weights[rows]
  )
}

sample_of_data <- function(blueprint, data) {
  usable <- which(design_newdata(blueprint, data)$usable)
  if (length(usable) < 2L) stop_argument("data", "two or more rows that can be predicted", data)
  rows <- usable[spread_rows(length(usable), max_sample_rows)]
  list(table = input_table(blueprint, data, rows))
}

# Some `rows` of the columns of `data` that the model reads, under the model's names for them.
input_table <- function(blueprint, data, rows) {
  table <- newdata_table(blueprint, data)
  inputs <- used_inputs(blueprint)
  positions <- locate_inputs(blueprint, table, inputs)
  if (is_numeric_table(table)) {
    table <- table[rows, positions, drop = FALSE]
    dimnames(table) <- list(NULL, inputs)
    return(table)
  }
  columns <- lapply(table_columns(table)[positions], take_rows, rows)
  new_frame(stats::setNames(columns, inputs), length(rows))
}

# The user's columns, without those that were constant in training.
used_inputs <- function(blueprint) {
  coding <- blueprint$coding
  if (is.null(coding) || blueprint$constant) {
    return(intersect(blueprint$inputs, blueprint$features))
  }
  used <- sort(unique(unlist(coding$terms)))
  expressions <- blueprint$formula$variables
  if (is.null(expressions)) {
    return(blueprint$inputs[used])
  }
  intersect(blueprint$inputs, unlist(lapply(expressions[used], all.vars)))
}

# One wild cell would rule an average under a linear kernel, and the axis of a plot under any. A
# table in which most rows have one is sparse or heavy-tailed, and is left whole.
has_no_wild_cell <- function(table) {
  ordinary <- rep(TRUE, nrow(table))
  if (isS4(table)) {
    return(ordinary)
  }
  for (column in table_columns(table)) {
    known <- if (is.numeric(column) && is.null(dim(column))) which(!is.na(column))
    if (length(known) > 0L) {
      bulk <- native_bulk(as.double(column[known]), NULL)
      ordinary[known] <- ordinary[known] & column[known] >= bulk[1L] & column[known] <= bulk[2L]
    }
  }
  ordinary | mean(ordinary) < 0.5
}

check_variables <- function(variables, blueprint, arg = deparse(substitute(variables))) {
  if (!is.character(variables) || length(variables) == 0L || anyNA(variables)) {
    stop_argument(arg, "the names of one or more of the model's variables", variables)
  }
  known <- used_inputs(blueprint)
  unknown <- setdiff(variables, known)
  if (length(unknown) > 0L) {
    nearest <- known[order(utils::adist(unknown[1L], known, ignore.case = TRUE))]
    nearest <- utils::head(nearest, 5L)
    stop_sturdy("argument", c(
      "{.arg {arg}} names {.var {unknown[1L]}}, which is not a variable that the model uses.",
      i = "Those with the nearest names are {.var {nearest}}."
    ))
  }
  unique(variables)
}

input_column <- function(table, variable) {
  if (is.data.frame(table)) table[[variable]] else unname(table[, variable])
}

# The `rows` of a table, which may repeat, with the `values` of a named list in place of their own.
altered_rows <- function(table, rows, values) {
  if (is.data.frame(table)) {
    columns <- lapply(table, take_rows, rows)
    columns[names(values)] <- values
    return(new_frame(columns, length(rows)))
  }
  table <- take_rows(table, rows)
  for (variable in names(values)) table[, variable] <- values[[variable]]
  table
}

# predict() as a matrix. The rows are made up, so a warning about them would only mislead.
predict_quietly <- function(fit, table, type, threads) {
  values <- suppressWarnings(
    predict(fit, table, type = type, threads = threads),
    classes = "sturdysvm_warning"
  )
  if (is.factor(values)) values <- outer(as.integer(values), seq_len(nlevels(values)), `==`) + 0
  as.matrix(values)
}
