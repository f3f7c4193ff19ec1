test_that("a regression's scores are those of five-fold cross-validation, beside a constant's", {
  fit <- sturdy_svm(mpg ~ wt + hp, mtcars, loss = loss_squared())
  folds <- with_own_seed(make_folds(formula_design(mpg ~ wt + hp, mtcars), 5L))
  errors <- unlist(lapply(1:5, function(k) {
    part <- sturdy_svm(mpg ~ wt + hp, mtcars[folds != k, ], loss = loss_squared())
    mtcars$mpg[folds == k] - predict(part, mtcars[folds == k, ])
  }))
  spread <- root_mean_square(mtcars$mpg - mean(mtcars$mpg))
  scores <- summary(fit)$scores
  expect_equal(scores["RMSE", ], c(model = root_mean_square(errors), constant = spread))
  expect_equal(unname(scores["R squared", ]), c(1 - mean(errors^2) / spread^2, 0))
  expect_output(print(summary(fit)), "Held-out performance.*RMSE.*Leading.*wt.*Model")
})

test_that("errors in the response are scored apart", {
  dirty <- cars
  dirty$dist[c(5, 20)] <- 900
  found <- summary(sturdy_svm(dist ~ speed, dirty))
  expect_lt(found$scores["RMSE", "model"], 20)
  expect_gt(found$scores["RMSE with outliers", "model"], 150)
  expect_output(print(found), "without 2 outliers")
})

test_that("a classifier has accuracy, AUC and Brier score, with or without probabilities", {
  withr::local_seed(1)
  data <- transform(input_data(200), y = y + rnorm(200) > 1)
  fit <- sturdy_svm(y ~ ., data, loss = loss_hinge(), probability = TRUE)
  decision <- fit$held_out$decision[, 1]
  scores <- summary(fit)$scores
  expect_equal(scores["AUC", "model"], mean(outer(decision[data$y], decision[!data$y], `>`)))
  expect_equal(scores["Accuracy", "constant"], 1 - mean(data$y))
  expect_equal(scores["Brier score", "constant"], mean(data$y) * (1 - mean(data$y)))
  plain <- summary(sturdy_svm(y ~ ., data, loss = loss_hinge()))$scores
  expect_equal(plain["AUC", ], scores["AUC", ], tolerance = 0.05)
})

test_that("the slopes of a linear fit read like lm's", {
  data <- transform(warpbreaks, x = sin(seq_along(breaks)), grade = as.ordered(tension))
  formulas <- c(breaks ~ x + wool + tension, breaks ~ tension * x, breaks ~ grade, breaks ~ x)
  for (formula in formulas) {
    fit <- sturdy_svm(formula, data, kernel = kernel_linear(), loss = loss_squared(), cost = 1e6)
    expect_equal(summary(fit)$coefficients[, 1], coef(lm(formula, data)), tolerance = 1e-3)
  }
})

test_that("a fit of format 1 is summarised by its fitted values, and says so", {
  for (name in c("regression", "classifier", "linear")) {
    fit <- readRDS(test_path("fixtures", paste0(name, "-format-1.rds")))$fit
    expect_output(print(summary(fit)), "Training performance")
    expect_identical(nrow(outliers(fit, all = TRUE)), nobs(fit))
    expect_length(drawn(plot(fit), "C_plot_new"), 1L)
  }
})
