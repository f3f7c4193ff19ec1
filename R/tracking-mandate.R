# What the native search must satisfy.

# `day` is list(period, current, outside, closed, stuck, ...) from trading_day(). The mandate's
# vectors cover its `stocks`, the positions of those that may be held.
new_mandate <- function(k, model, day, options) {
  status <- day_status(model, day, options)
  current <- day$current %||% numeric(length(status))
  limits <- lapply(options$limits, limit_at, model, day$period)
  single <- vapply(limits, function(limit) is.null(limit$rows), NA)
  floors <- Reduce(pmax, lapply(limits[single], `[[`, "lower"), -Inf)
  lower <- pmax(options$lower, floors)
  upper <- Reduce(pmin, lapply(limits[single], `[[`, "upper"), options$upper)
  # Without a floor, the best weight for a stock that must be held could be zero.
  unfloored <- options$include & lower <= 0
  lower[unfloored] <- pmin(0.1 * options$budget[2L] / k, upper[unfloored])
  demanded <- floors > 0 | upper < 0 & options$upper >= 0
  wanted <- options$include | demanded

  buyable <- !day$closed & (status == "candidate" | wanted & status %in% cautious_statuses)
  kept <- !day$closed & !buyable & current != 0 & status %in% keep_only_statuses
  upper[kept] <- pmin(upper, pmax(current, 0))[kept]
  lower[kept] <- pmin(pmax(lower, pmin(current, 0)), upper)[kept]
  # A stock that has just jumped stands in for no other, but a known weight is still worth holding.
  jumped <- setdiff(model$jumped, which(wanted))
  upper[jumped] <- pmin(upper, pmax(model$risk$anchor, current))[jumped]
  lower[day$stuck] <- upper[day$stuck] <- current[day$stuck]
  allowed <- (buyable | kept | day$stuck) & lower <= upper
  if (!any(allowed)) stop_no_candidate(status)

  joint <- limits[!single]
  rows <- do.call(rbind, c(list(matrix(0, 0L, length(status))), lapply(joint, `[[`, "rows")))
  sides <- function(side) as.double(unlist(lapply(joint, `[[`, side)))
  list(
    k = min(k, sum(allowed)), stocks = which(allowed), status = status,
    lower = lower[allowed], upper = upper[allowed],
    required = which((wanted | day$stuck)[allowed]), stuck = which(day$stuck[allowed]),
    unmet = options$stocks[demanded & !allowed], limits = limits,
    rows = rows[, allowed, drop = FALSE], row_lower = sides("lower"), row_upper = sides("upper"),
    row_limit = rep(which(!single), lengths(lapply(joint, `[[`, "lower"))),
    budget = options$budget, current = current[allowed],
    forced = sum(abs(c(current[!allowed], day$outside))),
    max_turnover = if (is.null(day$current)) Inf else options$max_turnover,
    penalty = numeric(sum(allowed))
  )
}

day_status <- function(model, day, options) {
  status <- model$status
  open <- status %in% c("candidate", cautious_statuses, keep_only_statuses)
  outsiders <- day$whole_index & model$risk$anchor == 0
  status[outsiders & status %in% c("candidate", "recent jump")] <- "not in the index"
  status[open & !day$universe] <- "not in the universe"
  status[open & options$exclude] <- "excluded"
  status[day$stuck] <- "suspended holding"
  status
}

# The facts of one period that a mandate needs: the holdings, the stocks that cannot be traded, the
# holdings among those, whether all members of the index are known, and the universe.
trading_day <- function(market, period, current, outside, idle, options) {
  closed <- is_closed(market$values[period, ], idle)
  index <- market$index_weights
  universe <- market$universe
  list(
    period = period, current = current, outside = outside, closed = closed,
    stuck = closed & (current %||% 0) != 0 & idle <= options$max_suspension,
    whole_index = !is.null(index) && index$whole[index$row[period]],
    universe = if (is.null(universe)) TRUE else universe$values[universe$row[period], ]
  )
}
