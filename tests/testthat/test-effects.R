additive_rows <- function(size = 300) {
  data <- data.frame(a = runif(size, -2, 2), b = rnorm(size), idle = rnorm(size))
  data$g <- sample(c("p", "q", "r"), size, TRUE)
  data$y <- data$a^2 + 0.5 * data$b + 6 * (data$g == "q") + rnorm(size, sd = 0.1)
  data
}

linear_fit <- function(...) sturdy_svm(..., kernel = kernel_linear(), loss = loss_squared())

test_that("a linear model's importance is its slope times the mean difference of two values", {
  withr::local_seed(1)
  data <- input_data(500)
  fit <- linear_fit(y ~ ., data)
  expected <- abs(coef(fit)[-1]) * sapply(data[1:3], function(column) mean(dist(column)))
  found <- var_imp(fit)
  expect_identical(found$variable, c("a", "b", "c"))
  expect_equal(found$importance, unname(expected), tolerance = 0.08)
  by_prediction <- var_imp(linear_fit(y ~ I(a) + b + c, data))
  expect_equal(by_prediction$importance, found$importance, tolerance = 0.08)
})

test_that("importance goes by the user's variables, whatever their terms", {
  withr::local_seed(1)
  data <- additive_rows()
  expect_identical(var_imp(sturdy_svm(y ~ ., data))$variable, c("g", "a", "b", "idle"))
  fit <- linear_fit(y ~ a + I(a^2) + b * idle + g, cbind(data, unused = 1))
  expect_identical(var_imp(fit)$variable, c("g", "a", "b", "idle"))
  expect_identical(var_imp(fit, c("b", "a"))$variable, c("a", "b"))
  curve <- partial_effects(fit, "a")
  expect_equal(curve$estimate - curve$value^2, rep(2, 25), tolerance = 0.15)
  expect_lt(sd(curve$estimate - curve$value^2), 0.03)
})

test_that("an effect is the mean prediction with the variable set to each value", {
  data <- transform(mtcars, cyl = factor(cyl))
  fit <- sturdy_svm(mpg ~ wt + cyl + hp, data)
  effects <- partial_effects(fit, c("cyl", "wt"), points = 4)
  expect_identical(effects$level, c("4", "6", "8", rep(NA, 4)))
  expect_equal(effects$value[4:7], seq(min(data$wt), max(data$wt), length.out = 4))
  expected <- c(
    sapply(effects$level[1:3], function(level) mean(predict(fit, transform(data, cyl = level)))),
    sapply(effects$value[4:7], function(value) mean(predict(fit, transform(data, wt = value))))
  )
  expect_equal(effects$estimate, unname(expected), tolerance = 1e-6)
})

test_that("a number that the formula makes a factor is taken at its own values", {
  data <- data.frame(k = rep(1:15, 4), y = rep(sin(1:15), 4))
  effects <- partial_effects(linear_fit(y ~ factor(k), data, cost = 1e4))
  expect_equal(effects$value, 1:15)
  expect_equal(effects$estimate, sin(1:15), tolerance = 0.01)
})

test_that("classifiers have effects on probabilities, decision values or shares", {
  withr::local_seed(1)
  flowers <- partial_effects(sturdy_svm(Species ~ ., iris, probability = TRUE), "Petal.Width")
  expect_equal(as.vector(tapply(flowers$estimate, flowers$value, sum)), rep(1, 25))
  expect_gt(cor(flowers$value[51:75], flowers$estimate[flowers$class == "virginica"]), 0.8)
  votes <- partial_effects(sturdy_svm(Species ~ ., iris, loss = loss_hinge()), "Petal.Width")
  expect_equal(as.vector(tapply(votes$estimate, votes$value, sum)), rep(1, 25))
  fit <- sturdy_svm(am > 0 ~ wt, mtcars, loss = loss_hinge())
  line <- partial_effects(fit)
  expect_equal(line$estimate, predict(fit, data.frame(wt = line$value), type = "decision"))
})

