# The pairs of classes, a named column each, in the order that the core fits them. A positive
# decision value votes for the class in the second row.
class_pairs <- function(levels) {
  first <- seq_along(levels)
  later <- length(levels) - first
  pairs <- rbind(rep(first, later), sequence(later, first + 1L))
  colnames(pairs) <- paste(levels[pairs[1L, ]], levels[pairs[2L, ]], sep = "/")
  pairs
}

# The winning class for each row of a matrix with a column of decision values per pair. A value
# within `tie_width` of 0 counts as 0, and so votes for the earlier level.
vote <- function(decisions, levels, tie_width = NULL) {
  if (!is.null(tie_width)) decisions[abs(decisions) <= tie_width] <- 0
  structure(native_vote(decisions, length(levels)), levels = levels, class = "factor")
}

# On discrete predictors many rows can lie exactly on the boundary, and the solver leaves their
# values a little to either side of 0. This is how far, given the training rows' `margins`.
tie_width <- function(margins, control) control$tolerance * min(1, mean(abs(margins)))
