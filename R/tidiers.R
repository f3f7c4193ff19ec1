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

# What every tidy(), glance() and augment() method returns. Takes data frames, named lists of
# columns or named columns. NULL columns are left out, and single values are recycled.
as_tidy_frame <- function(...) {
  columns <- list(...)
  if (is.null(names(columns))) columns <- do.call(c, lapply(columns, as.list))
  tibble::as_tibble(lapply(columns[!vapply(columns, is.null, NA)], unname))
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
