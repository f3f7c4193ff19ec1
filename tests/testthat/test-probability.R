sigmoid_for <- function(decisions, labels, weights = rep(1, length(labels))) {
  drop(native_fit_sigmoids(cbind(decisions), as.integer(labels), 2L, weights, 1L))
}

test_that("the sigmoid is logistic regression on the recorded labels", {
  withr::local_seed(1)
  decisions <- rnorm(20000, sd = 1.5)
  labels <- runif(20000) < plogis(2 * decisions - 0.5)
  logistic <- function(labels) unname(rev(coef(glm(labels ~ decisions, family = binomial))))
  for (recorded in list(labels, flip_labels(labels, 0.25), runif(20000) < plogis(decisions - 5))) {
    expect_equal(sigmoid_for(decisions, recorded), c(logistic(recorded), 0), tolerance = 0.01)
  }
})

test_that("the sigmoid follows weights, and survives wild and constant decision values", {
  withr::local_seed(2)
  decisions <- rnorm(5000)
  labels <- runif(5000) < plogis(2 * decisions)
  plain <- sigmoid_for(decisions, labels)
  expect_equal(sigmoid_for(decisions, labels, rep(1e-6, 5000)), plain)
  expect_equal(sigmoid_for(decisions, labels, 1 + labels)[2L] - plain[2L], log(2), tolerance = 0.1)
  expect_equal(sigmoid_for(c(1e12, decisions[1:99]), c(0, labels[1:99]))[1L], 2, tolerance = 0.4)
  expect_equal(sigmoid_for(decisions / 500 - 1, labels)[1L], 500 * plain[1L], tolerance = 0.02)
  flat <- sigmoid_for(rep(-1, 5000), runif(5000) < 0.2)
  expect_equal(plogis(flat[2L] - flat[1L]), 0.2, tolerance = 0.1)
})

test_that("coupling recovers the probabilities that gave the pairs", {
  withr::local_seed(3)
  for (classes in c(2L, 3L, 7L)) {
    truth <- prop.table(matrix(rexp(300 * classes), 300), 1L)
    pairs <- class_pairs(seq_len(classes))
    odds <- log(truth[, pairs[2L, ], drop = FALSE] / truth[, pairs[1L, ], drop = FALSE])
    expect_equal(native_couple(odds, matrix(c(1, 0, 0), 3L, ncol(pairs)), classes, 2L), truth)
  }
})

test_that("probabilities sum to 1, decide the class, and follow set.seed alone", {
  fit_with <- function(threads) {
    withr::with_seed(1, sturdy_svm(Species ~ ., iris, probability = TRUE, threads = threads))
  }
  fit <- fit_with(1)
  probabilities <- predict(fit, iris, type = "prob")
  expect_identical(colnames(probabilities), levels(iris$Species))
  expect_equal(rowSums(probabilities), rep(1, 150))
  expect_identical(as.integer(predict(fit, iris)), max.col(probabilities, "first"))
  expect_identical(fitted(fit), predict(fit, iris))
  expect_equal(predict(fit, type = "prob"), probabilities)
  expect_identical(fit_with(2)$calibration, fit$calibration)
  expect_gt(mean(probabilities[cbind(1:150, iris$Species)]), 0.85)
  gaps <- iris[1:2, ]
  gaps$Sepal.Width[1L] <- NA
  expect_identical(unname(is.na(predict(fit, gaps, type = "prob")[, 1L])), c(TRUE, FALSE))
  expect_identical(dim(predict(fit, iris[0L, ], type = "prob")), c(0L, 3L))
  expect_output(print(fit), "probabilities")
})

test_that("real uncertainty is not taken for wrong labels", {
  withr::local_seed(4)
  x <- matrix(rnorm(4000), 2000)
  y <- runif(2000) < ifelse(x[, 1L] > 0, 0.8, 0.2)
  for (loss in list(loss_baen(1), loss_hinge())) {
    fit <- sturdy_svm(x, y, loss = loss, probability = TRUE, threads = 1)
    expect_within(mean(predict(fit, type = "prob")[x[, 1L] > 0.5, "TRUE"]), 0.8, 0.04)
  }
})

test_that("class weights move the predicted class and leave the probabilities honest", {
  withr::local_seed(6)
  x <- matrix(rnorm(4000), 2000)
  y <- runif(2000) < plogis(1.5 * x[, 1L] - 3.5)
  fit <- sturdy_svm(
    x, y,
    kernel = kernel_linear(), class_weights = "balanced", probability = TRUE, threads = 1
  )
  rare <- predict(fit, x, type = "prob")[, "TRUE"]
  expect_within(mean(rare), mean(y), 0.005)
  expect_identical(predict(fit, x) == "TRUE", rare > mean(y))
  expect_gt(mean(fitted(fit)[y] == "TRUE"), 0.65)
})

test_that("classes of one row, precomputed kernels and sparse rows are calibrated", {
  withr::local_seed(5)
  for (rows in list(c(1:101), c(1, 51), c(1:2, 51))) {
    fit <- sturdy_svm(Species ~ ., iris[rows, ], probability = TRUE)
    expect_equal(rowSums(predict(fit, iris, type = "prob")), rep(1, 150))
    expect_identical(as.character(predict(fit, iris[1L, ])), "setosa")
  }
  x <- as.matrix(iris[1:101, 1:4])
  probabilities <- function(x, kernel) {
    withr::local_seed(1)
    fit <- sturdy_svm(
      x, iris$Species[1:101],
      loss = loss_hinge(), kernel = kernel, scale = FALSE, probability = TRUE
    )
    unname(predict(fit, x, type = "prob"))
  }
  dense <- probabilities(x, kernel_rbf(1))
  gram <- exp(-as.matrix(dist(x))^2)
  expect_equal(probabilities(gram, kernel_precomputed()), dense, tolerance = 1e-2)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  expect_equal(probabilities(sparse, kernel_rbf(1)), dense, tolerance = 1e-2)
})

test_that("probabilities that cannot be given are refused with the remedy", {
  expect_error(sturdy_svm(dist ~ speed, cars, probability = TRUE), "interval")
  uncalibrated <- sturdy_svm(Species ~ ., iris, kernel = kernel_rbf())
  expect_error(predict(uncalibrated, iris, type = "prob"), "probability = TRUE")
  expect_error(sturdy_svm(Species ~ ., iris, probability = "yes"), "TRUE or FALSE")
})
