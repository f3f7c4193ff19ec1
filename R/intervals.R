# Conformal prediction intervals. Each held-out residual is divided by the noise that its row was
# expected to have, and the two ends of an interval are quantiles of those ratios.

# The `level`, or NULL if no interval is asked for.
check_interval <- function(interval, level, fit) {
  level <- check_number(level, 0, 1, open = c("min", "max"))
  if (check_choice(interval, c("none", "prediction")) == "none") {
    return(NULL)
  }
  if (fit$task != "regression") {
    stop_sturdy("argument", c(
      "Prediction intervals are for regression, and this is a classifier.",
      i = "For how sure a class is, use {.code type = \"prob\"}."
    ))
  }
  level
}

# A matrix of `fit`, `lwr` and `upr` for new rows, from their `fitted` values and coded predictors.
prediction_interval <- function(fit, fitted, x, level) {
  # The predictors would take long to hash, and the coefficients already depend on them.
  key <- list(fit[!names(fit) %in% c("training", "vectors")], dim(fit$training$x))
  model <- remembered(key, calibrate_intervals(fit))
  ends <- c(
    -conformal_quantile(-model$ratios, model$weights, (1 + level) / 2),
    conformal_quantile(model$ratios, model$weights, (1 + level) / 2)
  )
  ends <- fitted + outer(noise_at(model$noise, fitted, x), ends)
  ends[] <- pmin(pmax(ends, model$limits[1L]), model$limits[2L])
  cbind(fit = fitted, lwr = ends[, 1L], upr = ends[, 2L])
}

# Fewer residuals say next to nothing of their spread.
min_interval_rows <- 5L

calibrate_intervals <- function(fit) {
  # Without its own values, the fit is cross-validated, and learns its kernel in each fold.
  if (optimism(fit) > max_optimism && !is.null(fit$training$x)) fit$held_out <- NULL
  held <- held_out_values(fit)
  if (isTRUE(held$in_sample)) {
    stop_sturdy("no_held_out", c(
      "Intervals need held-out predictions, and this model keeps no rows to make them from.",
      i = "Fit it again if an earlier version saved it, or if its {.field training} was removed. A
           precomputed kernel can have at most {max_kept_kernel_rows} rows."
    ))
  }
  if (length(held$y) < min_interval_rows) {
    stop_sturdy("no_held_out", c(
      "Intervals need at least {min_interval_rows} rows, and this model has {length(held$y)}.",
      i = "Fit it to more rows."
    ))
  }
  # The interval is for a sound row, so errors in training must not widen it.
  sound <- which(judge_responses(held, fit)$trust >= 0.5)
  residuals <- (held$y - held$fitted)[sound]
  weights <- held$weights[sound] / mean(held$weights[sound])
  x <- if (!is.null(held$x)) take_rows(held$x, sound)
  noise <- learn_noise(residuals, held$fitted[sound], x, weights)
  list(
    noise = noise[names(noise) != "held_out"],
    ratios = optimism(fit) * residuals / noise$held_out,
    weights = weights, limits = hard_limits(held$y[sound], weights)
  )
}

# A learned kernel has seen the rows that it then holds out. By Akaike's final prediction error, new
# residuals are larger by its parameters' share of the rows. It has about three for each variable.
optimism <- function(fit) {
  if (is.null(fit$kernel$mixture) || is.null(fit$held_out)) {
    return(1)
  }
  1 + 3 * (max(feature_variables(fit$blueprint)) + 1) / length(fit$y)
}

# That holds while the share is small. At 0.3, one real table's new residuals are twice as large.
max_optimism <- 1.15

# The value that a new one stays below with probability `prob`. The weights average 1.
conformal_quantile <- function(values, weights, prob) {
  ranking <- order(values)
  count <- length(values)
  places <- (cumsum(weights[ranking]) - weights[ranking] / 2 + 0.5) / (count + 1)
  value <- stats::approx(places, values[ranking], prob, rule = 2L, ties = "ordered")$y
  if (prob <= places[count]) {
    return(value)
  }
  # The rows are too few to reach so far out, and the tail goes on as Student's t would.
  spread <- sqrt(mean(weights * values^2))
  value + spread * diff(stats::qt(c(places[count], prob), count - 1L))
}

# An end of the range at which a twentieth of the rows pile up, as amounts do at 0, is taken to be
# one that the response cannot pass. Ten rows keep a small table's ties from counting.
hard_limits <- function(y, weights) {
  ends <- range(y)
  piled <- vapply(ends, function(end) sum(weights[y == end]), 0) >= max(10, length(y) / 20)
  ifelse(piled, ends, c(-Inf, Inf))
}
