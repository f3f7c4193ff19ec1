noise_fitters <- list(
  twin = function(data) quiet_twin(y ~ ., data),
  online = function(data) start_online(data)
)

for (name in names(noise_fitters)) {
  fit_with <- noise_fitters[[name]]

  test_that(paste(name, "sets aside errors that are small beside the signal"), {
    withr::local_seed(1)
    data <- data.frame(x = runif(500, 0, 100))
    wrong <- sample(100:500, 100)
    data$y <- data$x + rnorm(500) + 25 * (1:500 %in% wrong)
    fit <- fit_with(data)
    expect_lt(abs(mean(predict(fit, data) - data$x)), 0.3)
    expect_gt(sum(outliers(fit)$row %in% wrong), 95)
  })

  test_that(paste(name, "keeps the total of rare counts and of amounts that are mostly zero"), {
    withr::local_seed(2)
    data <- data.frame(a = rnorm(3000), b = rnorm(3000))
    counts <- rpois(3000, exp(-1.5 + 0.5 * data$a))
    amounts <- rbinom(3000, 1, plogis(-3 + 3 * data$a)) * rgamma(3000, 8, 8) * exp(3 + 0.3 * data$b)
    for (y in list(counts, amounts)) {
      fit <- fit_with(cbind(data, y = replace(y, 2900, 100 * max(y))))
      expect_equal(sum(predict(fit, data)) / sum(y), 1, tolerance = 0.1)
      expect_true(2900 %in% outliers(fit)$row)
      expect_lt(nrow(outliers(fit)), 30)
    }
  })

  test_that(paste(name, "fits a large effect, of a large group or a small one"), {
    withr::local_seed(3)
    for (share in c(0.2, 0.01)) {
      data <- data.frame(a = rnorm(3000), g = rbinom(3000, 1, share))
      data$y <- data$a + 30 * data$g + rnorm(3000, sd = 0.5)
      effect <- diff(predict(fit_with(data), data.frame(a = 0, g = 0:1)))
      expect_equal(unname(effect), 30, tolerance = 0.03)
    }
  })
}

test_that("twin intervals cover sound rows, with or without folds, and the summary scores them", {
  withr::local_seed(4)
  data <- sparse_problem(2300, 60, true = 10, outliers = 30, noise = 1)
  new <- 301:2300
  for (rule in list(list(), list(select = "bic"), list(lambda = 0.005))) {
    fit <- rlang::exec(quiet_twin, data$x[-new, ], data$y[-new], !!!rule)
    ends <- predict(fit, data$x[new, ], interval = "prediction", level = 0.9)
    covered <- data$y[new] >= ends[, "lwr"] & data$y[new] <= ends[, "upr"]
    expect_equal(mean(covered), 0.9, tolerance = 0.05)
    error <- sqrt(mean((data$y[new] - ends[, "fit"])^2))
    expect_equal(summary(fit)$scores["RMSE", "model"], error, tolerance = 0.12)
    expect_setequal(head(outliers(fit, all = TRUE)$row, 30), 1:30)
  }
  expect_output(print(summary(fit)), "Held-out performance, without 30 outliers.*constant.*Model:")
  expect_error(predict(fit, interval = "prediction"), "newdata")
})
