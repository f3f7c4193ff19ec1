# A batch is the checked form of some rows of a stream: `x`, `y`, `row_names` and `na_action` as in
# a design, and the `blueprint` that the model has after them.
#
# Every level has its own column, which joins the others at the first row that is not zero in it.
# So the columns and their order do not depend on how the stream is cut into batches. The coding's
# `keys` tell its columns apart while their positions change.

first_batch <- function(design) {
  batch <- design[c("x", "y", "rows", "row_names", "na_action", "blueprint")]
  # The design has dropped the classes that may yet come.
  if (is.factor(batch$y)) batch$y <- factor(batch$y, design$blueprint$classes)
  coding <- design$blueprint$coding
  if (!any(coding$kinds == "category")) {
    return(batch)
  }
  columns <- lapply(design$columns, function(column) {
    if (is.factor(column)) drop_levels(column) else column
  })
  coding$full <- lapply(coding$full, function(full) rep(TRUE, length(full)))
  coding$kept <- integer()
  batch$blueprint$coding <- coding
  batch$blueprint <- with_levels(batch$blueprint, lapply(unname(columns), attr, "levels"))
  batch$x <- encode_columns(batch$blueprint$coding, columns, length(batch$y))
  admit_columns(batch, 0L)
}

next_batch <- function(fit, newdata, y) {
  blueprint <- fit$blueprint
  batch <- if (is.null(blueprint$coding)) ready_batch(blueprint, newdata, y)
  if (!is.null(batch)) {
    return(batch)
  }
  table <- newdata_table(blueprint, newdata)
  known <- length(blueprint$features)
  if (known < sum(blueprint$coding$sizes)) {
    blueprint <- with_levels(blueprint, blueprint$coding$levels)
  }
  batch <- tryCatch(
    read_batch(blueprint, table, y),
    sturdysvm_warning_unseen_level = function(warning) {
      read_with_new_levels(blueprint, table, y, fit$state$rows)
    }
  )
  if (!all(batch$usable)) batch <- omit_unusable(batch, table, fit$settings$na_action)
  if (ncol(batch$x) > known) admit_columns(batch, known) else batch
}

# The batch, if the rows are finite numbers in the model's columns, and otherwise NULL. For a single
# row, the general checks would take longer than learning from it.
ready_batch <- function(blueprint, newdata, y) {
  features <- blueprint$features
  if (is.data.frame(newdata)) {
    response <- blueprint$formula$response
    if (is.null(y) && is.name(response)) y <- .subset2(newdata, as.character(response))
    columns <- .subset(newdata, features)
    ready <- blueprint$named && !anyDuplicated(names(newdata)) && all(is_plain_number(columns))
    x <- if (ready) bind_numbers(columns, length(columns[[1L]]))
    row_names <- table_row_names(newdata)
  } else {
    x <- if (is.double(newdata) && !is.object(newdata)) newdata_table(blueprint, newdata)
    names <- dimnames(x)[[2L]]
    by_position <- is.null(names) && is.null(blueprint$formula)
    ready <- is.matrix(x) && ncol(x) == length(features) &&
      (by_position || identical(names, features))
    row_names <- dimnames(x)[[1L]]
  }
  plain <- if (is.factor(y)) !anyNA(levels(y)) else is.numeric(y) && is.vector(y)
  if (ready && plain && length(y) == nrow(x) && is.finite(sum(x, as.double(y)))) {
    list(x = x, y = y, row_names = row_names, blueprint = blueprint)
  }
}

read_batch <- function(blueprint, table, y) {
  batch <- withCallingHandlers(
    design_newdata(blueprint, table, response = is.null(y)),
    sturdysvm_warning_nonfinite = function(warning) {
      stop_sturdy("nonfinite", c(
        "{.arg newdata} holds Inf or NaN in {.var {warning$columns}}.",
        i = "Correct the value, or set it to {.code NA} to leave the row out."
      ))
    }
  )
  if (!is.null(y)) {
    y <- as_response(y, "y")
    check_length(y, length(batch$usable), "y")
    answered <- !seq_along(y) %in% missing_positions(y, "y", seq_along(y))
    if (!all(answered)) batch$x <- take_rows(batch$x, answered[batch$usable])
    batch$usable <- batch$usable & answered
    batch$y <- y[batch$usable]
  }
  batch$blueprint <- blueprint
  batch
}

