# The `rank` argument: a Nystrom approximation of the kernel.

# Each step factorises a matrix of this size.
max_rank <- 5000L

check_rank <- function(rank, solver) {
  if (is.null(rank)) {
    return(NULL)
  }
  rank <- check_count(rank)
  if (rank > max_rank) {
    stop_sturdy("argument", c(
      "{.arg rank} is {rank}, and can be at most {max_rank}.",
      i = "Lower it, or leave it out for the exact fit."
    ))
  }
  if (!identical(solver, "auto")) {
    stop_sturdy("argument", c(
      "A fit with {.arg rank} has its own solver, so {.arg solver} cannot be {.val {solver}}.",
      i = "Leave one of them out."
    ))
  }
  rank
}

# The rows from which the core draws its landmarks, and the weight that each stands for. They are
# sorted by their values, so the draw depends neither on chance nor on the order of the data.
landmark_candidates <- function(x, scaling, weights, rank) {
  if (is.null(rank)) {
    return(NULL)
  }
  keys <- native_row_keys(x, scaling)
  shares <- weights / sum(weights)
  count <- candidate_count(rank)
  if (count < nrow(x)) shares <- systematic_shares(shares, keys, count)
  rows <- which(shares > 0)
  rows <- rows[order(keys[rows])]
  list(rows = rows, weights = shares[rows])
}

candidate_count <- function(rank) 5 * rank + 5000
