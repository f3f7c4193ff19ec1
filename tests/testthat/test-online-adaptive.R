test_that("under the squared loss the model is kernel ridge regression on all rows", {
  data <- wave_stream(512)
  x <- as.matrix(data[1:2])
  fit <- online_svm(
    x, data$y,
    loss = loss_squared(), kernel = kernel_laplace(1), cost = 2, scale = FALSE, threads = 2
  )
  kernel <- exp(-as.matrix(dist(x)))
  coef <- solve(rbind(c(0, rep(1, 512)), cbind(1, kernel + diag(1 / 4, 512))), c(0, data$y))
  expect_equal(predict(fit, x), unname(drop(coef[1] + kernel %*% coef[-1])), tolerance = 1e-6)
})

test_that("a linear model keeps all that it has learnt while the predictors move and spread", {
  set.seed(1)
  n <- 8000
  x <- cbind(rnorm(n) * seq(1, 10, length.out = n), rnorm(n) + seq_len(n) / 200)
  y <- 3 + 2 * x[, 1] - x[, 2] + rnorm(n)
  fit <- online_svm(x, y, loss = loss_squared(), kernel = kernel_linear(), threads = 1)
  expect_gt(fit$state$renewed, 2000)
  expect_equal(glance(fit)$support, 2)
  expect_lt(sqrt(mean((predict(fit, x) - fitted(lm(y ~ x)))^2)), 0.1)
})

test_that("one pass is about as good as the batch fit, also with one-sided outliers", {
  data <- wave_stream(4000)
  batch <- wave_error(sturdy_svm(y ~ ., data, threads = 1))
  clean <- wave_error(start_online(data))
  hit <- sample(4000, 800)
  data$y[hit] <- data$y[hit] + runif(800, 3, 10)
  fit <- start_online(data)
  expect_lt(clean, 1.5 * batch)
  expect_lt(wave_error(fit), 0.05)
  expect_equal(summary(fit)$set_aside, 800, tolerance = 0.15)
  expect_equal(glance(fit)$changes, 0)
})

test_that("every loss learns, and a quantile loss finds its quantile", {
  data <- wave_stream(1500)
  classes <- transform(data, y = y > 0)
  for (label in setdiff(losses_for("regression"), "loss_nu")) {
    expect_lt(wave_error(start_online(data, loss = example_loss(label), budget = 40)), 0.2)
  }
  accuracy <- function(fit) mean(predict(fit, data) == (attr(data, "truth") > 0))
  for (label in setdiff(losses_for("classification"), "loss_nu")) {
    loss <- example_loss(label)
    # The exact minimum of the bounded pinball loss falls short of 0.93 here, and one pass can only
    # be asked to match it.
    least <- if (label != "loss_bq") 0.93
    least <- least %||% (accuracy(sturdy_svm(y ~ ., classes, loss = loss, cost = 1)) - 0.005)
    expect_gt(accuracy(start_online(classes, loss = loss, budget = 40)), least, label = label)
  }
  data <- wave_stream(6000, noise = 1)
  fit <- start_online(data, loss = loss_quantile(0.9))
  expect_equal(mean(data$y < predict(fit, data)), 0.9, tolerance = 0.03)
})

test_that("a lasting shift moves the level, in the warm-up too", {
  for (at in c(300, 3000)) {
    data <- wave_stream(at + 1000)
    data$y <- data$y + 10 * (seq_along(data$y) > at)
    fit <- start_online(data)
    expect_equal(summary(fit)$changes, data.frame(row = at + 1, kind = "level"), tolerance = 0.01)
    expect_lt(wave_error(fit, function(truth, rows) truth + 10), 0.07)
  }
})

test_that("a burst of outliers does not move the predictions", {
  for (at in c(200, 3000)) {
    data <- wave_stream(at + 630)
    for (size in c(-3, 10, 1e12)) {
      dirty <- data
      dirty$y[at + 1:30] <- dirty$y[at + 1:30] + size
      for (rows in list(seq_len(at + 30), seq_len(at + 630))) {
        expected <- predict(start_online(data[rows, ]), data)
        moved <- predict(start_online(dirty[rows, ]), data) - expected
        expect_lt(sqrt(mean(moved^2)), 0.05)
      }
    }
  }
})

test_that("a new function restarts the model", {
  data <- wave_stream(4000)
  data$y[3001:4000] <- -data$y[3001:4000]
  fit <- start_online(data)
  expect_equal(summary(fit)$changes, data.frame(row = 3001, kind = "restart"), tolerance = 0.01)
  expect_lt(wave_error(fit, function(truth, rows) -truth), 0.08)

  fit <- start_online(transform(data, y = y > 0))
  expect_equal(summary(fit)$changes$kind, "restart")
  expect_gt(mean(predict(fit, data) == (attr(data, "truth") < 0)), 0.95)
})

