# A stream of two predictors. `truth` is the response without its noise; its sd is about 1.
wave_stream <- function(n, seed = 1, noise = 0.2) {
  set.seed(seed)
  stream <- data.frame(a = stats::runif(n, -2, 2), b = stats::runif(n, -2, 2))
  truth <- sin(1.5 * stream$a) + 0.6 * stream$b
  stream$y <- truth + stats::rnorm(n, sd = noise)
  attr(stream, "truth") <- truth
  stream
}

start_online <- function(data, formula = y ~ ., ..., budget = 100) {
  online_svm(formula, data, ..., budget = budget, threads = 1)
}

# The RMSE against the wave's truth on new rows, after `change(truth, rows)`.
wave_error <- function(fit, change = function(truth, rows) truth, ...) {
  rows <- wave_stream(500, seed = 99)
  predicted <- predict(fit, do.call(cbind, list(rows, ...)))
  sqrt(mean((predicted - change(attr(rows, "truth"), rows))^2))
}

# Learns `data` in pieces that end at the rows `ends`. Returns the model and all its predictions.
learn_in_pieces <- function(data, ends, ...) {
  ends <- c(ends, nrow(data))
  fit <- start_online(data[seq_len(ends[1L]), ], ...)
  predictions <- as.vector(fitted(fit))
  for (piece in seq_along(ends)[-1L]) {
    fit <- learn(fit, data[(ends[piece - 1L] + 1L):ends[piece], ], threads = 2)
    predictions <- c(predictions, as.vector(fitted(fit)))
  }
  list(fit = fit, predictions = predictions)
}

# Late levels, a column that starts constant, outliers, a shift, a change of scale and a restart.
eventful_stream <- function() {
  data <- wave_stream(5000)
  row <- seq_len(5000)
  data$group <- ifelse(row > 1500 & runif(5000) < 0.2, "a", sample(c("z", "m"), 5000, TRUE))
  data$flag <- row > 40 & runif(5000) < 0.5
  data$late <- ifelse(row > 1200, rnorm(5000), 7)
  data$y <- ifelse(row > 4000, -data$y, data$y) + 10 * (row > 2500) + 8 * (runif(5000) < 0.05)
  data$b <- data$b * ifelse(row > 3000, 3, 1)
  data
}

cuts <- function() sort(unique(c(1:20, 1020:1030, sample(4999, 40))))

expect_same_in_pieces <- function(data, ...) {
  whole <- start_online(data, ...)
  pieces <- learn_in_pieces(data, cuts(), ...)
  testthat::expect_identical(pieces$predictions, as.vector(fitted(whole)))
  testthat::expect_identical(pieces$fit$state, whole$state)
  rows <- utils::tail(data, 500)
  testthat::expect_identical(predict(pieces$fit, rows), predict(whole, rows))
}
