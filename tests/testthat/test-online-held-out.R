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
  expect_equal(c(predict(one, data[2, ], "prob")), as.double(levels(data$y) == data$y[1]))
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

test_that("intervals cover sound rows through errors, and follow a change in the noise", {
  data <- wave_stream(8000)
  data$y <- data$y + 6 * (runif(8000) < 0.1)
  covered <- function(fit, noise) {
    new <- wave_stream(2000, seed = 2, noise = noise)
    ends <- predict(fit, new, interval = "prediction", level = 0.9)
    mean(new$y >= ends[, "lwr"] & new$y <= ends[, "upr"])
  }
  fit <- start_online(data)
  expect_equal(covered(fit, 0.2), 0.9, tolerance = 0.04)
  expect_equal(covered(learn(fit, wave_stream(3000, 3, 0.6)), 0.6), 0.9, tolerance = 0.04)
  augmented <- augment(fit, newdata = data[1:2, ], interval = "prediction")
  expect_true(all(augmented$.lower < augmented$.fitted & augmented$.fitted < augmented$.upper))
  expect_error(predict(fit, interval = "prediction"), "newdata")
})

test_that("outliers are those of the last batch, whatever its size", {
  data <- wave_stream(3000)
  wrong <- c(5, 700, 2000, 2995)
  data$y[wrong] <- data$y[wrong] + 4
  data$a[2991] <- NA
  rownames(data) <- paste0("r", 1:3000)
  whole <- suppressMessages(start_online(data))
  listed <- outliers(whole)
  expect_setequal(listed$row, wrong)
  expect_setequal(outliers(whole, all = TRUE)$row, setdiff(1:3000, 2991))
  small <- suppressMessages(learn(start_online(data[1:2990, ]), data[2991:3000, ]))
  expect_identical(rownames(outliers(small)), "r2995")
  expect_equal(outliers(small)$row, 5)
  expect_equal(outliers(small)$fitted, fitted(small)[["r2995"]])
  expect_identical(nrow(outliers(small, all = TRUE)), 9L)

  classes <- transform(wave_stream(3000), y = a > 0)
  flipped <- which(abs(classes$a) > 1)[c(300, 900, 1400)]
  classes$y[flipped] <- !classes$y[flipped]
  ranked <- outliers(start_online(classes), all = TRUE)
  expect_setequal(head(ranked$row, 3), flipped)
  expect_named(ranked, c("row", "observed", "fitted", "probability", "reason"))
})

test_that("the summary leads with the newest rows' error beside a constant's", {
  data <- wave_stream(3000)
  fit <- start_online(data)
  newest <- tail(data$y, 1024)
  expect_equal(
    summary(fit)$scores["RMSE", ],
    sqrt(c(model = mean(tail(residuals(fit), 1024)^2), constant = mean((newest - mean(newest))^2)))
  )
  expect_output(print(summary(fit)), "newest 1,024 rows.*constant.*RMSE.*Model:")
  sorted <- transform(data, y = factor(sort(y) > -1.5, c(FALSE, TRUE, "never")))
  expect_output(print(summary(start_online(sorted))), "Accuracy")
})
