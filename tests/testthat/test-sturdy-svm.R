test_that("linear coefficients are in the user's units", {
  fit <- sturdy_svm(mpg ~ wt + hp, mtcars, kernel = kernel_linear())
  expect_named(coef(fit), c("(Intercept)", "wt", "hp"))
  expect_equal(drop(cbind(1, as.matrix(mtcars[c("wt", "hp")])) %*% coef(fit)), fitted(fit))
  expect_equal(fitted(fit) + residuals(fit), setNames(mtcars$mpg, rownames(mtcars)))
  expect_identical(predict(fit), fitted(fit))
  expect_identical(nobs(fit), 32L)

  flowers <- sturdy_svm(Species ~ ., transform(iris, flat = 1), kernel = kernel_linear())
  expect_equal(
    cbind(1, as.matrix(iris[1:4]), 1) %*% coef(flowers), predict(flowers, iris, "decision")
  )
  expect_equal(unname(coef(flowers)["flat", ]), c(0, 0, 0))
})

test_that("many classes give a named column per pair, and the votes decide", {
  data <- surface_data(200, 4)
  fit <- sturdy_svm(data$x, data$y, kernel = kernel_rbf())
  values <- predict(fit, data$x, type = "decision")
  expect_identical(colnames(values), c("a/b", "a/c", "a/d", "b/c", "b/d", "c/d"))
  expect_identical(dim(coef(fit)), c(length(fit$support), 6L))
  expect_identical(fitted(fit), predict(fit, data$x))
  pair <- data$y %in% c("b", "d")
  alone <- sturdy_svm(scale(data$x)[pair, ], data$y[pair], kernel = kernel_rbf(), scale = FALSE)
  expect_within(values[, "b/d"], decisions(alone, scale(data$x)), 0.02)
  expect_identical(residuals(fit), as.double(fitted(fit) != data$y))
  expect_refusal(predict(fit, type = "decision"), "argument", "newdata")

  # Each class wins once here, and c has the largest sum.
  expect_identical(as.character(vote(rbind(c(1, -1, 3), c(1, 1, -1)), letters[1:3])), c("c", "b"))
})

test_that("a positive decision value means the second level", {
  data <- surface_data(100, 2)
  fit <- sturdy_svm(data$x, data$y, kernel = kernel_rbf())
  expect_identical(predict(fit, type = "decision") > 0, fitted(fit) == "b")
})

test_that("print and summary show the chosen parameters and what became of the rows", {
  dirty <- cars
  dirty$dist[1:2] <- c(NA, 900)
  fit <- suppressMessages(
    sturdy_svm(dist ~ speed, dirty, kernel = kernel_rbf(), na.action = na.exclude)
  )
  expect_output(print(fit), "loss_hawkeye\\(a = [0-9.]+, epsilon = 0.1.*gamma = 1.*49 rows")
  expect_output(print(summary(fit)), "1 row with missing values.*Residuals")
  expect_identical(unname(is.na(residuals(fit))), is.na(dirty$dist))
  expect_output(print(summary(sturdy_svm(Species ~ ., iris))), "3 classes.*Accuracy +0.9")
})

test_that("a solver that runs out of steps warns", {
  data <- surface_data(200)
  for (loss in list(loss_epsilon(), loss_hawkeye(), loss_canal())) {
    expect_warning(
      fit <- sturdy_svm(data$x, data$y, loss = loss, control = svm_control(max_iterations = 1)),
      class = "sturdysvm_warning_convergence"
    )
    expect_true(all(is.finite(fitted(fit))))
    expect_output(print(fit), "did not converge")
  }
})

test_that("Newton's method and SMO agree, also where single precision is not enough", {
  data <- surface_data(300)
  gram <- exp(-as.matrix(dist(data$x))^2 / 3)
  for (cost in c(1, 1e5)) {
    fit <- function(...) sturdy_svm(data$x, data$y, cost = cost, scale = FALSE, ...)
    ridge <- solve(gram + 1 + diag(300) / (2 * cost), data$y)
    newton <- fit(loss = loss_squared(), intercept = "penalised")
    expect_within(fitted(newton), unname(drop((gram + 1) %*% ridge)), 0.005)
  }
  fit <- function(...) sturdy_svm(data$x, data$y, loss = loss_epsilon(0.3, power = 2), ...)
  expect_within(fitted(fit(solver = "newton")), fitted(fit(solver = "smo")), 0.005)
  expect_equal(length(fit()$support), length(fit(solver = "smo")$support), tolerance = 0.05)
})

test_that("impossible models are refused with the remedy", {
  fit <- function(...) sturdy_svm(dist ~ speed, cars, ...)
  expect_refusal(fit(loss = loss_epsilon(), solver = "newton"), "argument", "smo")
  expect_refusal(fit(kernel = kernel_precomputed()), "argument", "matrix")
  expect_refusal(fit(kernel = kernel_polynomial(200), scale = FALSE), "argument", "overflow")
  expect_refusal(fit(control = list(tolerance = 1)), "argument", "svm_control")
  expect_refusal(svm_control(tolerance = 0), "argument", "tolerance")
})

test_that("the call can be updated, and holds no data", {
  fit <- sturdy_svm(dist ~ speed, cars)
  expect_identical(update(fit, cost = 5)$cost, 5)
  data <- surface_data(1000)
  expect_lt(object.size(do.call(sturdy_svm, list(data$x, data$y))$call), 2000)
  fit$format <- fit$format + 1L
  expect_refusal(predict(fit, cars), "format", "newer")
})
