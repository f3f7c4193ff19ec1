# Errors for a mandate that cannot hold.

# Names the conflicts that simple sums reveal.
check_mandate <- function(mandate) {
  if (length(mandate$unmet) > 0L) {
    stop_infeasible("{.arg limits} cannot hold for {.field {mandate$unmet}}, which cannot be bought
                     or must stay within {.arg min_weight} and {.arg max_weight}.")
  }
  k <- mandate$k
  required <- mandate$required
  budget <- mandate$budget
  if (length(required) > k) {
    stop_infeasible("{length(required)} stocks must be held, for {.arg include}, for {.arg limits}
                     or because they are suspended, but {.arg k} is {k}.")
  }
  reach <- sum_of_largest(mandate$upper, k)
  if (reach < budget[1L] - 1e-10) {
    stop_infeasible("{.arg k} and {.arg max_weight} conflict: under their limits, {k} stock{?s} can
                     hold at most {signif(reach, 4)}, but the weights must sum to {budget[1L]}.")
  }
  least <- if (length(required) > 0L) sum(mandate$lower[required]) else min(mandate$lower)
  if (all(mandate$lower >= 0) && least > budget[2L] + 1e-10) {
    stop_infeasible("{.arg min_weight} needs at least {signif(least, 4)} for the stocks to hold,
                     but the weights may sum to only {budget[2L]}.")
  }
  if (mandate$max_turnover < Inf) check_turnover_limit(mandate)
  for (limit in mandate$limits) {
    if (limit$kind == "groups") check_group_limits(mandate, limit)
  }
}

check_turnover_limit <- function(mandate) {
  kept <- sum_of_largest(pmin(abs(mandate$current), pmax(mandate$upper, -mandate$lower)), mandate$k)
  least <- mandate$forced + sum(abs(mandate$current)) - kept + max(mandate$budget[1L] - kept, 0)
  if (least > mandate$max_turnover + 1e-10) {
    stop_infeasible("{.arg max_turnover} is {mandate$max_turnover}, but getting from {.arg current}
                     to {mandate$k} stock{?s} that may be held, within {.arg max_weight}, takes at
                     least {signif(least, 4)}.")
  }
}

check_group_limits <- function(mandate, limit) {
  lower <- limit$lower
  if (all(mandate$lower >= 0)) lower <- pmax(lower, 0)
  if (sum(lower) > mandate$budget[2L] + 1e-10) {
    stop_infeasible("{.arg {limit$args[2L]}} sums to {signif(sum(lower), 4)}, but the weights may
                     sum to only {mandate$budget[2L]}.")
  }
  if (sum(limit$upper) < mandate$budget[1L] - 1e-10) {
    stop_infeasible("{.arg {limit$args[3L]}} sums to {signif(sum(limit$upper), 4)}, but the weights
                     must sum to {mandate$budget[1L]}.")
  }
  if (sum(lower > 0) > mandate$k) {
    stop_infeasible("{.arg {limit$args[2L]}} needs stocks from {sum(lower > 0)} sectors, but
                     {.arg k} is {mandate$k}.")
  }
  by_group <- split(mandate$upper, factor(limit$data[mandate$stocks], seq_along(lower)))
  short <- vapply(by_group, sum_of_largest, 0, mandate$k) < lower - 1e-10
  if (any(short)) {
    stop_infeasible("The stocks that may be held in {.field {limit$names[short]}} cannot reach
                     {.arg {limit$args[2L]}} under {.arg max_weight}.")
  }
}

sum_of_largest <- function(values, count) {
  values <- pmax(values, 0)
  sum(values[order(-values)[seq_len(min(count, length(values)))]])
}

# For a conflict that only the search found: names the limits without which there is a portfolio.
stop_joint_conflict <- function(mandate, solve) {
  relaxations <- list(
    max_turnover = list(max_turnover = Inf),
    min_weight = list(lower = pmin(mandate$lower, 0)),
    max_weight = list(upper = pmax(mandate$upper, mandate$budget[2L])),
    include = list(required = integer()),
    k = list(k = min(length(mandate$lower), 4L * mandate$k))
  )
  for (i in seq_along(mandate$limits)) {
    args <- mandate$limits[[i]]$args
    rows <- mandate$row_limit == i
    relaxations[[args[2L]]] <- list(row_lower = replace(mandate$row_lower, rows, -Inf))
    relaxations[[args[3L]]] <- list(row_upper = replace(mandate$row_upper, rows, Inf))
  }
  relaxed <- lapply(relaxations, utils::modifyList, x = mandate)
  relaxed <- Filter(function(other) !identical(other, mandate), relaxed)
  helps <- vapply(relaxed, function(other) !is.null(solve(other)), NA)
  stop_sturdy("infeasible", c(
    "Found no portfolio that satisfies all the constraints together.",
    i = if (any(helps)) "Loosening any one of {.arg {names(relaxed)[helps]}} would give one.",
    i = if (!any(helps)) "Loosen several of {.arg {names(relaxed)}}."
  ))
}

stop_infeasible <- function(conflict, env = parent.frame()) {
  stop_sturdy("infeasible", c(conflict, i = "Loosen one of these constraints."), env)
}
