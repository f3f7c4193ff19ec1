# On the scaled index. It validated better than wider tubes, since tracking residuals are small.
tracking_twin_epsilon <- 0.1

# How much each stock is wanted: the positive slopes of a twin regression of the index on up to k of
# the `stocks`.
twin_selection <- function(sample, stocks, k, threads) {
  stocks <- intersect(stocks, which(sample$of))
  x <- sample$values[, match(stocks, which(sample$of)), drop = FALSE]
  gaps <- which(is.na(x), arr.ind = TRUE)
  x[gaps] <- sample$index[gaps[, 1L]]
  # Wild returns are reported by the caller, and the refit fills any place that is left empty.
  fit <- withCallingHandlers(
    twin_svm(x, sample$index,
      features = min(k, length(stocks)), epsilon = tracking_twin_epsilon, threads = threads
    ),
    sturdysvm_message_wild_cells = function(message) invokeRestart("muffleMessage"),
    sturdysvm_warning_few_features = function(warning) invokeRestart("muffleWarning")
  )
  replace(numeric(length(sample$of)), stocks, pmax(stats::coef(fit)[-1L], 0))
}
