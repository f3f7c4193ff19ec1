# The containers that users hold data in. A table is a data frame, a plain matrix or a dgCMatrix.

as_table <- function(x, arg) {
  if (is.data.frame(x)) {
    x
  } else if (isS4(x) && inherits(x, "Matrix")) {
    from_matrix_package(x)
  } else if (is.matrix(x) && is.atomic(x)) {
    if (is.object(x)) array(as.vector(unclass(x)), dim(x), dimnames(x)) else x
  } else if (is_column(x)) {
    column_table(x)
  } else if (is.list(x) && !is.object(x) && !is.null(names(x))) {
    sizes <- vapply(x, NROW, 0L)
    for (j in which(sizes != sizes[1L])) check_length(x[[j]], sizes[[1L]], names(x)[j])
    new_frame(x, sizes[[1L]])
  } else {
    stop_argument(arg, "a data frame, a matrix or a vector", x)
  }
}

is_column <- function(x) {
  !is.null(x) && length(dim(x)) < 2L && (is.atomic(x) || inherits(x, "POSIXlt"))
}

# A table of one column without a name.
column_table <- function(x) {
  frame <- new_frame(list(x), length(x))
  if (is.null(names(x)) || anyDuplicated(names(x))) return(frame)
  structure(frame, row.names = names(x))
}

new_frame <- function(columns, size) {
  structure(columns, class = "data.frame", row.names = .set_row_names(size))
}

from_matrix_package <- function(x) {
  loadNamespace("Matrix")
  if (!inherits(x, "sparseMatrix")) {
    return(as.matrix(x))
  }
  methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "CsparseMatrix")
}

# NULL if no column has a name.
given_names <- function(table) {
  if (is.data.frame(table)) names(table) else dimnames(table)[[2L]]
}

# Columns without a name are called as by as.data.frame().
table_names <- function(table) {
  names <- given_names(table) %||% character(ncol(table))
  blank <- which(is.na(names) | !nzchar(names))
  if (length(blank) > 0L) names[blank] <- paste0("V", blank)
  names
}

# NULL where they are automatic.
table_row_names <- function(table) {
  if (!is.data.frame(table)) {
    dimnames(table)[[1L]]
  } else if (.row_names_info(table) > 0L) {
    as.character(attr(table, "row.names"))
  }
}

# A plain named list.
table_columns <- function(table) {
  names <- table_names(table)
  if (isS4(table)) {
    check_memory(16 * prod(dim(table)), "Pass the sparse matrix as {.arg x}, without a formula.")
    table <- as.matrix(table)
  }
  columns <- if (is.matrix(table)) {
    lapply(seq_along(names), function(j) unname(table[, j]))
  } else {
    unclass(table)
  }
  attributes(columns) <- list(names = names)
  columns
}

as_double_matrix <- function(x) {
  if (!isS4(x) && !is.double(x)) storage.mode(x) <- "double"
  x
}

is_numeric_table <- function(table) {
  isS4(table) || (is.matrix(table) && (is.numeric(table) || is.logical(table)))
}

# Rows of a vector or a matrix.
take_rows <- function(x, rows) {
  if (length(dim(x)) == 2L) x[rows, , drop = FALSE] else x[rows]
}

check_length <- function(values, size, name) {
  if (NROW(values) != size) {
    stop_sturdy("length", c(
      "{.var {name}} has {NROW(values)} value{?s}, but the data have {size} row{?s}.",
      i = "Give one value per row."
    ))
  }
}

# Refuses `names` that hold one of `wanted` twice.
check_unique_names <- function(names, wanted = names) {
  if (anyDuplicated(names) == 0L) {
    return(invisible())
  }
  repeated <- intersect(names[duplicated(names)], wanted)
  if (length(repeated) > 0L) {
    stop_sturdy("duplicate_names", c(
      "More than one column is named {.var {repeated[1L]}}.",
      i = "Give each column its own name, for example with {.fn make.unique}."
    ))
  }
}

# The positions of `wanted` in `names`, the columns of the argument `arg`.
match_columns <- function(wanted, names, arg) {
  positions <- match(wanted, names)
  if (anyNA(positions)) stop_missing_columns(wanted[is.na(positions)], arg)
  check_unique_names(names, wanted)
  positions
}

stop_missing_columns <- function(absent, arg) {
  stop_sturdy("missing_column", c(
    "{.arg {arg}} has no {cli::qty(length(absent))}column{?s} {.var {absent}}.",
    i = "Columns are matched by name: check the spelling, or add what is missing."
  ))
}
