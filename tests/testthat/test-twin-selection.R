test_that("outliers cost little accuracy, by cross-validation or BIC", {
  withr::local_seed(1)
  data <- sparse_problem(100, 150, outliers = 10)
  error <- function(...) sqrt(sum((coef(quiet_twin(data$x, data$y, ...))[-1] - data$slopes)^2))
  expect_lt(error(), 0.25)
  expect_lt(error(select = "bic"), 0.3)
  expect_gt(error(loss = loss_squared()), 1)
  expect_lt(length(selected_features(quiet_twin(data$x, data$y, select = "bic"))), 7)
})

test_that("a classifier finds its features despite wrong labels", {
  withr::local_seed(2)
  data <- sparse_problem(300, 40)
  labels <- replace(data$class, 1:30, data$class[1:30] == "FALSE")
  for (select in c("cv", "bic")) {
    fit <- quiet_twin(data$x, labels, select = select)
    expect_true(all(paste0("x", 1:3) %in% selected_features(fit)))
    expect_gt(mean(fitted(fit) == data$class), mean(labels == data$class))
  }
})

test_that("the cross-validated error is that of fits without each fold", {
  withr::local_seed(3)
  data <- sparse_problem(60, 5, outliers = 3)
  fit_rows <- function(rows, lambda) {
    quiet_twin(data$x[rows, ], data$y[rows], lambda = lambda, epsilon = 2, scale = FALSE)
  }
  fit <- withr::with_seed(1, fit_rows(1:60, c(0.02, 0.2)))
  folds <- withr::with_seed(1, make_folds(list(x = data$x), 5L))
  spread <- native_judge_residuals(data$y, rep(median(data$y), 60))$unit
  errors <- vapply(1:5, function(fold) {
    held <- folds == fold
    residuals <- data$y[held] - predict(fit_rows(!held, 0.2), data$x[held, ])
    mean(1 - exp(-(residuals / (2 * spread))^2))
  }, 0)
  expect_identical(fit$path$lambda, c(0.2, 0.02))
  expect_equal(fit$path$cv_error[1], mean(errors), tolerance = 1e-3)
  expect_equal(fit$path$cv_se[1], sd(errors) / sqrt(5), tolerance = 0.02)
  expect_identical(fit$lambda, fit$path$lambda[which.min(fit$path$cv_error)])
})

test_that("one lambda gives the fit that the path has there", {
  withr::local_seed(4)
  data <- sparse_problem(80, 100, outliers = 8)
  fit <- quiet_twin(data$x, data$y)
  expect_equal(coef(quiet_twin(data$x, data$y, lambda = fit$lambda)), coef(fit), tolerance = 1e-3)
})

test_that("a wanted number of features is met", {
  withr::local_seed(5)
  data <- sparse_problem(80, 40, outliers = 5)
  for (y in list(data$y, data$class, cut(data$x[, 1] + data$x[, 2], 3))) {
    for (count in c(1, 2, 3, 8, 21)) {
      expect_length(selected_features(quiet_twin(data$x, y, features = count)), count)
    }
  }
  expect_identical(selected_features(quiet_twin(data$x, data$y, features = 3)), paste0("x", 1:3))
  expect_warning(twin_svm(mpg ~ wt, mtcars, features = 2), class = "sturdysvm_warning_few_features")
})

test_that("features that enter together are split, and a ridge shares their slope", {
  withr::local_seed(6)
  data <- sparse_problem(50, 4, true = 1)
  x <- cbind(data$x, copy = data$x[, 1])
  expect_length(selected_features(quiet_twin(x, data$y, features = 1, ridge = 0.1)), 1)
  slopes <- coef(quiet_twin(x, data$y, lambda = 0.05, ridge = 0.1))
  expect_equal(slopes[["copy"]], slopes[["x1"]], tolerance = 0.01)
})

test_that("the tail of a skewed or mostly constant response is kept, and outliers are not", {
  withr::local_seed(7)
  x <- matrix(rnorm(900), 300)
  rmse <- function(fit, y) sqrt(mean((fitted(fit) - y)^2))
  for (y in list(exp(1.2 * x[, 1]), 10 * pmax(x[, 1] - 0.5, 0))) {
    expect_lt(rmse(quiet_twin(x, y), y), 1.1 * rmse(lm(y ~ x), y))
  }
  raised <- x[, 1] + rnorm(300, sd = 0.3) + c(runif(60, 3, 10), numeric(240))
  fit <- quiet_twin(x, raised)
  expect_setequal(outliers(fit)$row, 1:60)
  expect_lt(rmse(fit, x[, 1]), 0.15)
})

test_that("wild values barely move a cross-validated fit, and wild cells are reported", {
  withr::local_seed(8)
  data <- sparse_problem(100, 10)
  x <- replace(data$x, 5, 1e12)
  expect_message(
    fit <- twin_svm(x, replace(data$y, 9, -1e12), threads = 1), "1 wild cell in `x1`",
    class = "sturdysvm_message_wild_cells"
  )
  expect_lt(max(abs(coef(fit)[-1] - data$slopes)), 0.2)
  expect_output(print(summary(fit)), "Wild cells: +1 in x1")
})

test_that("the smallest data sets and a constant response fit", {
  withr::local_seed(9)
  expect_equal(unname(fitted(twin_svm(cbind(1), 3))), 3)
  expect_false(anyNA(fitted(twin_svm(cbind(1:2), c("a", "b")))))
  expect_false(anyNA(fitted(twin_svm(cbind(1:3), c("a", "b", "c")))))
  for (scale in list(TRUE, FALSE, "sd")) {
    fit <- twin_svm(y ~ ., transform(iris, y = 4), scale = scale)
    expect_equal(unname(fitted(fit)), rep(4, 150))
    expect_identical(selected_features(fit), character())
  }
})
