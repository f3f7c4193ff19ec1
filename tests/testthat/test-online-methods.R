test_that("fitted values are the predictions made before each row was learnt", {
  data <- wave_stream(1100)
  fit <- start_online(data[1:1090, ])
  whole <- learn(fit, data[1091:1100, ])
  for (i in 1091:1100) {
    expect_equal(fitted(whole)[[i - 1090]], unname(predict(fit, data[i, ])))
    fit <- learn(fit, data[i, ])
  }
  expect_equal(residuals(whole), data$y[1091:1100] - fitted(whole))
  expect_identical(fitted(start_online(data[1, ]))[[1]], NA_real_)
})

test_that("the running errors cover the whole stream", {
  data <- wave_stream(1500)
  pieces <- learn_in_pieces(data, c(1, 700))
  errors <- data$y - pieces$predictions
  overall <- c(mae = mean(abs(errors[-1])), rmse = sqrt(mean(errors[-1]^2)))
  expect_equal(summary(pieces$fit)$errors, overall)
  expect_equal(summary(pieces$fit)$last_batch[["mae"]], mean(abs(errors[701:1500])))
  expect_equal(unlist(glance(pieces$fit)[c("mae", "rmse")]), overall)

  history <- tidy(pieces$fit)
  expect_equal(history$row, c(seq(8, 1496, 8), 1500))
  expect_equal(history$mae, as.vector(tapply(abs(errors), (0:1499) %/% 8, mean, na.rm = TRUE)))
  expect_equal(history$running_rmse[188], overall[["rmse"]])

  classifier <- start_online(transform(data, y = y > 0))
  wrong <- fitted(classifier) != (data$y > 0)
  expect_equal(glance(classifier)$error_rate, mean(wrong[-1]))
  expect_equal(residuals(classifier), as.double(wrong))
})

test_that("print and summary show the model in use and the changes", {
  data <- wave_stream(1500)
  data$y[1001:1500] <- data$y[1001:1500] + 10
  fit <- start_online(data)
  expect_output(print(fit), "loss_trunc.*gamma = 0.5.*1,500 rows, 2 features.*at most 100.*RMSE")
  expect_output(print(summary(fit)), "1 abrupt one.*level")
  expect_output(print(summary(start_online(data[1, ], method = "ogd"))), "ogd, rate 0.05.*none yet")
  expect_output(print(summary(online_svm(Species ~ ., iris))), "of 3 classes.*misclassified")
})

test_that("plot draws the error over the stream", {
  withr::local_pdf(NULL)
  data <- wave_stream(600)
  fit <- start_online(data)
  expect_identical(plot(fit), fit)
  expect_gt(par("usr")[2], 600)
  expect_gt(par("usr")[4], max(tidy(fit)$mae))
  expect_no_error(plot(online_svm(Species ~ ., iris), main = "Flowers"))
  expect_error(plot(start_online(data[1, ])), class = "sturdysvm_error_no_rows")
})

test_that("augment joins predictions to the last batch or to new rows", {
  data <- wave_stream(100)
  fit <- start_online(data)
  expect_named(augment(fit), c("y", ".fitted", ".resid"))
  expect_identical(augment(fit, data)$.resid, residuals(fit))
  expect_identical(augment(fit, newdata = data)$.fitted, predict(fit, data))
  expect_error(augment(fit, data[1:5, ]), class = "sturdysvm_error_length")
})
