# Codes columns as a matrix the way e1071 does: the first factor gets a column per level, later ones
# treatment contrasts, or polynomial contrasts if they are ordered.
#
# A coding holds, per variable, `variables` (the names), `kinds`, `levels`, `ordered` and `widths`.
# Per term, it holds `terms` (the positions of the variables that it multiplies), `full` (for each
# of them, whether every level gets a column), `sizes` (its number of columns) and `plain` (whether
# it is one column of numbers as they are). A batch fit adds `shares`: see level_shares().

# `columns` hold numbers or factors. `layout` has `terms` and `full`, or is NULL for one term per
# column.
learn_coding <- function(columns, kinds, layout) {
  variables <- names(columns)
  names(columns) <- NULL
  levels <- lapply(columns, attr, "levels")
  counts <- lengths(levels)
  ordered <- counts > 0L
  ordered[ordered] <- vapply(columns[ordered], is.ordered, NA)
  widths <- lengths(columns) %/% NROW(columns[[1L]])
  terms <- layout$terms %||% as.list(seq_along(columns))
  full <- layout$full %||% rep(list(FALSE), length(terms))
  plain <- lengths(terms) == 1L & (counts == 0L & widths == 1L)[first_variables(terms)]
  sizes <- rep(1, length(terms))
  first <- TRUE
  for (term in which(!plain)) {
    count <- counts[terms[[term]]]
    if (first && any(count > 1L)) {
      full[[term]][which.max(count > 1L)] <- TRUE
      first <- FALSE
    }
    sizes[term] <- prod(widths[terms[[term]]], (count - !full[[term]])[count > 1L])
  }
  list(
    variables = variables, kinds = kinds, levels = levels, ordered = ordered, widths = widths,
    terms = terms, full = full, sizes = sizes, plain = plain
  )
}

first_variables <- function(terms) {
  unlist(terms)[cumsum(lengths(terms)) - lengths(terms) + 1L]
}

# Polynomials of a higher degree cannot be computed accurately.
max_polynomial_levels <- 95L

# How a variable enters a term: "number", "full", "treatment" or "polynomial".
contrast_of <- function(coding, variable, full) {
  count <- length(coding$levels[[variable]])
  if (count == 0L) {
    "number"
  } else if (full || count == 1L) {
    "full"
  } else if (coding$ordered[variable] && count <= max_polynomial_levels) {
    "polynomial"
  } else {
    "treatment"
  }
}

# The names of the coded columns.
term_names <- function(coding, columns) make.unique(unlist(names_by_term(coding, columns)))

names_by_term <- function(coding, columns) {
  variable_names <- function(variable, full) {
    name <- coding$variables[variable]
    levels <- coding$levels[[variable]]
    width <- coding$widths[variable]
    switch(contrast_of(coding, variable, full),
      number = if (width == 1L) name else paste0(name, colnames(columns[[variable]]) %||% 1:width),
      full = paste0(name, levels),
      treatment = paste0(name, levels[-1L]),
      polynomial = paste0(name, colnames(stats::contr.poly(length(levels))))
    )
  }
  cross <- function(left, right) as.vector(outer(left, right, paste, sep = ":"))
  names <- as.list(coding$variables[first_variables(coding$terms)])
  names[!coding$plain] <- lapply(which(!coding$plain), function(term) {
    variables <- coding$terms[[term]]
    full <- coding$full[[term]]
    if (length(variables) == 1L) {
      variable_names(variables, full)
    } else {
      Reduce(cross, Map(variable_names, variables, full))
    }
  })
  names
}

# Whether each term is a factor on its own.
is_factor_term <- function(coding) {
  lengths(coding$terms) == 1L & lengths(coding$levels)[first_variables(coding$terms)] > 0L
}

# The matrix of `size` rows. Factors may be given as their integer codes. NA fills a term's columns.
encode_columns <- function(coding, columns, size) {
  sizes <- coding$sizes
  check_memory(8 * size * sum(sizes), paste(
    "{.var {coding$variables[coding$terms[[which.max(sizes)]]]}} alone would take {max(sizes)}",
    "columns. Group rare levels, or pass a sparse matrix as {.arg x}."
  ))
  x <- matrix(0, size, sum(sizes))
  before <- cumsum(sizes) - sizes
  positions <- before[coding$plain] + 1
  numbers <- columns[unlist(coding$terms[coding$plain])]
  for (j in seq_along(numbers)) x[, positions[j]] <- numbers[[j]]
  for (term in which(!coding$plain)) {
    variables <- coding$terms[[term]]
    full <- coding$full[[term]]
    contrast <- if (length(variables) == 1L) contrast_of(coding, variables, full) else "product"
    if (contrast == "full" || contrast == "treatment") {
      level <- as.integer(columns[[variables]]) - (contrast == "treatment")
      rows <- which(level > 0L)
      x[rows + as.double(size) * (before[term] + level[rows] - 1L)] <- 1
      if (anyNA(level)) x[is.na(level), before[term] + seq_len(sizes[term])] <- NA
    } else {
      blocks <- Map(variable_block, variables, full, list(coding), list(columns))
      x[, before[term] + seq_len(sizes[term])] <- Reduce(row_products, blocks)
    }
  }
  x
}

variable_block <- function(variable, full, coding, columns) {
  column <- columns[[variable]]
  count <- length(coding$levels[[variable]])
  switch(contrast_of(coding, variable, full),
    number = as.matrix(column) + 0,
    full = outer(as.integer(column), seq_len(count), `==`) + 0,
    treatment = outer(as.integer(column), 2:count, `==`) + 0,
    polynomial = stats::contr.poly(count)[as.integer(column), , drop = FALSE]
  )
}

# Every column of `left` times every column of `right`.
row_products <- function(left, right) {
  left[, rep(seq_len(ncol(left)), ncol(right)), drop = FALSE] *
    right[, rep(seq_len(ncol(right)), each = ncol(left)), drop = FALSE]
}

# Numeric vectors side by side, in one copy.
bind_numbers <- function(columns, size) {
  x <- as.double(unlist(columns, use.names = FALSE))
  dim(x) <- c(size, length(columns))
  x
}

# Forgets the terms that have no column among `kept` (logical), so that new data need not have
# them. `coding$kept` becomes the kept positions among the columns of the remaining terms.
prune_coding <- function(coding, kept) {
  term_of <- rep(seq_along(coding$sizes), coding$sizes)
  active <- tabulate(term_of[kept], length(coding$sizes)) > 0L
  for (field in c("terms", "full", "sizes", "plain")) coding[[field]] <- coding[[field]][active]
  coding$kept <- which(kept[active[term_of]])
  coding
}
