# Index tracking beside sparseIndexTracking: fits on the first half of a file, scores the second.
#
#   Rscript inst/bench/tracking.R DATA [--split=validation] [--k=10,20,40] [--method=swap]
#                                      [--sets=indtrack1,sse50]
#
# `--split=validation` fits on 60% of the first half and scores on the rest of that half. Use it for
# any change to the defaults, so that the second halves stay unseen.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "common.R"))

# Bisects log(lambda) until k stocks are held. Failing that, gives the largest portfolio below k.
peer_weights <- function(x, index, k) {
  limits <- c(-10, -3)
  best <- 0
  for (step in 1:14) {
    found <- sparseIndexTracking::spIndexTrack(x, index, 10^mean(limits))
    held <- sum(found > 1e-6)
    if (held <= k && held > sum(best > 1e-6)) best <- found
    if (held == k) break
    limits[if (held > k) 1L else 2L] <- mean(limits)
  }
  best
}

corrupt <- function(x, seed) {
  set.seed(seed)
  cells <- sample(length(x), round(0.01 * length(x)))
  replace(x, cells, sample(c(-0.5, 1), length(cells), replace = TRUE))
}

method <- option("method", "swap")
own_weights <- function(x, index, k) {
  stats::weights(suppressMessages(sturdysvm::track_index(x, index, k, method = method)))
}

# The first calls of a session also load and compile code, which is no part of the timings.
warm_up <- as.matrix(simulate_market(10, 50, bad_ticks = 1, seed = 1)[-1L])
warm_up <- warm_up[-1L, ] / warm_up[-50L, ] - 1
for (pass in 1:3) own_weights(warm_up[, -1L], warm_up[, 1L], 3)
invisible(loadNamespace("sparseIndexTracking"))

results <- NULL
for (set in option("sets", names(scored_files))) {
  data <- split_returns(read_returns(scored_files[[set]], data_folder), option("split", "test"))
  x <- data$train[, -1L]
  index <- data$train[, 1L]
  error <- function(weights) stats::sd(data$test[, -1L] %*% weights - data$test[, 1L])
  sound <- data$test[!bad_tick_periods(data$test), ]
  sound_error <- function(weights) stats::sd(sound[, -1L] %*% weights - sound[, 1L])
  for (k in Filter(function(k) k < ncol(x), option("k", c(10, 20, 40)))) {
    peer <- timed(function() peer_weights(x, index, k), budget = 1e-9)
    own <- timed(function() own_weights(x, index, k), budget = 0.2)
    corrupted <- vapply(1:5, function(seed) {
      sound_error(own_weights(corrupt(x, seed), index, k))
    }, 0)
    results <- rbind(results, data.frame(
      set = set, k = k, peer_k = sum(peer$value > 1e-6),
      error_ratio = error(own$value) / error(peer$value),
      ratio_no_ticks = sound_error(own$value) / sound_error(peer$value),
      corrupted_over_clean = geometric_mean(corrupted) / sound_error(own$value),
      seconds = own$seconds, speedup = peer$seconds / own$seconds
    ))
  }
}
print(results, digits = 3L, row.names = FALSE)
cat("\nGeometric means over", nrow(results), "cases\n")
print(vapply(results[-c(1:3, 7L)], geometric_mean, 0))

widest <- split_returns(read_returns("indtrack8_russell3000_weekly_prices", data_folder), "test")
wide <- timed(function() own_weights(widest$train[, -1L], widest$train[, 1L], 40), budget = 0.5)
cat(sprintf("\n40 of the %d stocks of indtrack8: %.3f s\n", length(wide$value), wide$seconds))
