# A smooth regression, or its sign as classes, with a factor among the predictors.
framework_data <- function(task, rows = 90, seed = 1) {
  withr::with_seed(seed, with_groups(input_data(rows, task)))
}

# Three classes, of which the training rows lack the second.
without_versicolor <- iris[iris$Species != "versicolor", ]

expect_versicolor_never <- function(probabilities) {
  probabilities <- unname(as.matrix(probabilities))
  testthat::expect_identical(max.col(probabilities), c(1L, 3L))
  testthat::expect_equal(probabilities[, 2], c(0, 0))
  testthat::expect_equal(rowSums(probabilities), c(1, 1))
}
