# Returns a multiplier for each row's weight (`weights`), the `scores`, which rows were `flagged`,
# and the rule with its parameters settled (`downweight`).
downweight_rows <- function(downweight, design, scaling, threads) {
  if (design$blueprint$precomputed) {
    stop_sturdy("argument", c(
      "{.arg downweight} needs the predictors, and {.arg x} is a precomputed kernel.",
      i = "Compute {.fn bias_scores} from the predictors, and turn them into {.arg weights}."
    ))
  }
  sums <- bias_sums(downweight, design, scaling, threads)
  downweight$parameters[["sigma"]] <- sums$sigma
  rule <- as.list(downweight$parameters)
  flagged <- if (is.na(rule$percentile)) {
    flag_isolated(sums, rule$cutoff)
  } else {
    flag_lowest(sums, rule$percentile / 100)
  }
  list(
    weights = ifelse(flagged, rule$weight, 1), scores = sums$scores, flagged = flagged,
    downweight = downweight
  )
}

# The scores, and their parts. `others` is the mean of B^2 without a row's own term, which is
# `diagonal` times its share; `shares` are the rows' shares among the reference rows.
bias_sums <- function(downweight, design, scaling, threads) {
  rule <- as.list(downweight$parameters)
  size <- nrow(design$x)
  check_memory(8 * size * (3 * ncol(design$x) + 30), "Use fewer rows or columns.")
  sigma <- if (is.na(rule$sigma)) sqrt(ncol(design$x)) else rule$sigma
  weights <- case_weights(design)
  own <- weights / sum(weights)
  keys <- native_row_keys(design$x, scaling)
  count <- if (!is.na(rule$reference)) rule$reference else if (size > 50000L) 4000L else Inf
  shares <- if (count < size) systematic_shares(own, keys, count) else own
  others <- native_bias_sums(design$x, scaling, sigma, shares, threads)
  diagonal <- ncol(design$x)^2
  list(
    scores = sqrt(others + own * diagonal) / sigma^2, sigma = sigma, weights = weights,
    others = others, diagonal = diagonal, shares = shares, keys = keys
  )
}

# A sample of `count` rows at even steps of weight along `keys`, as each row's share of it.
systematic_shares <- function(shares, keys, count) {
  sorted <- order(keys)
  picks <- findInterval((seq_len(count) - 0.5) / count, cumsum(shares[sorted]), left.open = TRUE)
  tabulate(sorted[picks + 1L], length(shares)) / count
}

flag_isolated <- function(sums, cutoff) {
  most_copies <- 0.1
  group <- match(sums$keys, unique(sums$keys))
  copies <- rowsum(sums$shares, group, reorder = FALSE)[group]
  support <- pmax(sums$others + (sums$shares - pmin(copies, most_copies)) * sums$diagonal, 0)
  support < cutoff^2 * weighted_threshold(support, sums$weights, 0.5)
}

flag_lowest <- function(sums, share) {
  # This has the order of the scores, without the common term that would round isolated rows to a
  # tie. Copies of a row must tie, whatever the order in which their sums were taken.
  extra <- (sums$weights - min(sums$weights)) / sum(sums$weights)
  support <- signif(sums$others + extra * sums$diagonal, 9L)
  threshold <- function(share) weighted_threshold(support, sums$weights, share)
  support < threshold(share) | (share > 0 & support == 0 & threshold(0.5) > 0)
}

# The smallest of `values` that is not below quantile(rep(values, weights), share).
weighted_threshold <- function(values, weights, share) {
  sorted <- order(values)
  counts <- cumsum(weights[sorted] / min(1, weights))
  position <- 1 + share * (counts[length(counts)] - 1)
  values[sorted[sum(counts < position * (1 - 1e-12)) + 1L]]
}
