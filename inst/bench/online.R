# Measures online_svm(): accuracy beside the batch RBF fit, recovery from drift, speed beside
# kernlab::onlearn, and whether time and size stay constant.
#
#   Rscript inst/bench/online.R DATA [--parts=accuracy,drift,streams,speed,endless] [--sets=a,b]
#                                    [--threads=2] [--rows=1e7] [--budget=1000]

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))
source(file.path(here, "drifting-streams.R"))

parts <- option("parts", c("accuracy", "drift", "streams", "speed", "endless"))
sets <- option("sets", c("ccpp", "california_housing", "kin8nm"))
threads <- option("threads", 2L)

start <- function(x, y, ...) online_svm(x, y, ..., threads = threads)
feed <- function(fit, x, y) learn(fit, x, y, threads = threads)

# Test error after one pass. In the dirty stream, a fifth of y is raised by 3 to 10 sd.
accuracy <- function(split) {
  error <- function(fit) test_error(predict(fit, split$test_x, threads = threads), split$test_y)
  dirty <- split$y
  hit <- sample(length(dirty), 0.2 * length(dirty))
  dirty[hit] <- dirty[hit] + stats::runif(length(hit), 3, 10) * stats::sd(dirty)
  batch <- error(sturdy_svm(split$x, split$y, kernel = kernel_rbf(), threads = threads))
  clean <- error(start(split$x, split$y))
  c(
    batch = batch, online = clean, over_batch = clean / batch,
    dirty_over_clean = error(start(split$x, dirty)) / clean,
    budget_500_over_batch = error(start(split$x, split$y, budget = 500)) / batch,
    ogd_over_batch = error(start(split$x, split$y, method = "ogd")) / batch
  )
}

# After 4,000 rows: the test error 1,000 rows after a jump of 10 sd, over that before it; how far
# 30 outliers of 3 or 10 sd move the test predictions, in sd, at once and 570 rows later (against
# the clean stream, so the loss of 30 good rows counts); and the predict-then-learn error of the
# first 200 rows when 1e6 is added to y, over that without.
drift <- function(split) {
  unit <- stats::sd(split$y)
  predictions <- function(fit) predict(fit, split$test_x, threads = threads)
  more <- function(fit, rows, shift) feed(fit, split$x[rows, ], split$y[rows] + shift * unit)
  fit <- start(split$x[1:4000, ], split$y[1:4000])
  jumped <- predictions(more(fit, 4001:5000, 10)) - 10 * unit
  after_burst <- function(size) predictions(more(more(fit, 4001:4030, size), 4031:4600, 0))
  calm <- after_burst(0)
  early_error <- function(offset) {
    sqrt(mean(stats::residuals(start(split$x[1:200, ], split$y[1:200] + offset))[-1L]^2))
  }
  at_once <- predictions(more(fit, 4001:4030, 10)) - predictions(fit)
  moves <- cbind(at_once, after_burst(3) - calm, after_burst(10) - calm) / unit
  c(
    after_jump = test_error(jumped, split$test_y) / test_error(predictions(fit), split$test_y),
    burst_largest_at_once = max(abs(moves[, 1L])), burst_rms = sqrt(max(colMeans(moves^2))),
    burst_largest = max(abs(moves)),
    offset_1e6 = early_error(1e6) / early_error(0)
  )
}

# Over 200 random drifting streams: the final error over that of a model started after the last
# change, and how far a prediction ever left the range of the response.
streams <- function(budget = option("budget", 1000)) {
  outcomes <- vapply(seq_len(200L), function(seed) {
    # nolint start: object_usage_linter.
    drift_outcome(drifting_stream(seed), budget = budget, threads = threads)
    # nolint end
  }, numeric(2L))
  ratios <- outcomes["ratio", ]
  c(
    ratio = geometric_mean(ratios), worst = max(ratios), worst_seed = which.max(ratios),
    above_1.25 = sum(ratios > 1.25), excursion = max(outcomes["excursion", ])
  )
}

