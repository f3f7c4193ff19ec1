#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics learn
#' @export
generics::learn

# What every tidy(), glance() and augment() method returns: a tibble where that package is
# installed, and otherwise a data frame. Takes data frames, named lists of columns or named columns.
# NULL columns are left out, and single values are recycled.
as_tidy_frame <- function(...) {
  columns <- list(...)
  if (is.null(names(columns))) columns <- do.call(c, lapply(columns, as.list))
  columns <- lapply(columns[!vapply(columns, is.null, NA)], unname)
  if (!requireNamespace("tibble", quietly = TRUE)) {
    return(as_plain_frame(columns))
  }
  tibble::as_tibble(columns)
}

as_plain_frame <- function(columns) {
  sizes <- vapply(columns, NROW, 0L)
  size <- c(sizes[sizes != 1L], 1L)[[1L]]
  columns[sizes != size] <- lapply(columns[sizes != size], rep, size)
  structure(columns, class = "data.frame", row.names = .set_row_names(size))
}

# `data` with the named columns of `...` added, which replace any of the same name. Row names that
# are not automatic become the column .rownames.
augment_frame <- function(data, ...) {
  data <- as_table(data, "data")
  added <- list(...)
  added <- added[!vapply(added, is.null, NA)]
  sizes <- vapply(added, NROW, 0)
  if (any(sizes != nrow(data))) {
    stop_sturdy("length", c(
      "{.arg data} has {nrow(data)} row{?s}, but there are results for {sizes[[1L]]}.",
      i = "Pass the data that the model was fitted to, or pass other rows as {.arg newdata}."
    ))
  }
  columns <- table_columns(data)
  columns$.rownames <- NULL
  columns[names(added)] <- added
  labels <- table_row_names(data)
  as_tidy_frame(c(if (is.character(labels)) list(.rownames = labels), columns))
}

# The cells `shown` of a matrix of coefficients, which has a column for each pair of classes.
tidy_coefficients <- function(values, shown, ...) {
  at <- which(shown, arr.ind = TRUE)
  as_tidy_frame(
    pair = colnames(values)[at[, 2L]], term = as.character(rownames(values))[at[, 1L]],
    estimate = values[at], ...
  )
}

# augment() for the data of a batch fit. `extra` is a list of columns over the rows that it used.
augment_training <- function(fit, data, extra = NULL) {
  remedy <- "Pass the data that it was fitted to as {.arg data}, or other rows as {.arg newdata}."
  if (is.null(data)) stop_sturdy("argument", c("The fit does not keep its data.", i = remedy))
  table <- as_table(data, "data")
  used <- match(seq_len(fit$size %||% max(fit$rows)), fit$rows)
  columns <- c(list(.fitted = fit$fitted, .resid = training_residuals(fit)), extra)
  frame <- rlang::exec(augment_frame, table, !!!lapply(columns, `[`, used))
  # A response such as scale(y) depends on the rows it is computed from, so it cannot be compared.
  observed <- if (is.name(fit$blueprint$formula$response)) held_response(fit$blueprint, table)
  if (!is.null(observed) && !isTRUE(all(residuals_of(observed[fit$rows], fit$y) == 0))) {
    stop_sturdy("argument", c(
      "{.var {fit$blueprint$response}} in {.arg data} is not the response that the model saw.",
      i = remedy
    ))
  }
  frame
}

augment_newdata <- function(fit, newdata, fitted = predict(fit, newdata), extra = NULL) {
  table <- newdata_table(fit$blueprint, newdata)
  observed <- held_response(fit$blueprint, table)
  residuals <- if (!is.null(observed)) residuals_of(observed, fitted)
  rlang::exec(augment_frame, table, .fitted = fitted, .resid = residuals, !!!extra)
}

# The formula's response, or NULL if there is no formula or `table` lacks its columns.
held_response <- function(blueprint, table) {
  wanted <- setdiff(all.vars(blueprint$formula$response), names(blueprint$formula$scope))
  if (length(wanted) > 0L && all(wanted %in% table_names(table))) {
    newdata_response(blueprint, table)
  }
}

residuals_of <- function(observed, fitted) {
  if (is.factor(fitted)) {
    as.double(as.character(observed) != as.character(fitted))
  } else if (is.numeric(observed)) {
    observed - fitted
  } else {
    rep(NA_real_, length(fitted))
  }
}