test_that("gradual drift shortens the memory, and steady data do not", {
  data <- wave_stream(8000)
  expect_gt(start_online(data)$state$memory, 4000)
  data$y <- data$y + data$a * seq_len(8000) / 4000
  fit <- start_online(data)
  expect_lt(fit$state$memory, 2000)
  expect_lt(wave_error(fit, function(truth, rows) truth + 2 * rows$a), 0.25)
})

test_that("a lasting shift in one region is not taken for outliers", {
  data <- wave_stream(8000)
  data$y <- data$y + 6 * (data$a > 1 & seq_len(8000) > 3000)
  errors <- tail(residuals(start_online(data))[data$a > 1.4], 200)
  expect_lt(abs(median(errors)), 0.5)
})

test_that("the dictionary follows the predictors to a new region", {
  data <- wave_stream(7000)
  data$a[3001:7000] <- data$a[3001:7000] + 8 * pi / 3
  fit <- start_online(data)
  expect_lt(sqrt(mean((fitted(fit) - attr(data, "truth"))[6001:7000]^2)), 0.15)
})

test_that("classes are learnt through wrong labels, and a late class joins them", {
  set.seed(1)
  clouds <- function(labels) {
    angle <- match(labels, letters) * pi / 2
    data.frame(a = rnorm(labels, 3 * cos(angle)), b = rnorm(labels, 3 * sin(angle)), y = labels)
  }
  test <- clouds(rep(c("a", "b", "c", "d"), 200))
  early <- clouds(sample(c("d", "b", "c"), 3000, replace = TRUE))
  early$y[1:3000 %% 5 == 0] <- sample(early$y, 600)
  fit <- start_online(early)
  expect_gt(mean((as.character(predict(fit, test)) == test$y)[test$y != "a"]), 0.95)

  for (late in list(sample(c("a", "b", "c", "d"), 1000, replace = TRUE), rep("a", 200))) {
    grown <- learn(fit, clouds(late))
    expect_identical(levels(predict(grown, test)), c("a", "b", "c", "d"))
    expect_gt(min(tapply(predict(grown, test) == test$y, test$y, mean)), 0.85)
  }
  decisions <- predict(grown, test, type = "decision")
  expect_identical(colnames(decisions), c("a/b", "a/c", "a/d", "b/c", "b/d", "c/d"))
  expect_gt(mean(decisions[test$y == "d", "b/d"] > 0), 0.95)
})

test_that("classes that arrive one after the other are all remembered", {
  data <- wave_stream(9000)
  data$y <- cut(data$a + data$b, c(-4, -1, 0, 1, 4))
  fit <- start_online(data[order(data$y), ])
  expect_gt(min(tapply(predict(fit, data) == data$y, data$y, mean)), 0.8)
})

test_that("a late level and a column that starts to vary are learnt", {
  data <- wave_stream(7000)
  late <- seq_len(7000) > 3000
  data$group <- ifelse(late & runif(7000) < 0.1, "new", "old")
  data$y <- data$y + 5 * (data$group == "new")
  fit <- learn(start_online(data[!late, ], budget = 200), data[late, ])
  expect_lt(wave_error(fit, group = "old"), 0.08)
  expect_lt(wave_error(fit, function(truth, rows) truth + 5, group = "new"), 0.25)

  data <- wave_stream(7000)
  data$dose <- 1000 + ifelse(late, runif(7000, -100, 100), 0)
  data$y <- data$y + (data$dose - 1000) / 100
  for (method in c("adaptive", "ogd")) {
    fit <- start_online(data, method = method, budget = if (method == "ogd") 3000 else 200)
    error <- wave_error(fit, function(truth, rows) truth + 0.7, dose = 1070)
    expect_lt(error, if (method == "ogd") 0.35 else 0.12)
  }
})

test_that("the model does not grow with the stream", {
  data <- wave_stream(40000)
  for (method in c("adaptive", "ogd")) {
    fit <- start_online(data[1:1500, ], method = method, budget = 30)
    fit <- learn(learn(fit, data[1501:3000, ]), data[1:10, ])
    later <- learn(learn(fit, data), data[1:10, ])
    expect_identical(length(serialize(later, NULL)), length(serialize(fit, NULL)))
    expect_equal(nobs(later), 43020)
  }
})
