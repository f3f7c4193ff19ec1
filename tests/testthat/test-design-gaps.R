correlated_rows <- function(size) {
  common <- rnorm(size)
  data <- data.frame(a = common + rnorm(size, sd = 0.3), b = common + rnorm(size, sd = 0.3))
  data$y <- data$a + data$b + rnorm(size, sd = 0.1)
  data
}

test_that("a gap is filled with its normal expectation given the rest of its row", {
  withr::local_seed(1)
  covariance <- crossprod(matrix(rnorm(40), 10))
  row <- c(1, NA, -2, NA)
  known <- !is.na(row)
  slopes <- covariance[!known, known] %*% solve(covariance[known, known])
  expected <- native_expect_gaps(rbind(row), solve(covariance), 2)
  expect_equal(expected$filled, replace(row, !known, slopes %*% row[known]))
  expect_equal(
    matrix(expected$uncertainty, 4)[!known, !known],
    2 * (covariance[!known, !known] - slopes %*% covariance[known, !known])
  )
})

test_that("na.pass keeps rows with gaps, and fills them from the other columns", {
  withr::local_seed(1)
  data <- correlated_rows(400)
  gappy <- data
  gappy$a[1:100] <- NA
  gappy$y[400] <- NA
  expect_message(design <- formula_design(y ~ ., gappy, na.action = na.pass), "Left out 1 row")
  expect_identical(design$rows, 1:399)
  expect_identical(design$blueprint$features, c("a", "b", "a_missing"))
  expect_identical(design$x[, 3], rep(c(1, 0), c(100, 299)))
  expect_identical(design$x[101:399, 1], data$a[101:399])
  expect_lt(sd(design$x[1:100, 1] - data$a[1:100]), 0.5)
  expect_equal(design_newdata(design$blueprint, gappy[1:399, ])$x, design$x)
  expect_message(formula_design(y ~ ., gappy), "na.pass")
})

test_that("the fact that a value is missing is used, in numbers and in factors", {
  withr::local_seed(1)
  data <- with_groups(correlated_rows(300))
  data$a[1:60] <- data$group[41:100] <- NA
  data$y <- data$y + 5 * is.na(data$a) - 5 * is.na(data$group)
  for (fit in list(
    sturdy_svm(y ~ ., data, kernel = kernel_linear(), loss = loss_huber(), na.action = na.pass),
    twin_svm(y ~ ., data, lambda = 1e-4, na.action = na.pass)
  )) {
    slopes <- coef(fit)[c("a_missing", "group_missing")]
    expect_equal(unname(slopes), c(5, -5), tolerance = 0.05)
    expect_equal(predict(fit, data), fitted(fit), tolerance = 1e-5)
  }
})

test_that("gaps give the same design in every container, unit and order", {
  withr::local_seed(1)
  x <- as.matrix(correlated_rows(60))
  x[x < 0] <- 0
  x[sample(length(x), 30)] <- NA
  filled <- function(x, ...) unname(as.matrix(xy_design(x, na.action = na.pass, ...)$x))
  expected <- filled(x)
  expect_equal(filled(as.data.frame(x)), expected)
  expect_equal(filled(x[60:1, ])[60:1, ], expected)
  expect_equal(filled(x * 1e9)[, 1:3] / 1e9, expected[, 1:3])
  expect_equal(filled(x, weights = rep(2:1, c(10, 50))), filled(x[c(1:60, 1:10), ])[1:60, ])
  expect_equal(filled(cbind(x, empty = NA)), expected)
  skip_if_not_installed("Matrix")
  expect_equal(filled(Matrix::Matrix(x, sparse = TRUE)), expected)
})

test_that("a wild cell does not reach the gaps of other rows", {
  withr::local_seed(1)
  x <- as.matrix(correlated_rows(200))
  x[1:40, 1] <- NA
  filled <- function(x) xy_design(x, na.action = na.pass)$x[1:40, 1]
  expect_equal(filled(replace(x, 300, 1e12)), filled(x), tolerance = 0.1)
})

test_that("new rows may have gaps where training had none, but Inf is still no value", {
  withr::local_seed(1)
  data <- with_groups(correlated_rows(200))
  fit <- sturdy_svm(y ~ ., data, kernel = kernel_linear(), na.action = na.pass)
  new <- data.frame(a = c(NA, 1, NA, Inf), b = c(1, 1, NA, NA), group = c("west", NA, NA, "west"))
  expect_warning(values <- predict(fit, new), class = "sturdysvm_warning_nonfinite")
  expect_equal(values, c(1.9, 2, mean(data$y), NA), tolerance = 0.05)
  expect_length(predict(fit, new[0, ]), 0)
})

test_that("an unseen level gets the average of the predictions at the known levels", {
  withr::local_seed(1)
  data <- correlated_rows(150)
  data$group <- sample(c("p", "q", "r"), 150, TRUE, 1:3)
  data$y <- data$y + 2 * (data$group == "q") * data$a
  for (formula in c(y ~ ., y ~ a * group)) {
    fit <- sturdy_svm(formula, data, kernel = kernel_rbf(1))
    new <- data.frame(a = c(NA, 1, 1, -1), b = 0, group = c("s", "s", "p", "t"))
    known <- sapply(c("p", "q", "r"), function(level) predict(fit, transform(new, group = level)))
    expected <- replace(drop(known %*% proportions(table(data$group))), 3, known[3, "p"])
    expect_warning(values <- predict(fit, new), "\"s\"", class = "sturdysvm_warning_unseen_level")
    expect_equal(values, expected, tolerance = 1e-5)
  }
})

test_that("each of several unseen factors is averaged by its own shares", {
  data <- data.frame(g = rep(c("a", "b"), c(3, 7)), h = c("u", "v", "w", "w", "w"), y = 1:10)
  design <- formula_design(y ~ ., data)
  new <- suppressWarnings(design_newdata(design$blueprint, data.frame(g = "c", h = "z")))
  expect_equal(drop(new$x), colMeans(design$x))
})

test_that("every column knows its variable, also in a fold", {
  data <- data.frame(k = 1, g = c("a", "b", "c"), a = c(NA, 2:6), b = c(1, 1, 1, 1, 1, 2), y = 1:6)
  design <- formula_design(y ~ ., data, na.action = na.pass)
  expect_identical(feature_variables(design$blueprint), c(1L, 1L, 1L, 2L, 3L, 2L))
  fold <- fold_designs(list(train = 1:5, test = 6), design)$train
  expect_identical(feature_terms(fold$blueprint), c("g", "g", "g", "a", "a"))
  product <- formula_design(y ~ g:b + poly(b, 1), data)$blueprint
  expect_identical(unique(feature_terms(product)), c("poly(b, 1)", "g:b"))
  expect_identical(feature_variables(xy_design(as.matrix(data[c(1, 4, 5)]))$blueprint), 1:2)
})

test_that("ready-made 0/1 columns give the same fit as their factor, in any unit", {
  withr::local_seed(1)
  data <- data.frame(a = rnorm(200), z = factor(sample(12, 200, TRUE, 1 / 1:12)))
  y <- sin(data$a) + rnorm(12)[data$z] + rnorm(200, sd = 0.2)
  fitted_from <- function(x, ...) unname(fitted(sturdy_svm(x, y, kernel = kernel_rbf(), ...)))
  x <- model.matrix(~ . - 1, data)
  expect_equal(fitted_from(x), fitted_from(data), tolerance = 1e-3)
  expect_equal(fitted_from(1000 * x + 5), fitted_from(data), tolerance = 1e-3)
  expect_equal(learn_scaling(xy_design(x), "sd")$scale, unname(apply(x, 2, sd)))
})
