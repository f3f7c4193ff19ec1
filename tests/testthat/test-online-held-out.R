logistic_stream <- function(n, intercept = 0) {
  data <- data.frame(a = rnorm(n), b = rnorm(n))
  truth <- plogis(intercept + 2 * data$a + data$b)
  structure(cbind(data, y = runif(n) < truth), truth = truth)
}

test_that("probabilities are near the truth, for a rare class too, and agree with the classes", {
  withr::local_seed(1)
  for (intercept in c(0, -4)) {
    fit <- start_online(logistic_stream(6000, intercept))
    new <- logistic_stream(2000, intercept)
    probabilities <- predict(fit, new, "prob")
    expect_equal(unname(rowSums(probabilities)), rep(1, 2000))
    expect_lt(abs(mean(probabilities[, "TRUE"] - attr(new, "truth"))), 0.02)
    expect_lt(mean(abs(probabilities[, "TRUE"] - attr(new, "truth"))), 0.04)
    expect_identical(max.col(probabilities), as.integer(predict(fit, new, "class")))
    flagged <- predict(fit, new, threshold = 0.2) == "TRUE"
    expect_identical(flagged, unname(probabilities[, "TRUE"] >= 0.2))
  }
})

test_that("probabilities have a column for each level, however the classes arrive", {
  data <- wave_stream(3000)
  data$y <- cut(data$y, c(-Inf, -0.5, 0.5, 10, Inf), c("low", "mid", "high", "never"))
  one <- start_online(data[1, ])
  expect_equal(unname(predict(one, data[2, ], "prob")[1L, ]), as.double(levels(data$y) == data$y[1]))
  fit <- learn(one, data[-1, ])
  probabilities <- predict(fit, data, "prob")
  expect_identical(colnames(probabilities), levels(data$y))
  expect_identical(max.col(probabilities), as.integer(predict(fit, data)))
  expect_equal(colMeans(probabilities), c(prop.table(table(data$y))), tolerance = 0.05)
  expect_identical(dim(predict(fit, data[0, ], "prob")), c(0L, 4L))
  expect_identical(max.col(predict(fit, type = "prob"))[-(1:20)], as.integer(fitted(fit))[-(1:20)])
  expect_error(predict(start_online(wave_stream(9)), data, "prob"), "regression")
})

test_that("a classifier from format 1 gives probabilities", {
  saved <- readRDS(test_path("fixtures", "online-ogd-format-1.rds"))
  for (fit in list(saved$fit, learn(saved$fit, saved$newdata))) {
    probabilities <- predict(fit, saved$newdata, "prob")
    expect_identical(max.col(probabilities), as.integer(predict(fit, saved$newdata)))
  }
})

test_that("held-out values are the predictions that the newest rows were given", {
  data <- wave_stream(2500)
  for (data in list(data, transform(data, y = y > 0))) {
    fit <- start_online(data)
    held <- held_out_values(fit)
    expect_setequal(held$rows, 1477:2500)
    expect_equal(held$fitted, unname(fitted(fit))[held$rows])
  }
})

test_that("effects are averaged over recent rows", {
  data <- wave_stream(8000)
  data$a[4001:8000] <- 100 * data$a[4001:8000]
  whole <- start_online(data)
  for (fit in list(whole, learn(start_online(data[1:10, ]), data[-(1:10), ]))) {
    expect_gt(sd(fit$blueprint$sample$table$a), 100)
    expect_equal(var_imp(fit)$importance, c(0.9, 0.8), tolerance = 0.2)
  }
  for (first in seq(1, 1100, 40)) fit <- learn(fit, data[4000 + first + 0:39, ])
  expect_error(var_imp(fit), "data", class = "sturdysvm_error_argument")
  linear <- online_svm(as.matrix(data[1:500, 1:2]), data$b[1:500], kernel = kernel_linear())
  expect_identical(var_imp(linear)$variable, c("b", "a"))
})
