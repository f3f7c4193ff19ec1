# The default regression on contaminated responses, beside e1071 and beside itself on the
# uncontaminated rows alone, and its time beside that of loss_epsilon().
#
#   Rscript inst/bench/outliers.R DATA [--rows=1000] [--seeds=1,2,3]

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

# The share of the rows, and their shifts in standard deviations.
contaminations <- list(
  "clean" = list(0, function(count) numeric()),
  "10% off by 5 to 20" = list(0.1, function(count) {
    stats::runif(count, 5, 20) * sample(c(-1, 1), count, replace = TRUE)
  }),
  "20% raised by 3 to 10" = list(0.2, function(count) stats::runif(count, 3, 10)),
  "30% raised by 3 to 10" = list(0.3, function(count) stats::runif(count, 3, 10))
)

compare <- function(split, contamination) {
  bad <- seq_along(split$y) <= contamination[[1L]] * length(split$y)
  y <- split$y
  y[bad] <- y[bad] + stats::sd(y) * contamination[[2L]](sum(bad))
  varies <- apply(split$x[!bad, ], 2L, stats::sd) > 0
  x <- split$x[, varies]
  error <- function(fit) test_error(predict(fit, split$test_x[, varies]), split$test_y)
  robust <- timed(function() sturdy_svm(x, y), budget = 0.03)
  convex <- timed(function() sturdy_svm(x, y, loss = loss_epsilon()), budget = 0.03)
  reference <- error(e1071::svm(x[!bad, ], y[!bad], fitted = FALSE))
  c(
    e1071_on_all = error(e1071::svm(x, y, fitted = FALSE)) / reference,
    ours_over_e1071_on_clean = error(robust$value) / reference,
    ours_over_ours_on_clean = error(robust$value) / error(sturdy_svm(x[!bad, ], y[!bad])),
    time_over_convex = robust$seconds / convex$seconds
  )
}

splits <- unlist(lapply(option("sets", data_names("regression")), function(name) {
  lapply(option("seeds", 1:3), split_set,
    set = read_set(name), rows = option("rows", 1000), test_rows = 2000
  )
}), recursive = FALSE)
results <- vapply(contaminations, function(contamination) {
  apply(vapply(splits, compare, numeric(4L), contamination), 1L, geometric_mean)
}, numeric(4L))
cat("Ratios of test RMSE and of time, as geometric means:\n")
print(t(results), digits = 3L)
