# Random streams whose predictors and response change in many ways. online.R and the tests use them.
#
# A stream is a list. `z` holds the true predictors and `x` what was recorded of them. The response
# is `gain * (signal + noise * e) + offset`, with a standard normal e. Each kind of change takes the
# stream and `after`, which rises from 0 to 1 as the change comes about, and alters one part.

either_way <- function(low, high) sample(c(-1, 1), 1L) * stats::runif(1L, low, high)

# A smooth function of the first few columns, with a standard deviation near 1.
random_rule <- function(width) {
  slopes <- c(either_way(0.6, 1), stats::rnorm(width - 1L, sd = 0.5))
  bends <- stats::rnorm(2L, sd = 0.5) * (stats::runif(1L) < 0.6)
  function(z) drop(z %*% slopes) + bends[1L] * sin(2 * z[, 1L]) + bends[2L] * z[, 1L] * z[, 2L]
}

in_column <- function(part, change) {
  function(stream, after) {
    column <- sample(2L, 1L)
    stream[[part]][, column] <- change(stream[[part]][, column], after, stream)
    stream
  }
}

in_part <- function(part, change) {
  function(stream, after) replace(stream, part, list(change(stream[[part]], after, stream)))
}

# Changes in the world come first, then those in the rule, then those in the record.
drift_kinds <- list(
  spread = in_column("z", function(z, after, ...) z * stats::runif(1L, 0.03, 0.5)^after),
  wider = in_column("z", function(z, after, ...) z * stats::runif(1L, 2, 5)^after),
  level = in_column("z", function(z, after, ...) z + either_way(1, 5) * after),
  correlation = in_part("z", function(z, after, ...) {
    z[, 2L] <- z[, 2L] * sqrt(1 - 0.9 * (1 - after)) + z[, 1L] * sqrt(0.9 * (1 - after))
    z
  }),
  new_rule = in_part("signal", function(signal, after, stream) {
    signal + after * stats::runif(1L, 0.3, 1) * (random_rule(ncol(stream$z))(stream$z) - signal)
  }),
  reversal = in_part("signal", function(signal, after, ...) signal * (1 - 2 * after)),
  noise = in_part("noise", function(noise, after, ...) noise * 2^(either_way(1, 2.5) * after)),
  y_level = in_part("offset", function(offset, after, ...) {
    offset + after * sample(c(-1, 1), 1L) * 10^stats::runif(1L, -0.5, 1.5)
  }),
  y_unit = in_part("gain", function(gain, after, ...) gain * 10^(either_way(0.2, 3) * after)),
  x_unit = in_column("x", function(x, after, ...) x * 10^(either_way(0.2, 3) * after)),
  x_offset = in_column("x", function(x, after, ...) x + 10^stats::runif(1L, 0, 4) * after),
  outage = in_column("x", function(x, after, ...) {
    replace(x, after > 0 & after < 1, sample(c(-9999, 0, 999, 1e9), 1L))
  })
)

# `x`, `y`, the `kinds` of its one to three changes, and the row at which the last is `complete`.
# `calm` rows follow that row.
drifting_stream <- function(seed, kinds = NULL, calm = 8000L, widths = 2:6) {
  set.seed(seed)
  classes <- seed %% 2L == 0L
  possible <- setdiff(names(drift_kinds), if (classes) c("y_level", "y_unit"))
  if (is.null(kinds)) kinds <- sample(possible, sample(3L, 1L), replace = TRUE)
  gradual <- kinds == "outage" | stats::runif(length(kinds)) < 0.3
  spans <- ifelse(gradual, sample(100:5000, length(kinds)), 1L)
  ends <- cumsum(sample(500:8000, length(kinds)) + spans)
  size <- max(ends) + calm
  width <- widths[sample(length(widths), 1L)]
  stream <- list(
    z = matrix(stats::rnorm(size * width), size), noise = stats::runif(1L, 0.1, 0.5),
    gain = 1, offset = 0
  )
  rule <- random_rule(width)
  for (kind in names(drift_kinds)) {
    if (kind == "new_rule") stream[c("x", "signal")] <- list(stream$z, rule(stream$z))
    for (k in which(kinds == kind)) {
      after <- pmin(pmax(1 + (seq_len(size) - ends[k]) / spans[k], 0), 1)
      stream <- drift_kinds[[kind]](stream, after)
    }
  }
  y <- stream$gain * (stream$signal + stream$noise * stats::rnorm(size)) + stream$offset
  # Some labels are wrong, so that no stream ends with too few errors to compare.
  if (classes) y <- factor(xor(y > 0, stats::runif(size) < 0.02))
  list(x = stream$x, y = y, kinds = kinds, complete = max(ends))
}

# `ratio` is the error on the last `scored` rows over that of a model started after the last change.
# `excursion` is how far a prediction ever left the range of the response, as a share of that range.
drift_outcome <- function(stream, scored = 3000L, ...) {
  error <- function(fit) {
    mean_square <- mean(utils::tail(stats::residuals(fit), scored)^2)
    if (is.factor(stream$y)) mean_square else sqrt(mean_square)
  }
  calm <- -seq_len(stream$complete)
  fit <- online_svm(stream$x, stream$y, ...)
  fresh <- online_svm(stream$x[calm, ], stream$y[calm], ...)
  limits <- range(as.double(stream$y))
  beyond <- c(-1, 1) * (range(as.double(stats::fitted(fit)), na.rm = TRUE) - limits)
  c(ratio = error(fit) / error(fresh), excursion = max(beyond, 0) / diff(limits))
}
