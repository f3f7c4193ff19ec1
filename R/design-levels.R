# Factor levels in new data. A row with a level that training lacked is predicted as the average of
# its predictions at the known levels, each counted by its share of the training rows.

# Each value's position among `levels`, by label. It is NA for NA, and 0 for an unseen level.
match_levels <- function(column, levels, name) {
  if (column_kind(column, name) == "number" && identical(levels, c("FALSE", "TRUE"))) {
    column <- ifelse(column %in% 0:1, as.character(column == 1), column)
  }
  check_length(as.vector(column), NROW(column), name)
  codes <- if (is.factor(column)) {
    match(levels(column), levels)[column]
  } else {
    match(as.character(column), levels)
  }
  unseen <- if (anyNA(codes)) which(is.na(codes) & !is.na(column))
  if (length(unseen) > 0L) {
    labels <- unique(as.character(column[unseen])) # nolint: object_usage_linter.
    warn_sturdy("unseen_level", c(
      "{.var {name}} has {cli::qty(length(labels))}{?a level/levels} that the model has not
       seen: {.val {labels}}.",
      i = "The result for {length(unseen)} row{?s} is the average over the levels that it has seen."
    ))
    codes[unseen] <- 0L
  }
  codes
}

# For each column that is a factor, the share of the weight that each level has.
level_shares <- function(columns, weights) {
  lapply(unname(columns), function(column) {
    if (is.factor(column)) {
      totals <- if (is.null(weights)) {
        tabulate(column, nlevels(column))
      } else {
        vapply(split(weights, column), sum, 0, USE.NAMES = FALSE)
      }
      totals / sum(totals)
    }
  })
}

# Each level costs a prediction, and an average of this many is within a seventh of their spread.
max_averaged_levels <- 50L

# Copies of the `rows` that have a code of 0 in one of the `columns` at the positions `factors`.
# The copies come in blocks, one for each of `shares`, and hold known levels in place of the zeros.
#
# Each factor lays its levels along [0, 1] by their shares, and a block is a stretch in which no
# factor changes level. So several factors need the sum of their levels, and not the product.
copies_at_known_levels <- function(coding, columns, factors) {
  rows <- which(Reduce(`|`, lapply(columns[factors], `==`, 0L)))
  ends <- lapply(factors, function(j) {
    count <- length(coding$levels[[j]])
    cumsum(coding$shares[[j]] %||% rep(1 / count, count))
  })
  cuts <- unique(round(sort(c(0, unlist(ends))), 10L))
  if (length(cuts) > max_averaged_levels + 1L) cuts <- 0:max_averaged_levels / max_averaged_levels
  middles <- cuts[-1L] - diff(cuts) / 2
  copies <- lapply(columns, take_rows, rep(rows, length(middles)))
  copies[factors] <- Map(function(codes, end) {
    ifelse(codes == 0L, rep(findInterval(middles, end) + 1L, each = length(rows)), codes)
  }, copies[factors], ends)
  list(rows = rows, shares = diff(cuts), columns = copies)
}

# The mean of the blocks of rows of a matrix, which has a block for each of `shares`.
average_blocks <- function(values, shares) {
  size <- nrow(values) / length(shares)
  unname(rowsum(values * rep(shares, each = size), rep(seq_len(size), length(shares))))
}

# The decision values of the usable rows of design_newdata(). `decide` makes a matrix of them from
# coded rows. A kernel's value at the average of some levels is not its average over them.
decide_new <- function(new, decide) {
  decisions <- decide(new$x)
  unseen <- new$unseen
  if (length(unseen$rows) > 0L) {
    decisions[unseen$rows, ] <- average_blocks(decide(unseen$x), unseen$shares)
  }
  decisions
}
