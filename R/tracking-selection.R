# From a model and a mandate to a portfolio.

# How many standard errors of the squared tracking error a unit of turnover must gain. On the first
# halves of the benchmark's markets, less only traded more, and more began to raise the error.
trade_evidence <- c(known_weights = 2, inferred_weights = 4.5)

# Returns list(weights, forecast, mandate, penalty).
#
# `relax` is "nothing", "turnover" or "all": what may give way if the mandate cannot hold. `earlier`
# is NULL, or a choice from the same model whose stocks are to be kept where possible.
choose_portfolio <- function(model, k, day, options, threads, relax = "nothing", earlier = NULL) {
  mandate <- new_mandate(k, model, day, options)
  size <- as.double(mandate$k)
  check_memory(8 * size * (6 * size + 3 * length(mandate$stocks)), "Lower {.arg k}.")
  if (relax == "all") {
    mandate <- with_possible_stocks(mandate)
  } else {
    check_mandate(if (relax == "nothing") mandate else replace(mandate, "max_turnover", Inf))
  }
  solve <- portfolio_solver(model, mandate$stocks, threads)
  penalty <- earlier$penalty %||% turnover_penalty(model, mandate, day, options, solve)
  mandate$penalty <- penalty[mandate$stocks]

  start <- earlier$weights
  if (is.null(start) && options$method == "twin") {
    start <- twin_selection(model$sample, mandate$stocks, mandate$k, threads)
  }
  may_sell <- is.null(start)
  # Holdings that are costly to leave are a better start than any other.
  settled <- !may_sell || mandate$k > 100L || any(mandate$penalty * mandate$current != 0)
  restarts <- if (may_sell) options$restarts %||% if (settled) 0L else 10L else 0L
  weights <- solve(mandate, start, may_sell, restarts)
  if (is.null(weights) && restarts == 0L) weights <- solve(mandate, restarts = 10L)
  if (!is.null(weights) && !is.null(options$tilt)) {
    weights <- tilted_weights(
      weights, scores_at(options$tilt, model, day$period, "tilt"),
      options$error_budget / sqrt(model$per_year), model, mandate,
      function(tilted, start) solve(tilted, start, may_sell)
    )
  }
  if (is.null(weights) && relax != "nothing") weights <- with_least_turnover(model, mandate, solve)
  if (is.null(weights) && relax == "all") weights <- with_widened_limits(model, mandate, solve)
  if (is.null(weights)) stop_joint_conflict(mandate, solve)
  list(
    weights = weights, forecast = forecast_error(model, weights), mandate = mandate,
    penalty = penalty
  )
}

# A function that gives a weight for every stock, or NULL if it finds no portfolio. The search
# starts from the stocks with a non-zero `start`, the largest first.
portfolio_solver <- function(model, stocks, threads) {
  risk <- model$objective %||% model$risk
  count <- length(risk$anchor)
  risk <- list(
    scenarios = risk$scenarios[, stocks, drop = FALSE], target = risk$target,
    specific = risk$specific[stocks], anchor = risk$anchor[stocks], downside = model$downside
  )
  function(mandate, start = NULL, may_sell = TRUE, restarts = 0L, closest = FALSE) {
    mandate$max_turnover <- mandate$max_turnover - mandate$forced
    sizes <- abs(as.double(start[stocks]))
    start <- order(-sizes)[seq_len(sum(sizes > 0))]
    found <- with_native_errors(
      native_select_stocks(risk, mandate, start, may_sell, restarts, closest, threads)
    )
    if (!is.null(found)) replace(numeric(count), stocks, found)
  }
}

# What a unit of each stock's turnover adds to the mean squared error per period.
#
# T periods estimate a squared error e^2 to within e^2 sqrt(2 / T). And for a trade to lower the
# annual error by its cost c, it must lower the square by 2 e c / sqrt(periods per year).
turnover_penalty <- function(model, mandate, day, options, solve) {
  cost <- options$trading_cost
  holds <- !is.null(day$current)
  if (!is.null(options$turnover_penalty)) {
    return(rep(holds * options$turnover_penalty, length(cost)))
  }
  invested <- any(c(day$current, day$outside) != 0)
  evidence <- trade_evidence[[if (model$known) 1L else 2L]] * (options$shrink && invested)
  # From cash, a cost that is the same for all stocks favours none.
  if (!invested) cost <- cost - min(cost)
  if (evidence == 0 && all(cost == 0)) {
    return(cost)
  }
  # The holdings may be far off, so e is that of a quick, free choice.
  mandate$rows <- mandate$rows[0L, , drop = FALSE]
  mandate$row_lower <- mandate$row_upper <- numeric()
  mandate$max_turnover <- Inf
  error <- forecast_error(model, solve(mandate) %||% model$risk$anchor)$error
  evidence * error^2 * sqrt(2 / model$periods) + 2 * error * cost / sqrt(model$per_year)
}
