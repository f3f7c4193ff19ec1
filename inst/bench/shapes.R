# Fits of other shapes than speed.R's: few rows, many classes, and the memory for many rows.
#
#   Rscript inst/bench/shapes.R DATA

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

compare <- function(name, rows) {
  split <- split_set(read_set(name), rows)
  data <- data.frame(split$x, y = split$y)
  loss <- if (is.factor(split$y)) loss_hinge() else loss_epsilon(0.1)
  seconds <- function(fit, ...) timed(function() fit(...), budget = 0.5)$seconds
  ours <- function(...) sturdy_svm(..., loss = loss, cost = 1)
  theirs <- function(...) e1071::svm(..., fitted = FALSE)
  by_matrix <- seconds(ours, split$x, split$y)
  data.frame(
    set = name, rows = nrow(data), seconds = by_matrix,
    matrix = seconds(theirs, split$x, split$y) / by_matrix,
    formula = seconds(theirs, y ~ ., data) / seconds(ours, y ~ ., data)
  )
}

cat("Times faster than e1071, by interface:\n")
cases <- Map(compare, c("concrete", "ccpp", "pima", "magic", "letter"), c(500, 500, 500, 500, Inf))
print(do.call(rbind, cases), digits = 3L, row.names = FALSE)

cat("\nA whole R process that fits 100,000 rows by 10 features (Linux only):\n")
for (loss in list(loss_epsilon(), loss_hawkeye())) {
  used <- callr::r(function(loss) {
    set.seed(1)
    x <- matrix(stats::runif(1e6), ncol = 10L)
    y <- sin(pi * x[, 1L] * x[, 2L]) + x[, 3L]^2 + x[, 4L] + stats::rnorm(1e5, sd = 0.1)
    seconds <- system.time(sturdysvm::sturdy_svm(x, y, loss = loss))[["elapsed"]]
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    c(seconds, as.double(gsub("\\D", "", peak)) / 1024)
  }, list(loss))
  cat(sprintf("%s: %.1f s, %.0f MB\n", loss$label, used[1L], used[2L]))
}
