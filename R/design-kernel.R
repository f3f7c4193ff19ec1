# Designs whose x is a precomputed kernel, with a column for each training row.

kernel_design <- function(table, y, response, selection, na_action) {
  x <- as_kernel_values(table, "x")
  if (nrow(x) != ncol(x)) {
    stop_sturdy("precomputed", c(
      "A precomputed kernel must be square, but {.arg x} is {nrow(x)} by {ncol(x)}.",
      i = "Give the kernel's value for every pair of training rows."
    ))
  }
  names <- table_names(table)
  if (!selection$whole) x <- x[selection$rows, selection$rows, drop = FALSE]
  # A row with missing features shows as NA throughout its row and column, the diagonal included.
  unknown <- missing_positions(diag(x), "x", selection$rows)
  gaps <- c(if (length(unknown) > 0L) list(x = unknown), response_gaps(y, response, selection))
  selection <- omit_missing(selection, gaps, na_action)
  if (!is.null(selection$complete)) x <- x[selection$complete, selection$complete, drop = FALSE]
  check_kernel_values(x, names[selection$rows], selection$rows)
  design <- new_design(x, names[selection$rows], rep(TRUE, ncol(x)), y, response, selection, TRUE)
  design$blueprint[c("all_features", "kept", "precomputed")] <- list(names, selection$rows, TRUE)
  design
}

as_kernel_values <- function(table, arg) {
  if (isS4(table)) {
    check_memory(8 * prod(dim(table)), "A precomputed kernel is dense. Pass the features instead.")
  }
  x <- as.matrix(table)
  if (!is_numeric_table(x) && nrow(x) > 0L) stop_argument(arg, "a numeric kernel matrix", table)
  as_double_matrix(x)
}

check_kernel_values <- function(x, names, rows) {
  gaps <- missing_in_matrix(x, names, rows)
  if (length(gaps) > 0L) {
    stop_sturdy("precomputed", c(
      "The kernel {.arg x} is NA in row {rows[gaps[[1L]][1L]]} of column {.var {names(gaps)[1L]}}.",
      i = "Fill it in, or leave the row out with {.arg subset}."
    ))
  }
  # Loose enough for a kernel that was computed in single precision.
  if (native_asymmetry(x) > 1e-5) {
    stop_sturdy("precomputed", c(
      "A precomputed kernel must be symmetric, and {.arg x} is not.",
      i = "Its rows and columns must be the same training rows in the same order."
    ))
  }
}

# The columns of new rows' kernel values that belong to the rows that the fit used.
kernel_newdata <- function(blueprint, table) {
  x <- as_kernel_values(table, "newdata")
  names <- blueprint$all_features
  if (ncol(x) != length(names)) {
    stop_sturdy("precomputed", c(
      "{.arg newdata} has {ncol(x)} column{?s}, but the model was given {length(names)} row{?s}.",
      i = "For a precomputed kernel, pass new rows by all training rows."
    ))
  }
  positions <- match(names, colnames(x))
  if (anyNA(positions) || anyDuplicated(positions)) positions <- seq_along(names)
  take_columns(x, positions[blueprint$kept])
}
