# A tilt is a lower limit on the portfolio's score, raised for as long as the error allows.

# Halving the range of scores this often leaves the error within a few thousandths of its budget.
tilt_halvings <- 12L

tilt_options <- function(tilt, error_budget, market, first) {
  if (is.null(tilt) != is.null(error_budget)) {
    stop_sturdy("argument", c(
      "Give {.arg tilt} and {.arg error_budget} together.",
      i = "The budget is the expected tracking error that the tilt may use, such as 0.03."
    ))
  }
  if (!is.null(tilt)) {
    list(
      tilt = as_stock_scores(tilt, market, first, "tilt"),
      error_budget = check_shares(check_positive(error_budget), 0.3, "error_budget")
    )
  }
}

# The weights with the highest score found whose error per period is within `budget`. `weights` are
# the best without a tilt, and solve(mandate, start) gives others, or NULL.
tilted_weights <- function(weights, scores, budget, model, mandate, solve) {
  allowed <- scores[mandate$stocks]
  if (forecast_error(model, weights)$error > budget || all(allowed == allowed[1L])) {
    return(weights)
  }
  # Without their common level, scores in any unit are as easy to limit.
  if (mandate$budget[1L] == mandate$budget[2L]) scores <- scores - mean(allowed)
  allowed <- scores[mandate$stocks]
  mandate$rows <- rbind(mandate$rows, allowed)
  mandate$row_upper <- c(mandate$row_upper, Inf)
  floors <- mandate$row_lower
  shorts <- sum_of_largest(-mandate$lower, mandate$k)
  highest <- max(allowed * mandate$budget[2L], 0) + shorts * diff(range(allowed))
  range <- c(sum(scores * weights), highest)
  for (halving in seq_len(tilt_halvings)) {
    mandate$row_lower <- c(floors, mean(range))
    found <- solve(mandate, weights)
    within <- !is.null(found) && forecast_error(model, found)$error <= budget
    if (within) weights <- found
    range[if (within) 1L else 2L] <- mean(range)
  }
  weights
}