test_that("dates, logicals and gaps have effects", {
  withr::local_seed(1)
  data <- data.frame(day = as.Date("2020-01-01") + 1:200, on = c(TRUE, FALSE), a = rnorm(200))
  data$a[1:40 * 5] <- NA
  data$y <- 1:200 / 100 + data$on + ifelse(is.na(data$a), 3, 0)
  effects <- partial_effects(linear_fit(y ~ ., data, na.action = na.pass))
  by_variable <- split(effects, effects$variable)
  expect_equal(diff(by_variable$on$estimate), 1, tolerance = 0.02)
  expect_equal(coef(lm(estimate ~ value, by_variable$day))[[2]], 0.01, tolerance = 0.02)
  expect_identical(by_variable$a$level[26], "(missing)")
  expect_equal(diff(by_variable$a$estimate[25:26]), 3, tolerance = 0.02)
  expect_length(drawn(plot(effects), "C_plot_new"), 3L)
})

test_that("every kind of fit has importance and effects", {
  withr::local_seed(1)
  data <- input_data(200)
  x <- unname(cbind(as.matrix(data[1:3]), 7))
  tuned <- tune_svm(y ~ ., data, grid = list(cost = 1:2), folds = 2)
  for (fit in list(tuned, quiet_twin(y ~ ., data))) {
    expect_identical(var_imp(fit)$variable, c("a", "b", "c"))
    expect_gt(diff(range(partial_effects(fit, "a")$estimate)), 3)
  }
  expect_identical(var_imp(online_svm(y ~ ., data), data = data)$variable, c("a", "b", "c"))
  dense <- sturdy_svm(x, data$y, loss = loss_huber())
  expect_identical(var_imp(dense)$variable, c("V1", "V2", "V3"))
  expect_equal(var_imp(dense, data = x), var_imp(dense))
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  from_sparse <- var_imp(sturdy_svm(sparse, data$y, loss = loss_huber()))
  expect_equal(from_sparse, var_imp(dense), tolerance = 0.01)
  linear <- lapply(list(sparse, x), function(x) var_imp(linear_fit(x, data$y)))
  expect_equal(linear[[1]], linear[[2]], tolerance = 1e-3)
})

test_that("a wild cell and the random stream are left alone", {
  withr::local_seed(1)
  data <- input_data(300)
  data$c[7] <- 1e12
  fit <- sturdy_svm(y ~ ., data, kernel = kernel_linear())
  seed <- .Random.seed
  expect_identical(var_imp(fit)$variable, c("a", "b", "c"))
  expect_lt(max(abs(partial_effects(fit)$estimate)), 3)
  expect_identical(.Random.seed, seed)
})

test_that("what cannot be examined is refused by name", {
  fit <- sturdy_svm(mpg ~ wt + hp, mtcars)
  expect_refusal(partial_effects(fit, "weight"), "argument", "`weight`.*`wt`")
  expect_refusal(var_imp(fit, newdata = mtcars), "argument", "`data`")
  expect_refusal(partial_effects(lm(mpg ~ wt, mtcars)), "argument", "a fit from")
  kernel <- sturdy_svm(diag(5), 1:5, kernel = kernel_precomputed())
  expect_refusal(var_imp(kernel), "argument", "precomputed")
  fit$blueprint$sample <- NULL
  expect_refusal(var_imp(fit), "argument", "keeps no rows")
})

test_that("vip and DALEX get what their generics promise", {
  fit <- sturdy_svm(am > 0 ~ wt + hp, mtcars, probability = TRUE)
  expect_identical(vip_importance(fit)$Importance, var_imp(fit)$importance)
  expect_identical(dalex_predictions(fit, mtcars), unname(predict(fit, mtcars, "prob")[, "TRUE"]))
  expect_identical(dalex_model_info(fit)$type, "classification")
})
