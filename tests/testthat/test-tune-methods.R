data <- wavy_data()
tuned <- tune_thirds(data, grid = list(cost = c(0.01, 0.1, 1), gamma = c(0.01, 1, 100)))

test_that("the best model answers for the result", {
  expect_identical(predict(tuned, data[1:3, ]), predict(tuned$fit, data[1:3, ]))
  expect_identical(predict(tuned), fitted(tuned))
  expect_equal(unname(fitted(tuned) + residuals(tuned)), data$y)
  expect_identical(coef(tuned), coef(tuned$fit))
  expect_identical(outliers(tuned), outliers(tuned$fit))
  expect_equal(augment(tuned, data)$.resid, unname(residuals(tuned)))
  expect_equal(augment(tuned, newdata = data[1:3, ])$.fitted, unname(fitted(tuned)[1:3]))
  expect_error(predict(tuned, data, tpye = "decision"), class = "sturdysvm_error_argument")
})

test_that("print, summary and the tidiers show the best candidates", {
  expect_output(print(tuned), "9 candidates, 3 given folds.*cost = 1, gamma = 1.*edge: cost;")
  leaders <- summary(tuned, top = 2)$leaders
  expect_identical(leaders$capped_rmse, sort(tuned$results$capped_rmse)[1:2])
  expect_output(print(summary(tuned)), "Best candidates.*Residuals")
  expect_identical(tidy(tuned)$rmse[tidy(tuned)$best], leaders$rmse[1])
  expect_identical(
    as.list(glance(tuned)[c("cost", "candidates", "nobs")]),
    list(cost = 1, candidates = 9L, nobs = 90L)
  )
})

test_that("a result holds no environment", {
  expect_no_match(paste(deparse(tuned), collapse = ""), "<environment>")
})

test_that("plots show the best score at each place", {
  withr::local_pdf(NULL)
  expect_identical(nrow(plot(tuned, main = "Scores")), 9L)
  curve <- plot(tuned, "gamma", metric = "mae")
  expect_equal(
    curve$mae[order(curve$gamma)], as.vector(tapply(tuned$results$mae, tuned$results$gamma, min))
  )
  bayes <- withr::with_seed(1, tune_thirds(data, search = "bayes", rounds = 4))
  expect_identical(plot(bayes)$cost[1], bayes$best[["cost"]])
  expect_error(plot(tuned, "epsilon"), "gamma", class = "sturdysvm_error_argument")
})
