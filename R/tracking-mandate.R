# What the native search must satisfy, for the stocks in `candidates`. `stuck` marks holdings that
# cannot be traded and so keep their weight.
new_mandate <- function(k, options, candidates, stuck) {
  current <- options$current %||% numeric(length(candidates))
  lower <- options$lower
  upper <- options$upper
  # Without a floor, the best weight for a stock that must be held could be zero.
  unfloored <- options$include & lower <= 0
  lower[unfloored] <- pmin(0.1 * options$budget[2L] / k, upper[unfloored])
  lower[stuck] <- upper[stuck] <- current[stuck]
  trading <- !is.null(options$current)
  list(
    k = min(k, sum(candidates)),
    lower = lower[candidates],
    upper = upper[candidates],
    required = which((options$include | stuck)[candidates]),
    sector = options$sector[candidates],
    sector_lower = options$sector_lower,
    sector_upper = options$sector_upper,
    budget = options$budget,
    current = current[candidates],
    max_turnover = if (trading) options$max_turnover - sum(abs(current[!candidates])) else Inf,
    turnover_penalty = if (trading) options$turnover_penalty else 0
  )
}

# Names the conflicts that simple sums reveal.
check_mandate <- function(mandate, options) {
  k <- mandate$k
  required <- mandate$required
  budget <- mandate$budget
  if (length(required) > k) {
    stop_infeasible("{length(required)} stocks must be held ({.arg include}), but {.arg k} is {k}.")
  }
  reach <- sum_of_largest(mandate$upper, k)
  if (reach < budget[1L] - 1e-10) {
    stop_infeasible("{.arg k} and {.arg max_weight} conflict: {k} stock{?s} can hold at most
                     {signif(reach, 4)}, but the weights must sum to {budget[1L]}.")
  }
  least <- if (length(required) > 0L) sum(mandate$lower[required]) else min(mandate$lower)
  if (all(mandate$lower >= 0) && least > budget[2L] + 1e-10) {
    stop_infeasible("{.arg min_weight} needs at least {signif(least, 4)} for the stocks to hold,
                     but the weights may sum to only {budget[2L]}.")
  }
  if (mandate$max_turnover < Inf) check_turnover_limit(mandate, options$max_turnover)
  if (!is.null(options$sector_names)) check_sector_limits(mandate, options$sector_names)
}

check_turnover_limit <- function(mandate, limit) {
  kept <- sum_of_largest(pmin(abs(mandate$current), pmax(mandate$upper, -mandate$lower)), mandate$k)
  least <- sum(abs(mandate$current)) - kept + max(mandate$budget[1L] - kept, 0)
  if (least > mandate$max_turnover + 1e-10) {
    stop_infeasible("{.arg max_turnover} is {limit}, but getting from {.arg current} to {mandate$k}
                     stock{?s} that may be held, within {.arg max_weight}, takes at least
                     {signif(limit + least - mandate$max_turnover, 4)}.")
  }
}

check_sector_limits <- function(mandate, names) {
  lower <- mandate$sector_lower
  if (all(mandate$lower >= 0)) lower <- pmax(lower, 0)
  if (sum(lower) > mandate$budget[2L] + 1e-10) {
    stop_infeasible("{.arg sector_min} sums to {sum(lower)}, but the weights may sum to only
                     {mandate$budget[2L]}.")
  }
  if (sum(mandate$sector_upper) < mandate$budget[1L] - 1e-10) {
    stop_infeasible("{.arg sector_max} sums to {sum(mandate$sector_upper)}, but the weights must
                     sum to {mandate$budget[1L]}.")
  }
  if (sum(lower > 0) > mandate$k) {
    stop_infeasible("{.arg sector_min} needs stocks from {sum(lower > 0)} sectors, but {.arg k}
                     is {mandate$k}.")
  }
  by_sector <- split(mandate$upper, factor(mandate$sector, seq_along(names)))
  short <- vapply(by_sector, sum_of_largest, 0, mandate$k) < lower - 1e-10
  if (any(short)) {
    stop_infeasible("The stocks that may be held in {.field {names[short]}} cannot reach
                     {.arg sector_min} under {.arg max_weight}.")
  }
}

sum_of_largest <- function(values, count) {
  values <- pmax(values, 0)
  sum(values[order(-values)[seq_len(min(count, length(values)))]])
}

# For a conflict that only the search found: names the limits without which there is a portfolio.
stop_joint_conflict <- function(risk, mandate) {
  sectors <- length(mandate$sector_lower)
  relaxations <- list(
    max_turnover = list(max_turnover = Inf),
    min_weight = list(lower = pmin(mandate$lower, 0)),
    max_weight = list(upper = pmax(mandate$upper, mandate$budget[2L])),
    sector_min = list(sector_lower = rep(-Inf, sectors)),
    sector_max = list(sector_upper = rep(Inf, sectors)),
    include = list(required = integer()),
    k = list(k = min(length(mandate$lower), 4L * mandate$k))
  )
  relaxed <- lapply(relaxations, utils::modifyList, x = mandate)
  relaxed <- Filter(function(other) !identical(other, mandate), relaxed)
  helps <- vapply(relaxed, function(m) !is.null(native_select_stocks(risk, m, NULL, 0L, 1L)), NA)
  stop_sturdy("infeasible", c(
    "Found no portfolio that satisfies all the constraints together.",
    i = if (any(helps)) "Loosening any one of {.arg {names(relaxed)[helps]}} would give one.",
    i = if (!any(helps)) "Loosen several of {.arg {names(relaxed)}}."
  ))
}

stop_infeasible <- function(conflict, env = parent.frame()) {
  stop_sturdy("infeasible", c(conflict, i = "Loosen one of these constraints."), env)
}
