test_that("coefficients are in the user's units and reproduce the predictions", {
  data <- cbind(mtcars, constant = 1)
  x <- cbind(1, as.matrix(data[-1]))
  for (scale in list(TRUE, FALSE, "sd")) {
    fit <- twin_svm(mpg ~ ., data, features = 3, scale = scale)
    expect_named(coef(fit), c("(Intercept)", names(data)[-1]))
    expect_identical(selected_features(fit), names(which(coef(fit)[-1] != 0)))
    expect_equal(drop(x %*% coef(fit)), predict(fit, data))
    expect_equal(fitted(fit), predict(fit, data))
    expect_equal(unname(fitted(fit) + residuals(fit)), data$mpg)
    earlier <- fit$path$lambda[2]
    expect_equal(drop(x %*% coef(fit, lambda = earlier)), predict(fit, data, lambda = earlier))
  }
  expect_identical(nobs(fit), 32L)
  expect_refusal(coef(fit, lambda = 99), "argument", "not on the fit's path")
  expect_refusal(predict(fit, lambda = earlier), "argument", "newdata")
})

test_that("several classes are fitted one against one", {
  fit <- twin_svm(Species ~ ., iris, lambda = 0.01, scale = FALSE)
  decisions <- predict(fit, iris, "decision")
  expect_identical(colnames(decisions), colnames(class_pairs(levels(iris$Species))))
  expect_equal(cbind(1, as.matrix(iris[1:4])) %*% coef(fit), decisions, ignore_attr = TRUE)
  expect_gt(mean(fitted(fit) == iris$Species), 0.95)
  pair <- twin_svm(Species ~ ., iris[51:150, ], lambda = 0.01, scale = FALSE)
  expect_equal(coef(fit)[, "versicolor/virginica"], coef(pair), tolerance = 0.01)
  expect_identical(predict(pair, type = "decision") > 0, fitted(pair) == "virginica",
    ignore_attr = TRUE
  )
})

test_that("class weights act as case weights", {
  rows <- iris[51:130, ]
  fit <- function(...) coef(twin_svm(rows[1:4], rows$Species, lambda = 0.02, scale = FALSE, ...))
  expect_equal(fit(class_weights = c(virginica = 3)), fit(weights = rep(c(1, 3), c(50, 30))))
})

test_that("a kernel model is the linear one on kernel columns", {
  withr::local_seed(1)
  x <- matrix(runif(140, -2, 2), 70)
  y <- sin(2 * x[, 1]) + x[, 2]^2 / 2
  gram <- unname(exp(-0.8 * as.matrix(dist(x))^2))
  fit <- function(x, ...) quiet_twin(x, y, lambda = 0.003, scale = FALSE, epsilon = 1, ...)
  rbf <- fit(x, kernel = kernel_rbf(0.8))
  expect_equal(predict(rbf, x), fitted(fit(gram)), tolerance = 1e-3)
  expect_equal(predict(rbf, x), predict(fit(gram, kernel = kernel_precomputed()), gram),
    tolerance = 1e-3
  )
  expect_equal(drop(cbind(1, gram) %*% coef(rbf)), fitted(rbf), tolerance = 1e-3)
  expect_identical(selected_features(rbf), names(which(coef(rbf)[-1] != 0)))
  expect_output(print(rbf), "of 70 landmarks")
})

test_that("kernels on a few landmarks learn curves and rings", {
  withr::local_seed(2)
  x <- matrix(runif(1200, -2, 2), 600)
  radius <- rowSums(x^2)
  control <- twin_control(landmarks = 50, path_length = 15)
  for (kernel in list(kernel_rbf(), kernel_laplace(), kernel_polynomial(2, coef0 = 1))) {
    rings <- quiet_twin(x[1:300, ], radius[1:300] > 2, kernel = kernel, control = control)
    expect_length(coef(rings), 51)
    expect_gt(mean(predict(rings, x[301:600, ]) == (radius[301:600] > 2)), 0.9)
    dirty <- radius[1:300] + rep(c(50, 0), c(20, 280))
    bowl <- quiet_twin(x[1:300, ], dirty, kernel = kernel, control = control)
    expect_lt(sd(predict(bowl, x[301:600, ]) - radius[301:600]), 0.25 * sd(radius))
  }
  none <- quiet_twin(x, radius, kernel = kernel_rbf(), lambda = 10, control = control)
  expect_identical(sd(predict(none, x)), 0)
})

