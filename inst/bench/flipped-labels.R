# The default classifier beside the hinge loss, on the two-class sets with flipped training labels.
#
#   Rscript inst/bench/flipped-labels.R DATA [--rows=1000] [--seeds=1,2,3]
#
# The most confident labels are those with the widest margins under a clean linear hinge fit.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

accuracies <- function(split) {
  clean <- sturdy_svm(split$x, split$y, loss = loss_hinge(), kernel = kernel_linear())
  margins <- predict(clean, type = "decision") * (2 * as.integer(split$y) - 3)
  flips <- list(
    clean = logical(length(margins)),
    random_25 = seq_along(margins) <= 0.25 * length(margins),
    confident_10 = rank(-margins, ties.method = "first") <= 0.1 * length(margins)
  )
  vapply(flips, function(flipped) {
    y <- split$y
    y[flipped] <- levels(y)[3L - as.integer(y[flipped])]
    accuracy <- function(...) {
      100 - 100 * test_error(predict(sturdy_svm(split$x, y, ...), split$test_x), split$test_y)
    }
    c(
      linear_hinge = accuracy(loss = loss_hinge(), kernel = kernel_linear()),
      linear_default = accuracy(kernel = kernel_linear()),
      rbf_hinge = accuracy(loss = loss_hinge()), rbf_default = accuracy(kernel = kernel_rbf())
    )
  }, numeric(4L))
}

sets <- Filter(function(set) nlevels(set$y) == 2L, lapply(data_names("classification"), read_set))
results <- unlist(lapply(sets, function(set) {
  lapply(option("seeds", 1:3), function(seed) {
    accuracies(split_set(set, option("rows", 1000), 2000, seed))
  })
}), recursive = FALSE)
means <- Reduce(`+`, results) / length(results)
cat("Mean test accuracy over", length(sets), "sets:\n")
print(round(means, 2L))
