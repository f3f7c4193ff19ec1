# What gives way when events make a backtest's mandate impossible: first the limit on turnover, then
# the limits on groups and exposures. Each gives as little as it can.

# Drops the demands on single stocks that cannot be met, and leaves in cash what cannot be invested.
with_possible_stocks <- function(mandate) {
  mandate$k <- max(mandate$k, length(mandate$stuck))
  required <- mandate$required
  required <- required[order(!required %in% mandate$stuck, -mandate$lower[required])]
  mandate$required <- required <- utils::head(required, mandate$k)
  others <- mandate$upper[!seq_along(mandate$upper) %in% required]
  reach <- sum(mandate$upper[required]) + sum_of_largest(others, mandate$k - length(required))
  least <- if (all(mandate$lower >= 0)) sum(mandate$lower[required]) else -Inf
  mandate$budget <- c(min(mandate$budget[1L], reach), max(mandate$budget[2L], least))
  mandate
}

# A penalty far above any slope of the risk makes the search trade only what it must.
with_least_turnover <- function(model, mandate, solve, start = NULL) {
  if (mandate$max_turnover < Inf) {
    mandate$max_turnover <- Inf
    mandate$penalty[] <- 10 * stats::median(model$risk$specific) + 10 * sum(model$risk$target^2)
    solve(mandate, start, restarts = 1L)
  }
}

with_widened_limits <- function(model, mandate, solve) {
  unlimited <- replace(mandate, "max_turnover", Inf)
  closest <- solve(unlimited, closest = TRUE)
  if (is.null(closest)) {
    unlimited$budget[1L] <- 0
    return(solve(unlimited, closest = TRUE))
  }
  values <- drop(mandate$rows %*% closest[mandate$stocks])
  # The penalty leaves traces of this size on limits that can hold.
  trace <- 1e-7 * apply(abs(mandate$rows), 1L, max)
  low <- values < mandate$row_lower - trace
  high <- values > mandate$row_upper + trace
  mandate$row_lower[low] <- (values - trace)[low]
  mandate$row_upper[high] <- (values + trace)[high]
  solve(mandate, closest) %||% with_least_turnover(model, mandate, solve, closest) %||% closest
}

# The limits that a trade breaks, as a data frame of `limit`, `allowed` and `value`.
broken_limits <- function(choice, turnover, k, model, options) {
  weights <- choice$weights
  held <- weights != 0
  lines <- rbind(
    data.frame(
      limit = c("k", "budget", "max_turnover", "error_budget"),
      min = c(0, options$budget[1L], 0, 0),
      value = c(sum(held), sum(weights), turnover, choice$forecast$error * sqrt(model$per_year)),
      max = c(k, options$budget[2L], choice$mandate$max_turnover, options$error_budget %||% Inf)
    ),
    data.frame(
      limit = sprintf("weight %s", options$stocks[held]), min = options$lower[held],
      value = weights[held], max = options$upper[held]
    ),
    limit_table(choice$mandate$limits, weights)[c("limit", "min", "value", "max")]
  )
  allowed <- pmin(pmax(lines$value, lines$min), lines$max)
  broken <- abs(lines$value - allowed) > 1e-8 * pmax(1, abs(allowed))
  list2DF(list(limit = lines$limit[broken], allowed = allowed[broken], value = lines$value[broken]))
}