test_that("extreme kernels end without NaN", {
  for (kernel in list(kernel_rbf(1e-12), kernel_rbf(1e12), kernel_polynomial(5, 1))) {
    fit <- suppressWarnings(twin_svm(mpg ~ ., mtcars, kernel = kernel, scale = FALSE))
    expect_true(all(is.finite(fitted(fit))))
  }
  steep <- kernel_polynomial(200)
  expect_refusal(twin_svm(mpg ~ ., mtcars, kernel = steep, scale = FALSE), "overflow")
})

test_that("bad arguments are refused by name", {
  refuse <- function(text, ...) expect_refusal(twin_svm(mpg ~ ., mtcars, ...), "argument", text)
  refuse("`lambda`", lambda = c(1, -1))
  refuse("`epsilon`", epsilon = 1:3)
  refuse("`select`", select = "aic")
  refuse("`folds`", folds = 1)
  refuse("`c1`", c1 = -1)
  refuse("settles the penalty", features = 2, lambda = 1)
  refuse("Did you mean `folds`", nfolds = 3)
  refuse("Did you mean `lambda`", lamda = 3)
  refuse("twin_control", control = svm_control())
  refuse("precomputed", kernel = kernel_precomputed())
  expect_refusal(twin_svm(iris[1:4], iris$Species, C = 1), "argument", "c2")
  expect_refusal(twin_svm(Species ~ ., iris, epsilon = 1), "argument", "regression")
  expect_refusal(twin_svm(iris[1:4]), "response")
  expect_refusal(twin_svm(am ~ ., mtcars), "task")
  expect_refusal(twin_control(reach = 0), "argument", "`reach`")
  expect_refusal(selected_features(1), "argument", "twin_svm")
})

test_that("a job too large for memory is refused at once", {
  x <- cbind(seq_len(1e6))
  every <- twin_control(landmarks = 1e6)
  expect_refusal(twin_svm(x, x[, 1], kernel = kernel_rbf(), control = every), "memory", "landmarks")
})

test_that("summaries and tidiers describe the chosen fit", {
  data <- within(mtcars, wt[3] <- NA)
  fit <- suppressMessages(twin_svm(mpg ~ ., data, features = 2))
  terms <- c("(Intercept)", selected_features(fit))
  expect_output(print(summary(fit)), "Selected: +2 .*1 row with missing.*Residuals")
  expect_identical(rownames(summary(fit)$coefficients), terms)
  expect_identical(tidy(fit)$estimate, unname(coef(fit)[terms]))
  expect_identical(unique(tidy(fit, path = TRUE)$lambda), fit$path$lambda)
  expect_identical(glance(fit)[c("features", "nobs")], tibble::tibble(features = 2L, nobs = 31L))
  expect_equal(augment(fit, data)$.resid, data$mpg - unname(predict(fit, data)))
  expect_equal(augment(fit, newdata = data[1:2, ])$.fitted, unname(fitted(fit)[1:2]))
  expect_refusal(augment(fit), "argument", "data")
  expect_refusal(augment(fit, data[1:5, ]), "length")

  flowers <- twin_svm(Species ~ ., iris, select = "bic")
  expect_output(print(summary(flowers)), "3 classes.*BIC.*accuracy")
  expect_setequal(tidy(flowers)$pair, colnames(coef(flowers)))
  expect_identical(glance(flowers)$bic, min(flowers$path$bic))
})

test_that("plots span the path", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  fit <- twin_svm(mpg ~ ., mtcars)
  expect_identical(expect_invisible(plot(fit, main = "Cars")), fit)
  expect_gt(10^par("usr")[1], max(fit$path$lambda))
  plot(fit, "score")
  expect_lt(par("usr")[3], min(fit$path$cv_error))
  flowers <- twin_svm(Species ~ ., iris, select = "bic")
  plot(flowers, pair = "setosa/virginica")
  plot(flowers, "score")
  expect_gt(par("usr")[4], max(flowers$path$bic))
  expect_refusal(plot(flowers, pair = 4), "argument", "`pair`")
  expect_refusal(plot(twin_svm(mpg ~ ., mtcars, lambda = 0.1)), "argument", "no path")
  expect_refusal(plot(twin_svm(mpg ~ ., mtcars, features = 3), "score"), "argument", "no score")
})
