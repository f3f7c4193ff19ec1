# From one window of returns to a model of the tracking error to come. Nothing here sees a later
# period or the holdings of the day, so a backtest can estimate its windows in any order.

least_tracking_periods <- 10L

# Returns a list of
#   status, cleaned   why each stock is or is not a candidate, and the returns that were ignored
#   jumped            the stocks whose history a real jump has outdated
#   risk              the forecast's model, whose anchor holds the index's weights
#   objective         what is minimised instead, if anything, and `downside`, its one-sided periods
#   sample            the cleaned returns, if the method needs them
# `known` is NULL, or the index's weights after the last period.
estimate_window <- function(market, known, options, threads) {
  if (all(market$index == market$index[1L])) {
    stop_sturdy("data", c("The index has the same return throughout.", i = "Check {.arg index}."))
  }
  per_year <- options$periods_per_year %||% periods_in_year(market$dates) %||% trading_days
  stocks <- stock_status(market, options, known)
  status <- stocks$status
  modelled <- stocks$modelled
  if (!any(status %in% c("candidate", cautious_statuses) & modelled)) stop_no_candidate(status)
  market$dates <- period_labels(market)
  if (!all(modelled)) market$values <- market$values[, modelled, drop = FALSE]
  market$values[market$values == -1] <- NA
  market$jumps <- data.frame(row = 0L, column = 0L, return = 0, kind = "")[0L, ]
  if (options$clean) market <- find_jumps(market, threads)

  sample <- without_errors(market)
  index <- native_index_weights(sample$values, sample$index, known[modelled], threads)
  confirmed <- confirmed_by_index(market, index$weights)
  if (any(confirmed)) {
    market$jumps$kind[confirmed] <- "real"
    sample <- without_errors(market)
    index <- native_index_weights(sample$values, sample$index, known[modelled], threads)
  }
  # It takes about a quarter to see what a jump has left of a stock's weight, unless that is known.
  jumped <- which(modelled)[recently_jumped(market, if (is.null(known)) per_year / 4 else 0)]
  if (is.null(known)) status[jumped[status[jumped] == "candidate"]] <- "recent jump"
  downside <- options$risk == "downside"
  list(
    status = status, cleaned = sample$cleaned, jumped = jumped, known = !is.null(known),
    periods = length(sample$index), per_year = per_year,
    risk = for_all_stocks(
      native_risk_model(sample$values, sample$index, index, downside, threads), modelled
    ),
    objective = if (!options$shrink) {
      for_all_stocks(native_sample_risk(sample$values, sample$index), modelled)
    },
    downside = if (downside) length(sample$index) else 0L,
    sample = if (options$method == "twin") c(sample[c("values", "index")], list(of = modelled))
  )
}

stop_no_candidate <- function(status) {
  stop_sturdy("data", c(
    "No stock can be bought: {toString(unique(status))}.",
    i = "A stock needs a value in the last row, and in {.arg min_history} of all rows."
  ))
}

# A stock that was not modelled may still be held. It is taken to be the index plus typical noise.
for_all_stocks <- function(risk, modelled) {
  if (!all(modelled)) {
    columns <- match(seq_along(modelled), which(modelled), nomatch = sum(modelled) + 1L)
    risk$scenarios <- cbind(risk$scenarios, risk$target)[, columns, drop = FALSE]
    risk$specific <- c(risk$specific, stats::median(risk$specific))[columns]
    risk$anchor <- c(risk$anchor, 0)[columns]
  }
  risk
}

# The model once the index's weights have become `weights`.
with_index_weights <- function(model, weights) {
  risk <- model$risk
  model$risk$target <- risk$target + drop(risk$scenarios %*% (weights - risk$anchor))
  model$risk$anchor <- weights
  model
}

# The last scenario is the move of the index alone.
model_betas <- function(model) {
  last <- length(model$risk$target)
  model$risk$scenarios[last, ] / model$risk$target[last]
}

# Selection favours the stocks and hedges that happened to look good, so the model's variance of its
# own choice is too low by a share that falls as estimation errors do. The constant was measured on
# the first halves of the benchmark's markets.
selection_optimism <- function(periods) 1 + 2 / sqrt(periods)

# Returns list(error, shares, slopes): the expected tracking error per period, each stock's share
# of it, and half the slope of its square in each weight.
forecast_error <- function(model, weights) {
  risk <- model$risk
  held <- which(weights != 0)
  gaps <- drop(risk$scenarios[, held, drop = FALSE] %*% weights[held]) - risk$target
  active <- weights - risk$anchor
  optimism <- selection_optimism(model$periods)
  slopes <- optimism * (drop(crossprod(risk$scenarios, gaps)) + risk$specific * active)
  variance <- optimism * (sum(gaps^2) + sum(risk$specific * active^2)) + risk$unavoidable
  # What the stocks do not explain of the index is shared out by their weight in it.
  parts <- active * slopes
  parts <- parts + (variance - sum(parts)) * risk$anchor / sum(risk$anchor)
  list(error = sqrt(variance), shares = parts / max(variance, 1e-300), slopes = slopes)
}

# What orders() needs to forecast the error of nearby weights on the same stocks.
local_risk <- function(model, weights, slopes) {
  held <- which(weights != 0)
  covariance <- crossprod(model$risk$scenarios[, held, drop = FALSE]) +
    diag(model$risk$specific[held], length(held))
  list(covariance = selection_optimism(model$periods) * covariance, slopes = slopes[held])
}
