# On the scaled index. It validated better than wider tubes, since tracking residuals are small.
tracking_twin_epsilon <- 0.1

# Up to k of the candidates, the most wanted first: the features of a twin regression of the index.
twin_selection <- function(sample, candidates, k, threads) {
  x <- sample$values[, candidates, drop = FALSE]
  gaps <- which(is.na(x), arr.ind = TRUE)
  x[gaps] <- sample$index[gaps[, 1L]]
  # Wild returns are reported by the caller, and the refit fills any place that is left empty.
  fit <- withCallingHandlers(
    twin_svm(x, sample$index, features = k, epsilon = tracking_twin_epsilon, threads = threads),
    sturdysvm_message_wild_cells = function(message) invokeRestart("muffleMessage"),
    sturdysvm_warning_few_features = function(warning) invokeRestart("muffleWarning")
  )
  slopes <- stats::coef(fit)[-1L]
  order(-slopes)[seq_len(min(k, sum(slopes > 0)))]
}
