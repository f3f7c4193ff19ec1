# Times and tests the Nystrom approximation.
#   Rscript inst/bench/rank.R DATA [--parts=scale,peer,error] [--rank=1000] [--threads=2]
# `scale` fits 100,000 and a million rows of Friedman's function with 10% outliers, `peer` gives
# e1071 40,000 of them, and `error` compares the test error with the exact fit's. Peak
# memory is read the way Linux reports it.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "common.R"))

parts <- option("parts", c("scale", "peer", "error"))
rank <- option("rank", 1000L)
threads <- option("threads", 2L)

classical <- function(set, rank) {
  sturdy_svm(set$x, set$y, kernel = kernel_rbf(), rank = rank, threads = threads)
}

friedman <- function(rows) {
  set.seed(1)
  x <- matrix(stats::runif(10 * rows), rows)
  signal <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
  list(x = x, y = add_outliers(signal + stats::rnorm(rows), 0.1, c(5, 20)))
}

if ("scale" %in% parts) {
  seconds <- vapply(c(1e5, 1e6), function(rows) {
    set <- friedman(rows)
    timed(function() classical(set, rank))$seconds
  }, 0)
  cat(sprintf(
    "100,000 rows %.1f s, a million %.1f s (%.1f times), peak memory %.2f GB\n",
    seconds[1L], seconds[2L], seconds[2L] / seconds[1L],
    as.double(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1e6
  ))
}

if ("peer" %in% parts) {
  set <- friedman(40000)
  peer <- timed(function() e1071::svm(set$x, set$y, cachesize = 2000, fitted = FALSE))$seconds
  cat(sprintf("e1071 on 40,000 rows %.1f s\n", peer))
  if ("scale" %in% parts) cat(sprintf("  %.2f times the million's time\n", peer / seconds[2L]))
}

for (name in if ("error" %in% parts) option("sets", c("protein_casp", "cod_rna"))) {
  split <- split_set(read_set(name))
  runs <- vapply(list(NULL, rank), function(rank) {
    run <- timed(function() classical(split, rank))
    c(test_error(predict(run$value, split$test_x), split$test_y), run$seconds)
  }, c(0, 0))
  cat(sprintf(
    "%-13s exact %.4f (%.1f s), rank %d %.4f (%.1f s), ratio %.3f\n",
    name, runs[1L, 1L], runs[2L, 1L], rank, runs[1L, 2L], runs[2L, 2L], runs[1L, 2L] / runs[1L, 1L]
  ))
}
