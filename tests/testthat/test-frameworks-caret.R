# Without a time zone, loading caret asks the system for one, which warns in a container.
withr::local_envvar(TZ = "UTC")
skip_if_not_installed("caret")

# caret attaches packages, which would otherwise stay for the other tests.
caret_fit <- function(data, ..., method = caret_svm(), resampling = "cv", probabilities = FALSE) {
  attached <- search()
  withr::defer(for (name in setdiff(search(), attached)) detach(name, character.only = TRUE))
  withr::local_seed(1)
  control <- caret::trainControl(resampling, number = 2, classProbs = probabilities)
  suppressPackageStartupMessages(
    caret::train(predictors_of(data), data$y, method = method, trControl = control, ...)
  )
}

test_that("train() tunes a weighted regression, and refits what the direct call does", {
  data <- framework_data("regression")
  counts <- rep_len(1:3, nrow(data))
  grid <- expand.grid(cost = c(0.001, 10), gamma = 0.1, epsilon = c(0.05, 0.8))
  tuned <- caret_fit(
    data,
    method = caret_svm(tune = "epsilon"), tuneGrid = grid, weights = counts, loss = "epsilon"
  )
  expect_equal(unlist(tuned$bestTune), c(cost = 10, gamma = 0.1, epsilon = 0.05))
  direct <- sturdy_svm(
    y ~ ., data,
    weights = counts, cost = 10, kernel = kernel_rbf(0.1), loss = loss_epsilon(0.05)
  )
  expect_equal(predict(tuned, data), unname(predict(direct, data)))
})

test_that("train() tunes a classifier with probabilities on the default grid", {
  data <- framework_data("classification")
  tuned <- caret_fit(data, method = caret_svm("rbf"), tuneLength = 2, probabilities = TRUE)
  expect_identical(nrow(tuned$results), 4L)
  expect_gt(max(tuned$results$Accuracy), 0.85)
  expect_identical(predict(tuned, data, "prob")$up > 0.5, predict(tuned, data) == "up")
})

test_that("with no kernel, train() makes the automatic fit unless it is given a grid", {
  data <- framework_data("regression")
  expect_no_warning(trained <- caret_fit(data))
  expect_equal(predict(trained, data), unname(fitted(sturdy_svm(y ~ ., data))))
  given <- caret_fit(data, tuneGrid = data.frame(cost = 2, gamma = 0.1))
  expect_identical(given$finalModel$kernel, kernel_rbf(0.1))
})

test_that("each kernel has its own parameters in both kinds of search", {
  parameters <- list(linear = "cost", laplace = c("cost", "gamma"))
  parameters$polynomial <- c("cost", "degree", "gamma")
  for (kernel in names(parameters)) {
    model <- caret_svm(kernel)
    grid <- model$grid(iris[1:4], iris$Species, 3)
    expect_named(grid, parameters[[kernel]])
    expect_equal(nrow(unique(grid)), 3^ncol(grid))
    expect_identical(dim(model$grid(iris[1:4], iris$Species, 5, "random")), c(5L, ncol(grid)))
    expect_equal(model$sort(grid[rev(seq_len(nrow(grid))), , drop = FALSE])$cost[1], 1)
  }
  fit <- model$fit(iris[1:4], iris$Species, NULL, grid[nrow(grid), ], classProbs = FALSE)
  expect_identical(fit$kernel, kernel_polynomial(3, 0.5, 1))
  expect_identical(model$levels(fit), levels(iris$Species))
  expect_refusal(caret_svm("sigmoid"), "argument", "laplace")
  expect_refusal(caret_svm(tune = "eta")$grid(iris[1:4]), "grid", "tuneGrid")
})
