test_that("rows with NA are left out and counted, as na.action says", {
  data <- wave_stream(300)
  gaps <- data
  gaps$a[c(5, 150)] <- NA
  gaps$y[250] <- NA
  expect_message(fit <- start_online(gaps[1:100, ]), "1 row")
  expect_message(fit <- learn(fit, gaps[101:300, ]), "2 rows", class = "sturdysvm_message")
  expect_identical(fit$state, start_online(data[-c(5, 150, 250), ])$state)
  expect_length(fitted(fit), 198)
  expect_output(print(summary(fit)), "3 rows with missing values")
  expect_identical(which(is.na(augment(fit, gaps[101:300, ])$.fitted)), c(50L, 150L))

  first <- function(action) online_svm(data[1:100, 1:2], data$y[1:100], na.action = action)
  expect_message(padded <- learn(first(na.exclude), gaps[101:300, ], gaps$y[101:300]))
  expect_identical(unname(which(is.na(residuals(padded)))), c(50L, 150L))
  expect_error(learn(first(na.fail), gaps, gaps$y), class = "sturdysvm_error_missing_values")
})

test_that("a batch of no rows, or only of gaps, changes nothing", {
  data <- transform(wave_stream(50), group = c("u", "v"))
  for (fit in list(start_online(data), start_online(data, y ~ a), start_online(data, group ~ a))) {
    expect_identical(learn(fit, data[0, ])$state, fit$state)
    expect_message(same <- learn(fit, transform(data[1, ], a = NA)), "`a`")
    expect_identical(same$state, fit$state)
    expect_length(fitted(same), 0)
  }
  expect_error(start_online(data[0, ]), class = "sturdysvm_error_no_rows")
})

test_that("bad rows are errors that name the column", {
  data <- wave_stream(50)
  fit <- start_online(data)
  expect_error(learn(fit, transform(data, b = -Inf)), "`b`", class = "sturdysvm_error_nonfinite")
  expect_error(learn(fit, transform(data, a = NaN)), "`a`", class = "sturdysvm_error_nonfinite")
  expect_error(learn(fit, data[-2]), "`b`", class = "sturdysvm_error_missing_column")
  expect_error(learn(fit, data[-3]), "`y`", class = "sturdysvm_error_missing_column")
  expect_error(learn(fit, transform(data, a = "1,5")), "1,5", class = "sturdysvm_error_column_type")
  expect_error(learn(fit, transform(data, y = "up")), "`y`", class = "sturdysvm_error_column_type")
  expect_error(learn(fit, data, 1:3), class = "sturdysvm_error_length")
  expect_error(learn(fit), "newdata", class = "sturdysvm_error_argument")
  expect_error(learn(online_svm(data[1:2], data$y), data), class = "sturdysvm_error_response")
})

test_that("text numbers and identifiers are refused when the first batch could not show them", {
  data <- wave_stream(600)
  data$code <- paste0("row_", seq_len(600))
  expect_error(learn(start_online(data[1, ]), data), "code", class = "sturdysvm_error_identifier")
  data$code <- paste0(seq_len(600), ",5")
  expect_error(learn(start_online(data[1, ]), data), "code", class = "sturdysvm_error_text_numbers")
})

test_that("arguments are checked", {
  data <- wave_stream(20)
  refuses <- function(pattern, ...) {
    expect_error(online_svm(y ~ ., data, ...), pattern, class = "sturdysvm_error_argument")
    expect_error(online_svm(data[1:2], data$y, ...), pattern, class = "sturdysvm_error_argument")
  }
  refuses("cost", C = 10)
  refuses("budget", buffersize = 10)
  refuses("budget", budget = Inf)
  refuses("ogd", rate = 0.1)
  refuses("rate", method = "ogd", rate = 2)
  refuses("method", method = "sgd")
  refuses("scale", scale = "mad")
  refuses("precomputed", kernel = kernel_precomputed())
  refuses("weights", weights = 1)
  expect_error(online_svm(y ~ ., data, loss = loss_hinge()), "classification")
  expect_error(online_svm(y ~ ., data, budget = 1e6), "budget", class = "sturdysvm_error_memory")
  expect_error(learn(start_online(data), data, rate = 1), class = "sturdysvm_error_argument")
  expect_equal(nobs(online_svm(y ~ ., data, subset = a > 0)), sum(data$a > 0))
})

