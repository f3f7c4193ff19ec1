logistic_problem <- function(rows, intercept, slopes) {
  x <- matrix(rnorm(rows * length(slopes)), rows)
  truth <- drop(plogis(intercept + x %*% slopes))
  list(x = x, y = factor(runif(rows) < truth), truth = truth)
}

test_that("a rare class is found about as often as by logistic regression, under every rule", {
  withr::local_seed(1)
  data <- logistic_problem(2000, -10, c(6, 3, rep(0, 8)))
  rare <- data$y == "TRUE"
  peer <- mean(suppressWarnings(fitted(glm(rare ~ data$x, binomial)))[rare] > 0.5)
  rules <- list(list(), list(select = "bic"), list(features = 4), list(lambda = 0.003))
  for (rule in rules) {
    fit <- rlang::exec(quiet_twin, data$x, data$y, !!!rule)
    expect_gt(mean(fitted(fit)[rare] == "TRUE"), peer - 0.1)
    expect_identical(drop(cbind(1, data$x) %*% coef(fit)) > 0, fitted(fit) == "TRUE")
  }
})

test_that("a constant does not win where a weak signal ranks a rare class", {
  withr::local_seed(2)
  data <- logistic_problem(3000, -3.3, c(0.8, 0.5, rep(0, 10)))
  fit <- quiet_twin(data$x, data$y)
  expect_gt(cor(predict(fit, data$x, "decision"), qlogis(data$truth)), 0.9)
  rate <- mean(data$y == "TRUE")
  expect_equal(fit$path$cv_error[1L], rate * (1 - rate), tolerance = 0.02)
})

test_that("probabilities are near the truth, with or without folds, and decide the class", {
  withr::local_seed(3)
  data <- logistic_problem(1500, -1, c(1.5, -1, rep(0, 8)))
  for (select in c("cv", "bic")) {
    fit <- quiet_twin(data$x, data$y, select = select)
    probabilities <- predict(fit, data$x, "prob")
    expect_identical(predict(fit, type = "prob"), probabilities)
    expect_lt(mean(abs(probabilities[, "TRUE"] - data$truth)), 0.04)
    expect_identical(max.col(probabilities), as.integer(predict(fit, data$x, "class")))
    expect_identical(predict(fit, data$x, threshold = 0.2) == "TRUE", probabilities[, 2L] >= 0.2)
    first <- predict(fit, data$x, "prob", lambda = fit$path$lambda[1L])
    expect_equal(range(first[, 2L]), rep(mean(data$y == "TRUE"), 2L), tolerance = 0.05)
  }
  flowers <- quiet_twin(Species ~ ., iris)
  expect_identical(max.col(predict(flowers, iris, "prob")), as.integer(fitted(flowers)))
})

test_that("class weights move the classes and leave the probabilities those of the label", {
  withr::local_seed(4)
  data <- logistic_problem(3000, -3.5, c(1.2, 0.6))
  fit <- quiet_twin(data$x, data$y, class_weights = "balanced")
  expect_gt(mean(fitted(fit)[data$y == "TRUE"] == "TRUE"), 0.6)
  expect_lt(abs(mean(predict(fit, type = "prob")[, "TRUE"] - data$truth)), 0.01)
})

test_that("without folds, held-out values are near those of fits without each row", {
  withr::local_seed(5)
  data <- sparse_problem(80, 25, noise = 1)
  for (y in list(data$y, factor(data$y > 0))) {
    fit_rows <- function(rows) {
      quiet_twin(data$x[rows, ], y[rows],
        loss = loss_hinge(2), lambda = 0.02, epsilon = if (is.numeric(y)) 3, scale = FALSE
      )
    }
    left_out <- vapply(1:80, function(i) predict(fit_rows(-i), data$x[i, ], "decision"), 0)
    fit <- fit_rows(1:80)
    distance <- function(values) sqrt(mean((values - left_out)^2))
    estimate <- decision_of(fit, fit$held_out$decision)
    expect_lt(distance(estimate), 0.6 * distance(predict(fit, type = "decision")))
  }
})

test_that("weights are relative, and copies of rows do not lower the penalty", {
  withr::local_seed(6)
  data <- logistic_problem(300, -2, c(1.5, rep(0, 40)))
  shares <- rlnorm(300, 0, 0.3)
  copies <- c(1:300, rep(which(data$y == "TRUE"), 5))
  for (select in c("cv", "bic")) {
    fit <- function(rows, ...) {
      withr::with_seed(1, quiet_twin(data$x[rows, ], data$y[rows], select = select, ...))
    }
    expect_equal(
      coef(fit(1:300, weights = shares / 300)), coef(fit(1:300, weights = shares * 1e6)),
      tolerance = 0.01
    )
    expect_lt(length(selected_features(fit(copies))), 12)
  }
})

test_that("the one-standard-error rule takes the largest lambda that is nearly the best", {
  withr::local_seed(7)
  data <- sparse_problem(100, 30, noise = 1)
  fit <- quiet_twin(data$x, data$y, select = "1se")
  best <- fit$path[which.min(fit$path$cv_error), ]
  near <- fit$path$cv_error <= best$cv_error + best$cv_se
  expect_identical(fit$lambda, max(fit$path$lambda[near]))
  expect_gt(fit$lambda, best$lambda)
  expect_output(print(fit), "one-standard-error")
})

test_that("a fit says when its lambda is at the edge", {
  withr::local_seed(8)
  data <- sparse_problem(100, 60)
  printed <- function(...) toString(capture.output(print(quiet_twin(data$x, data$y, ...))))
  expect_match(printed(lambda = c(0.5, 0.3, 0.2)), "edge.*smallest")
  expect_match(printed(lambda = c(1e-3, 1e-4)), "edge.*largest")
  expect_no_match(printed(), "edge")
})
