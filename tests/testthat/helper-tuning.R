wavy_data <- function(rows = 90, classes = 0) {
  withr::local_seed(rows + classes)
  data <- data.frame(a = stats::runif(rows, -3, 3), b = 10 * stats::rnorm(rows))
  data$y <- sin(data$a) + 0.03 * data$b + 0.2 * stats::rnorm(rows)
  if (classes > 0) data$y <- cut(rank(data$y), classes, letters[seq_len(classes)])
  data
}

thirds <- function(data) rep_len(1:3, nrow(data))

# What cross-validation should see: each third predicted by its own sturdy_svm().
held_out <- function(data, ..., type = "response") {
  parts <- lapply(1:3, function(k) {
    fit <- sturdy_svm(y ~ ., data[thirds(data) != k, ], ..., threads = 1)
    predict(fit, data[thirds(data) == k, ], type = type)
  })
  unname(unsplit(parts, thirds(data)))
}

held_out_rmse <- function(data, ...) sqrt(mean((held_out(data, ...) - data$y)^2))

tune_thirds <- function(data, ..., threads = 1) {
  tune_svm(y ~ ., data, ..., folds = thirds(data), threads = threads)
}
