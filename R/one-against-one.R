# The pairs of classes, a named column each, in the order that the core fits them. A positive
# decision value votes for the class in the second row.
class_pairs <- function(levels) {
  first <- seq_along(levels)
  later <- length(levels) - first
  pairs <- rbind(rep(first, later), sequence(later, first + 1L))
  colnames(pairs) <- paste(levels[pairs[1L, ]], levels[pairs[2L, ]], sep = "/")
  pairs
}

# The winning class for each row of a matrix with a column of decision values per pair.
vote <- function(decisions, levels) {
  structure(native_vote(decisions, length(levels)), levels = levels, class = "factor")
}
