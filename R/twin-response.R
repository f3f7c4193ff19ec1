# The scale of the twin SVM's response.

# `y` scaled, or its classes counted from 0; `center` and `scale`; and `unit`, its scaled spread.
twin_response <- function(design, scale) {
  y <- design$y
  if (is.factor(y)) {
    return(list(y = as.integer(y) - 1, center = 0, scale = 1, unit = 1))
  }
  center <- native_weighted_quantile(y, design$weights, 0.5)
  spread <- bulk_spread(y - center, design$weights)
  divisor <- if (isTRUE(scale)) {
    spread
  } else if (isFALSE(scale) || all(y == center)) {
    1
  } else {
    native_weighted_moments(y, design$weights)[2L]
  }
  # Powers of a larger value would overflow, and a bounded loss cannot tell it from this one.
  deviations <- pmin(pmax(y - center, -1e30 * spread), 1e30 * spread)
  list(y = deviations / divisor, center = center, scale = divisor, unit = spread / divisor)
}

# The sd of the deviations that are not far out. Zeros do not count toward the typical deviation, so
# that the tail of a response that is mostly one value stays within reach.
bulk_spread <- function(deviations, weights) {
  moved <- deviations != 0
  if (!any(moved)) {
    return(1)
  }
  typical <- native_weighted_quantile(abs(deviations[moved]), weights[moved], 0.5)
  near <- abs(deviations) <= 5 * typical
  max(typical, native_weighted_moments(deviations[near], weights[near])[2L])
}

# The spread that `epsilon` should follow. The far values of a skewed response look like outliers,
# but they lie where the model predicts its own extremes, and outliers lie anywhere. If the rows
# that a pilot fit misses badly are such a tail, the spread widens to take them in. `pilot()` gives
# that fit's values.
spread_with_tail <- function(response, weights, pilot) {
  weights <- weights / min(mean(weights), 1)
  least <- max(5, 0.01 * sum(weights))
  if (sum(weights[abs(response$y) > 2 * response$unit]) < least) {
    return(response$unit)
  }
  fitted <- pilot()
  residuals <- response$y - fitted
  missed <- abs(residuals) > 2 * response$unit & abs(response$y) > 2 * response$unit
  count <- sum(weights[missed])
  # For outliers this is uniform between -1 and 1, with variance 1 / 3.
  extremity <- (sign(residuals) * (2 * weighted_ranks(fitted, weights) - 1))[missed]
  if (count < least || sum(weights[missed] * extremity) < max(0.6 * count, 3.5 * sqrt(count / 3))) {
    return(response$unit)
  }
  2 * native_weighted_quantile(abs(residuals[missed]), weights[missed], 0.5)
}

# The share of the weight below each value, with half of that of its ties.
weighted_ranks <- function(values, weights) {
  group <- match(values, sort(unique(values)))
  totals <- as.vector(rowsum(weights, group))
  ((cumsum(totals) - totals / 2) / sum(weights))[group]
}
