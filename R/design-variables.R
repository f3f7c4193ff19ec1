# A design's columns in the user's terms.

# For each column of a design's x, the name of the term that it codes: a variable, or a product.
feature_terms <- function(blueprint) {
  coding <- blueprint$coding
  if (!is.null(blueprint$terms)) {
    blueprint$terms[blueprint$kept]
  } else if (is.null(coding) || blueprint$constant) {
    blueprint$features
  } else {
    column_terms(coding)[coding$kept]
  }
}

# The same as an index, from 1 to the number of terms that have a column.
feature_variables <- function(blueprint) {
  terms <- feature_terms(blueprint)
  match(terms, unique(terms))
}

column_terms <- function(coding) {
  names <- coding$variables[first_variables(coding$terms)]
  products <- which(lengths(coding$terms) > 1L)
  names[products] <- vapply(coding$terms[products], function(term) {
    paste(coding$variables[term], collapse = ":")
  }, "")
  rep(names, coding$sizes)
}

# Averages over this many rows have a standard error under 5% of the rows' spread.
max_sample_rows <- 500L
# Wide data give fewer rows, so that the sample adds little to a saved model.
max_sample_cells <- 1e5

# The design with a `sample` in its blueprint, for var_imp() and partial_effects(): the positions
# of some of its `rows`, and their `table` as the user gave it. `inputs` is a matrix or a named list
# of columns, with the rows of `selection`.
with_sample <- function(design, inputs, selection) {
  blueprint <- design$blueprint
  plain <- is.null(blueprint$coding)
  width <- if (plain) stored_cells(design$x) / nrow(design$x) else length(inputs)
  rows <- spread_rows(nrow(design$x), min(max_sample_rows, max(20, max_sample_cells %/% width)))
  taken <- if (is.null(design$na_action)) rows else match(design$rows[rows], selection$rows)
  if (is.list(inputs)) {
    table <- new_frame(lapply(inputs, take_rows, taken), length(taken))
  } else {
    table <- take_rows(inputs, taken)
    dimnames(table) <- list(NULL, blueprint$all_features[seq_len(ncol(table))])
  }
  design$blueprint$sample <- list(rows = rows, table = table)
  design
}

# At most `count` of the rows 1 to `size`, one from each of as many even stretches. Its place in the
# stretch moves by the golden ratio, which falls in with no cycle in the data.
spread_rows <- function(size, count) {
  if (size <= count) {
    return(seq_len(size))
  }
  steps <- seq_len(count)
  before <- floor((steps - 1) * size / count)
  places <- steps * (sqrt(5) - 1) / 2
  lengths <- floor(steps * as.double(size) / count) - before
  as.integer(before + (places - floor(places)) * lengths) + 1L
}