test_that("the first batch settles the task", {
  x <- matrix(seq_len(20))
  expect_identical(online_svm(x[1:2], c(0, 1))$task, "regression")
  expect_identical(online_svm(x[1], 1, loss = loss_hinge())$task, "classification")
  expect_error(online_svm(x, rep(0:1, 10)), class = "sturdysvm_error_task")
  one <- online_svm(x[1], factor("b", c("a", "b")))
  expect_identical(predict(one, x[1:2]), factor(c("b", "b"), c("a", "b")))
  expect_identical(predict(one, x[1], type = "decision"), NA_real_)
})

test_that("a positive decision means the second level, whichever came first", {
  data <- transform(wave_stream(300), y = a > 0)
  for (rows in list(order(!data$y[1:4]), order(data$y[1:4]))) {
    fit <- learn(start_online(data[rows, ]), data)
    expect_identical(predict(fit, data, type = "decision") > 0, predict(fit, data) == "TRUE")
    expect_gt(mean(predict(fit, data) == data$y), 0.95)
  }
})

test_that("units and constant columns do not matter", {
  data <- wave_stream(2500)
  for (method in c("adaptive", "ogd")) {
    predictions <- function(data) predict(start_online(data, method = method), data)
    expected <- predictions(data)
    expect_identical(predictions(cbind(data, k = 5)), expected)
    rescaled <- 1e9 * predictions(transform(data, y = y / 1e9, a = a * 1e9))
    expect_equal(rescaled, expected, tolerance = 1e-3)
    shifted <- predictions(transform(data, y = y + 1e9, b = b + 1e9)) - 1e9
    expect_equal(shifted, expected, tolerance = 1e-3)
  }
  far <- start_online(transform(data[1:50, ], y = y + 1e6))
  expect_equal(residuals(far), residuals(start_online(data[1:50, ])), tolerance = 1e-6)
})

test_that("one wild value barely matters, wherever it falls", {
  data <- wave_stream(2500)
  for (kernel in list(kernel_rbf(), kernel_linear(), kernel_polynomial(coef0 = 1))) {
    expected <- predict(start_online(data, kernel = kernel), data)
    for (row in c(1, 300, 1500)) {
      for (column in c("a", "y")) {
        wild <- data
        wild[row, column] <- 1e12
        moved <- predict(start_online(wild, kernel = kernel), data) - expected
        expect_lt(sqrt(mean(moved^2)), 0.03)
      }
    }
  }
})

test_that("a response that is constant, mostly zero or skewed gives a sound model", {
  data <- wave_stream(4000)
  explained <- function(y) {
    data$y <- y
    1 - mean((predict(start_online(data), data) - y)^2) / var(y)
  }
  expect_equal(unname(predict(start_online(transform(data, y = 7)), data[1:3, ])), rep(7, 3))
  expect_gt(explained(pmax(attr(data, "truth") - 1, 0)), 0.9)
  expect_gt(explained(exp(2 * attr(data, "truth"))), 0.9)
  data$y[1:2000] <- 0
  expect_lt(wave_error(start_online(data)), 0.1)
})

test_that("extreme settings and degenerate predictors give finite predictions", {
  data <- wave_stream(1200)
  fits <- list(
    start_online(data, cost = 1e12), start_online(data, kernel = kernel_rbf(1e-12)),
    start_online(data, kernel = kernel_rbf(1e12)), start_online(data, budget = 1),
    start_online(data * 1e4, kernel = kernel_polynomial(5), scale = FALSE),
    start_online(transform(data, a = 1, b = 0), kernel = kernel_linear()),
    start_online(data[rep(1:3, 400), ], scale = "sd")
  )
  for (fit in fits) expect_true(all(is.finite(c(predict(fit, data), fitted(fit)[-1]))))
  expect_lt(wave_error(fits[[1]]), 0.15)
})

test_that("predict gives one result per row", {
  data <- transform(wave_stream(200), group = c("u", "v"))
  fit <- start_online(data)
  expected <- predict(fit, data)
  expect_identical(predict(fit, cbind(extra = 1, data[c("group", "b", "a")])), expected)
  expect_equal(predict(fit, transform(data, group = factor(group, c("v", "u")))), expected)
  expect_length(predict(fit, data[0, ]), 0)
  expect_equal(unname(predict(fit, data[2, ])), expected[2])
  data$a[1] <- NA
  data$group[3] <- "w"
  expect_warning(gaps <- predict(fit, data), "\"w\"", class = "sturdysvm_warning_unseen_level")
  expect_identical(gaps[-3], replace(expected, 1, NA)[-3])
  expect_false(is.na(gaps[3]))
  expect_identical(predict(fit), fitted(fit))
  expect_error(predict(fit, type = "decision"), class = "sturdysvm_error_argument")
  expect_length(predict(online_svm(Species ~ ., iris), iris[0, ]), 0)
})