# Microseconds a row at a budget of 500, and how many times quicker that is than onlearn: in a first
# pass, warm-up included, and then in a further batch and in single rows.
speed <- function(split) {
  split <- standardise(split)
  x <- split$x
  y <- split$y
  peer <- kernlab::inlearn(ncol(x), "rbfdot", list(sigma = 1 / ncol(x)), "regression", 500)
  peer <- kernlab::onlearn(peer, x[1:600, ], y[1:600])
  per_row <- function(rows, run) 1e6 * timed(run, budget = 0.6)$seconds / rows
  singly <- function(fit, step, rows) {
    per_row(rows, function() for (i in seq_len(rows)) fit <- step(fit, i))
  }
  by_matrix <- function(fit, i) feed(fit, x[i, ], y[i])
  frame <- data.frame(x, y = y)
  frames <- split(frame[1:1024, ], 1:1024)
  by_frame <- function(fit, i) learn(fit, frames[[i]], threads = threads)
  ogd <- start(x, y, budget = 500, method = "ogd")
  adaptive <- start(x, y, budget = 500)
  in_batch <- c(
    onlearn = per_row(500, function() kernlab::onlearn(peer, x[1:500, ], y[1:500])),
    ogd = per_row(nrow(x), function() feed(ogd, x, y)),
    adaptive = per_row(nrow(x), function() feed(adaptive, x, y)),
    ogd_first = per_row(nrow(x), function() start(x, y, budget = 500, method = "ogd")),
    adaptive_first = per_row(nrow(x), function() start(x, y, budget = 500))
  )
  one_row <- c(
    onlearn = singly(peer, function(fit, i) kernlab::onlearn(fit, x[i, ], y[i]), 500),
    ogd = singly(ogd, by_matrix, 1024),
    adaptive = singly(adaptive, by_matrix, 1024),
    formula = singly(online_svm(y ~ ., frame, budget = 500, threads = threads), by_frame, 1024)
  )
  c(
    batch_us = in_batch, batch_times = in_batch[[1L]] / in_batch[-1L],
    row_us = one_row, row_times = one_row[[1L]] / one_row[-1L]
  )
}

# CPU time a row, size and error of a model fed batches of 100,000 simulated rows with outliers.
endless <- function(method, rows = option("rows", 1e7), size = 1e5) {
  set.seed(1)
  batch <- function() {
    x <- matrix(stats::runif(8 * size), size)
    truth <- 10 * sin(pi * x[, 1L] * x[, 2L]) + 20 * (x[, 3L] - 0.5)^2 + 10 * x[, 4L] + 5 * x[, 5L]
    list(x = x, truth = truth, y = truth + stats::rnorm(size) + 30 * (stats::runif(size) < 0.05))
  }
  new <- batch()
  fit <- online_svm(new$x, new$y, budget = 500, method = method, threads = 1)
  steps <- vapply(seq_len(rows / size), function(step) {
    new <- batch()
    time <- system.time(fit <<- learn(fit, new$x, new$y, threads = 1))
    c(
      us = 1e6 * (time[["user.self"]] + time[["sys.self"]]) / size,
      bytes = length(serialize(fit, NULL)), error = test_error(stats::fitted(fit), new$truth)
    )
  }, numeric(3L))
  c(after_first = steps[, 1L], at_end = steps[, ncol(steps)])
}

report <- function(title, results) {
  cat("\n", title, "\n", sep = "")
  print(noquote(formatC(results, digits = 4L, format = "fg")), right = TRUE)
}

for (part in intersect(parts, c("accuracy", "drift", "speed"))) {
  report(part, sapply(sets, function(name) match.fun(part)(split_set(read_set(name)))))
}
if ("streams" %in% parts) report("streams", streams())
for (method in if ("endless" %in% parts) c("ogd", "adaptive")) {
  report(paste("endless,", method), endless(method))
}
