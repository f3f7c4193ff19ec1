source(system.file("bench", "drifting-streams.R", package = "sturdysvm"), local = TRUE)

test_that("after any kind of change the model is as good as one started then", {
  seed <- 0L
  for (kind in names(drift_kinds)) {
    # Odd seeds are regressions, and even ones classifications.
    for (seed in seed + 1:2) {
      stream <- drifting_stream(seed, kind)
      if (is.factor(stream$y) && startsWith(kind, "y_")) next
      outcome <- drift_outcome(stream, budget = 100, threads = 1)
      expect_lt(outcome[["ratio"]], 1.25, label = paste(kind, seed))
      expect_lt(outcome[["excursion"]], 1, label = paste(kind, seed))
    }
  }
})

test_that("so it is after several changes, and under a linear kernel", {
  for (seed in 101:112) {
    stream <- drifting_stream(seed)
    for (kernel in list(kernel_rbf(), kernel_linear())) {
      outcome <- drift_outcome(stream, kernel = kernel, budget = 100, threads = 1)
      expect_lt(outcome[["ratio"]], 1.25, label = paste(kernel$name, seed))
    }
  }
})

plane_stream <- function(n) {
  set.seed(1)
  data <- data.frame(a = rnorm(n), b = rnorm(n))
  data$y <- data$a + data$b / 2 + rnorm(n, sd = 0.2)
  data
}

test_that("a predictor that shrinks tenfold leaves predictions and classes sound", {
  data <- plane_stream(20000)
  data$a[-(1:4000)] <- data$a[-(1:4000)] / 10
  fit <- start_online(data, budget = 1000)
  expect_lt(max(abs(fitted(fit)[-1L])), max(abs(data$y)))
  expect_lt(sd(tail(residuals(fit), 5000)), 0.22)
  data$y <- data$a + data$b / 2 + rnorm(20000, sd = 0.1) > 0
  expect_lt(mean(tail(residuals(start_online(data, budget = 1000)), 5000)), 0.075)
})

test_that("an outage of any length is over within a few thousand rows", {
  for (kernel in list(kernel_rbf(), kernel_linear())) {
    for (length in c(50, 1500, 10000)) {
      data <- plane_stream(4000 + length + 4000)
      data$a[4000 + seq_len(length)] <- -9999
      fit <- start_online(data, kernel = kernel)
      expect_lt(sd(tail(residuals(fit), 1500)), 0.22)
      expect_lt(max(abs(fitted(fit)[-1L])), 2 * max(abs(data$y)))
    }
  }
})

test_that("a steady stream is not refitted, and a row counter as a predictor does little harm", {
  data <- plane_stream(30000)
  expect_equal(start_online(data)$state$renewed, 1024)
  data$time <- seq_len(30000)
  expect_lt(sd(tail(residuals(start_online(data)), 20000)), 0.235)
})

test_that("a region that the stream has left is still known", {
  data <- wave_stream(9000)
  expect_lt(wave_error(start_online(data[order(data$a), ])), 0.15)
})

test_that("a damaged state is an error or a model, never a crash", {
  data <- wave_stream(2400)
  for (data in list(data, transform(data, y = cut(y, 3)))) {
    fit <- start_online(data[1:1300, ], budget = 20)
    outcome <- function(name, value) {
      fit$state[[name]] <- value
      tryCatch(class(learn(fit, data[1301:2400, ], threads = 1)), error = conditionMessage)
    }
    for (name in names(fit$state)) {
      own <- fit$state[[name]]
      for (value in list(NULL, own[-1L], c(own, own), own * NA, own + 1e6, "text")) {
        expect_match(outcome(name, value), "online_svm|damaged|overflowed", label = name)
      }
    }
    expect_match(outcome("coef", 1), "damaged")
  }
})
