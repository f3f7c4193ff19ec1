# Missing predictors under `na.action = na.pass`. A gap is filled with the value that the rest of
# its row suggests, and each variable that has gaps in training gets a column that marks them.
#
# The blueprint's `gaps` holds, per coded column, its `center`, `scale`, `lower` and `upper`; the
# `precision` of those columns once standardised, or NULL to fill in the centres; and `marked`, the
# column whose gaps each indicator marks.

# The covariance takes time in the square of the columns, and needs more rows than columns.
max_modelled_columns <- 500L
# Keeps the covariance invertible beside the columns of a factor, and biases a fill by 2% at most.
gap_shrinkage <- 0.02
# With a fifth of the cells missing, each round of EM leaves about a third of the error before it.
gap_rounds <- 8L

# The design without NA in `x`. The indicators follow the other columns.
fill_design <- function(design) {
  blueprint <- design$blueprint
  if (blueprint$constant) {
    return(design)
  }
  gaps <- learn_gaps(design$x, case_weights(design))
  terms <- feature_terms(blueprint)
  incomplete <- native_nonfinite_columns(design$x)
  gaps$marked <- incomplete[!duplicated(terms[incomplete])]
  design$x <- fill_gaps(design$x, gaps)
  before <- length(blueprint$all_features)
  added <- before + seq_along(gaps$marked)
  names <- make.unique(c(blueprint$all_features, sprintf("%s_missing", terms[gaps$marked])))
  blueprint$terms <- c(blueprint$terms %||% blueprint$all_features, terms[gaps$marked])
  blueprint$all_features <- c(blueprint$all_features, names[added])
  blueprint$features <- c(blueprint$features, names[added])
  blueprint$indicator <- c(blueprint$indicator, rep(TRUE, length(added)))
  blueprint$kept <- c(blueprint$kept, added)
  blueprint$gaps <- gaps
  design$blueprint <- blueprint
  design
}

learn_gaps <- function(x, weights) {
  columns <- vapply(seq_len(ncol(x)), describe_known_cells, double(4L), x, weights)
  gaps <- list(
    center = columns[1L, ], scale = columns[2L, ], lower = columns[3L, ], upper = columns[4L, ]
  )
  if (ncol(x) > min(max_modelled_columns, nrow(x) / 2)) {
    return(gaps)
  }
  shares <- weights / sum(weights)
  standard <- standardise_cells(x, gaps)
  gaps$precision <- diag(ncol(x))
  for (round in seq_len(if (anyNA(standard)) gap_rounds else 1L)) {
    expected <- native_expect_gaps(standard, gaps$precision, shares)
    covariance <- crossprod(matrix(expected$filled, nrow(x)) * sqrt(shares)) + expected$uncertainty
    gaps$precision <- chol2inv(chol(covariance + diag(gap_shrinkage, ncol(x))))
  }
  gaps
}

# The mean, sd, minimum and maximum of the cells of a column that are neither missing nor wild.
describe_known_cells <- function(j, x, weights) {
  entries <- column_entries(x, j)
  values <- entries$values
  counts <- weights[entries$rows]
  if (length(values) < nrow(x)) {
    values <- c(values, 0)
    counts <- c(counts, sum(weights) - sum(counts))
  }
  known <- !is.na(values)
  bulk <- native_bulk(values[known], counts[known])
  known <- known & values >= bulk[1L] & values <= bulk[2L]
  moments <- native_weighted_moments(values[known], counts[known] / min(counts[known]))
  c(moments[1L], if (moments[2L] > 0) moments[2L] else 1, range(values[known]))
}

# Cells are held within their column's range, so that a wild one cannot spoil its row's gaps.
standardise_cells <- function(x, gaps) {
  across <- pmin(pmax(t(as.matrix(x)), gaps$lower), gaps$upper)
  t((across - gaps$center) / gaps$scale)
}

# `x` with its NA filled in, and the indicators after it. NaN and Inf stay.
fill_gaps <- function(x, gaps) {
  values <- if (isS4(x)) x@x else x
  cells <- which(is.na(values) & !is.nan(values))
  rows <- if (isS4(x)) x@i[cells] + 1L else (cells - 1L) %% nrow(x) + 1L
  columns <- if (isS4(x)) findInterval(cells - 1L, x@p) else (cells - 1L) %/% nrow(x) + 1L
  filled <- gaps$center[columns]
  if (!is.null(gaps$precision) && length(cells) > 0L) {
    incomplete <- unique(rows)
    standard <- standardise_cells(take_rows(x, incomplete), gaps)
    expected <- with_native_errors(native_expect_gaps(standard, gaps$precision, NULL))$filled
    shifts <- expected[match(rows, incomplete) + length(incomplete) * (columns - 1)]
    filled <- filled + gaps$scale[columns] * shifts
    filled <- pmin(pmax(filled, gaps$lower[columns]), gaps$upper[columns])
  }
  if (isS4(x)) x@x[cells] <- filled else x[cells] <- filled
  marks <- cbind(rows, match(columns, gaps$marked))[columns %in% gaps$marked, , drop = FALSE]
  shape <- c(nrow(x), length(gaps$marked))
  cbind(x, if (isS4(x)) {
    Matrix::sparseMatrix(marks[, 1L], marks[, 2L], x = rep(1, nrow(marks)), dims = shape)
  } else {
    replace(array(0, shape), marks, 1)
  })
}

# The features that are made from the user's columns, without the indicators of gaps.
coded_features <- function(blueprint) {
  blueprint$features[seq_len(length(blueprint$features) - length(blueprint$gaps$marked))]
}
