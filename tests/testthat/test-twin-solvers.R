test_that("solutions meet the optimality conditions on random problems", {
  withr::local_seed(1)
  for (trial in 1:24) {
    data <- sparse_problem(sample(c(25, 70), 1), sample(c(4, 40), 1), outliers = sample(0:3, 1))
    regression <- trial %% 2 == 0
    fit <- quiet_twin(
      data$x, if (regression) data$y else data$class,
      lambda = 10^runif(1, -2.5, -0.7), c1 = sample(c(0, 0.01, 1), 1), c2 = sample(1:2, 1),
      ridge = sample(c(0, 0.1), 1), epsilon = if (regression) runif(2, 0.4, 1),
      weights = if (trial %% 3 == 0) runif(nrow(data$x), 0.5, 2),
      intercept = sample(c("free", "penalised"), 1),
      control = twin_control(tolerance = 1e-5, reach = sample(c(2, Inf), 1))
    )
    expect_true(fit$converged)
    expect_twin_optimal(fit, data$x)
  }
})

test_that("screening loses no feature anywhere on a wide path", {
  withr::local_seed(2)
  data <- sparse_problem(30, 300, outliers = 3)
  for (y in data[c("y", "class")]) {
    automatic <- quiet_twin(data$x, y, select = "bic")$path
    expect_identical(automatic$features[1:2] > 0, c(FALSE, TRUE))
    expect_identical(nrow(automatic) < 100, is.numeric(y))
    fit <- quiet_twin(data$x, y, lambda = automatic$lambda[1] * 0.01^(0:99 / 99), select = "bic")
    for (step in c(1, 2, 30, 65, 100)) expect_twin_optimal(fit, data$x, step = step)
  }
})

test_that("every differentiable loss is minimised, and the others are refused", {
  withr::local_seed(3)
  data <- sparse_problem(50, 6)
  for (label in loss_labels()) {
    loss <- example_loss(label)
    if (!loss_traits(loss, "classification")$smooth) {
      expect_refusal(twin_svm(data$x, data$y, loss = loss), "argument", "differentiable")
      next
    }
    for (y in data[c("y", "class")]) {
      fit <- quiet_twin(data$x, y, loss = loss, lambda = 0.02)
      expect_twin_optimal(fit, data$x, function(z) loss_curve(fit$loss, z, "classification")$value)
    }
  }
})

test_that("iPiano reaches the default solver's objective", {
  withr::local_seed(4)
  data <- sparse_problem(40, 8, outliers = 2)
  for (y in data[c("y", "class")]) {
    newton <- quiet_twin(data$x, y, lambda = 0.08, c1 = 0.1)
    ipiano <- quiet_twin(data$x, y, lambda = 0.08, c1 = 0.1, solver = "ipiano")
    expect_twin_optimal(ipiano, data$x)
    expect_equal(ipiano$path$objective, newton$path$objective, tolerance = 1e-5)
    expect_equal(coef(ipiano), coef(newton), tolerance = 0.01)
    expect_gt(ipiano$path$iterations, 10 * newton$path$iterations)
  }
})

test_that("hundreds of active features are solved too", {
  withr::local_seed(5)
  data <- sparse_problem(30, 700)
  fit <- quiet_twin(data$x, data$class, lambda = 0.001, ridge = 1)
  expect_gt(length(selected_features(fit)), 550)
  expect_twin_optimal(fit, data$x)
})

test_that("with its three parts off, it is least squares", {
  withr::local_seed(6)
  data <- sparse_problem(60, 5)
  plain <- function(y) {
    tight <- twin_control(tolerance = 1e-6)
    unname(coef(quiet_twin(data$x, y, loss = loss_squared(), c1 = 0, lambda = 0, control = tight)))
  }
  expect_equal(plain(data$y), unname(coef(lm(data$y ~ data$x))), tolerance = 1e-6)
  signs <- 2 * as.integer(data$class) - 3
  expect_equal(plain(data$class), unname(coef(lm(signs ~ data$x))), tolerance = 1e-6)
})

test_that("with the squared loss and no first term, a classifier is the lasso", {
  skip_if_not_installed("glmnet")
  withr::local_seed(7)
  data <- sparse_problem(50, 80)
  fit <- quiet_twin(
    data$x, data$class,
    loss = loss_squared(), c1 = 0, c2 = 0.5, lambda = 0.05, scale = FALSE,
    control = twin_control(tolerance = 1e-7)
  )
  signs <- 2 * as.integer(data$class) - 3
  lasso <- glmnet::glmnet(data$x, signs, lambda = 0.05, standardize = FALSE, thresh = 1e-14)
  expect_equal(unname(coef(fit)), as.vector(coef(lasso)), tolerance = 1e-4)
})

test_that("sparse input and the number of threads change nothing", {
  skip_if_not_installed("Matrix")
  withr::local_seed(8)
  x <- sparse_problem(150, 60)$x * (runif(9000) < 0.3)
  x[, 2] <- 1e6 + rnorm(150)
  y <- x[, 1] - x[, 2] + rnorm(150, sd = 0.2)
  for (response in list(y, cut(y, 3))) {
    fit <- function(x, threads) withr::with_seed(1, twin_svm(x, response, threads = threads))
    dense <- fit(x, 1)
    expect_identical(fit(x, 2)$steps, dense$steps)
    sparse <- fit(Matrix::Matrix(x, sparse = TRUE), 1)
    expect_equal(sparse$path$objective[1:30], dense$path$objective[1:30], tolerance = 1e-5)
    expect_equal(fitted(sparse), fitted(dense), tolerance = 1e-6)
  }
})

test_that("a solver that runs out of steps says so", {
  expect_warning(
    fit <- twin_svm(mpg ~ ., mtcars,
      lambda = 0.01, solver = "ipiano", control = twin_control(max_iterations = 3)
    ),
    class = "sturdysvm_warning_convergence"
  )
  expect_output(print(fit), "did not converge")
})

test_that("planes that lose the response give its median, not NaN", {
  expect_warning(
    fit <- twin_svm(mpg ~ ., mtcars, lambda = 100, intercept = "penalised"),
    class = "sturdysvm_warning_degenerate"
  )
  expect_equal(unname(fitted(fit)), rep(median(mtcars$mpg), 32))
})