# Only the rows that are learnt add levels, and which those are is known once all are readable.
read_with_new_levels <- function(blueprint, table, y, rows_seen) {
  coding <- blueprint$coding
  factors <- which(coding$kinds == "category")
  values <- new_variables(blueprint, table, factors)
  read <- function(rows) {
    levels <- coding$levels
    levels[factors] <- Map(function(j, column) {
      labels <- as.character(column[rows])
      grown <- union(levels[[j]], labels[!is.na(labels)])
      check_growth(grown, coding$variables[j], rows_seen + nrow(table), !is.character(column))
    }, factors, values)
    suppressWarnings(
      read_batch(with_levels(blueprint, levels), table, y),
      classes = "sturdysvm_warning_unseen_level"
    )
  }
  batch <- read(TRUE)
  if (all(batch$usable)) batch else read(batch$usable)
}

# A column per value would make the model grow with the stream.
check_growth <- function(labels, name, rows, declared) {
  if (length(labels) > 1L) check_not_numbers(labels, name, declared)
  if (length(labels) > max(200, rows / 2)) {
    stop_sturdy("identifier", c(
      "{.var {name}} has had {length(labels)} different values in {rows} rows, such as
       {.val {labels[1L]}}, so it looks like an identifier or a measurement.",
      i = "Leave it out, convert it to numbers, or group its values into fewer categories."
    ))
  }
  labels
}

# The blueprint that makes the model's columns, and after them all others of these levels.
with_levels <- function(blueprint, levels) {
  coding <- blueprint$coding
  admitted <- coding$keys[coding$kept]
  coding$levels <- levels
  names <- names_by_term(coding, NULL)
  coding$sizes <- lengths(names)
  coding$keys <- paste(rep(seq_along(names), coding$sizes), unlist(names))
  coding$kept <- union(match(admitted, coding$keys), seq_along(coding$keys))
  blueprint$coding <- coding
  blueprint$features <- unlist(names)[coding$kept]
  blueprint$indicator <- rep(is_factor_term(coding), coding$sizes)[coding$kept]
  blueprint
}

# Of the columns after the `known` ones, keeps those of plain numbers, and the others that are in
# use, in order of their first use.
admit_columns <- function(batch, known) {
  coding <- batch$blueprint$coding
  waiting <- setdiff(seq_len(ncol(batch$x)), seq_len(known))
  first <- vapply(waiting, function(j) match(TRUE, batch$x[, j] != 0), 0L)
  plain <- vapply(coding$terms, function(term) all(coding$kinds[term] != "category"), NA)
  term <- rep(seq_along(coding$sizes), coding$sizes)[coding$kept[waiting]]
  first[plain[term]] <- 0L
  kept <- c(seq_len(known), waiting[order(first, term, na.last = NA)])
  # A model needs a column, even if it is one of zeros.
  if (length(kept) == 0L) kept <- 1L
  batch$x <- batch$x[, kept, drop = FALSE]
  batch$blueprint$coding$kept <- coding$kept[kept]
  for (field in c("features", "indicator")) {
    batch$blueprint[[field]] <- batch$blueprint[[field]][kept]
  }
  batch
}

omit_unusable <- function(batch, table, kind) {
  blueprint <- batch$blueprint
  columns <- table_columns(table)
  read <- names(columns) %in% blueprint$inputs | !blueprint$named
  incomplete <- names(columns)[read & vapply(columns, anyNA, NA)]
  if (length(incomplete) == 0L) incomplete <- blueprint$response
  gaps <- stats::setNames(rep(list(which(!batch$usable)), length(incomplete)), incomplete)
  # The row past the end stands for the stream so far: a batch of only gaps is no error.
  selection <- list(rows = seq_len(nrow(table) + 1L), row_names = batch$row_names)
  batch$na_action <- omit_missing(selection, gaps, paste0("na.", kind))$na_action
  batch$row_names <- batch$row_names[batch$usable]
  batch
}
