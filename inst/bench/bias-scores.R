# Times exact bias scores beside the formula computed with dist(), and sampled scores on many rows.
#   Rscript inst/bench/bias-scores.R <data folder> [--sets=ccpp,magic] [--rows=7000] [--threads=2]

source(file.path("inst", "bench", "common.R"))

threads <- option("threads", 2)

scores_by_dist <- function(x) {
  d <- ncol(x)
  distances <- as.matrix(stats::dist(scale(x)))^2
  unname(sqrt(rowMeans((exp(-distances / (2 * d)) * (distances / d^2 - 1))^2)))
}

for (name in option("sets", c("ccpp", "magic"))) {
  x <- split_set(read_set(name), option("rows", 7000))$x
  peer <- timed(function() scores_by_dist(x))
  ours <- timed(function() bias_scores(x, scale = "sd", threads = threads))
  cat(sprintf(
    "%s, %d x %d: dist %.2f s, bias_scores %.4f s, %.0f times faster, relative difference %.1e\n",
    name, nrow(x), ncol(x), peer$seconds, ours$seconds, peer$seconds / ours$seconds,
    max(abs(ours$value / peer$value - 1))
  ))
}

set.seed(1)
x <- as.matrix(simulate_leverage(1e6, 8))
sampled <- timed(function() bias_scores(x, scale = FALSE, threads = threads))
by_column <- t(x)
exact <- vapply(1:50, function(i) {
  distances <- colSums((by_column - x[i, ])^2)
  sqrt(mean((exp(-distances / 16) * (distances / 64 - 1))^2))
}, 0)
cat(sprintf(
  "1,000,000 x 8, sampled: %.2f s, median relative error on 50 rows %.3f\n",
  sampled$seconds, stats::median(abs(sampled$value[1:50] / exact - 1))
))
