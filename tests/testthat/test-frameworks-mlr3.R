skip_if_not_installed("mlr3", "1.0.0")

test_that("the regression learner gives the direct fit, with weights", {
  data <- framework_data("regression")
  counts <- rep_len(1:3, nrow(data))
  task <- mlr3::as_task_regr(cbind(data, counts), target = "y")
  task$set_col_roles("counts", "weights_learner")
  learner <- mlr3::lrn("regr.sturdysvm", kernel = "polynomial", degree = 2, coef0 = 1, cost = 5)
  learner$param_set$set_values(loss = "canal", delta = 2)
  direct <- sturdy_svm(
    y ~ ., data,
    weights = counts, cost = 5, kernel = kernel_polynomial(2, coef0 = 1),
    loss = loss_canal(delta = 2)
  )
  expect_equal(learner$train(task)$predict(task)$response, unname(predict(direct, data)))
  expect_identical(mlr3::set_threads(learner, 2)$param_set$values$threads, 2L)
})

test_that("a class that training lacks has probability 0", {
  learner <- mlr3::lrn("classif.sturdysvm", predict_type = "prob")
  task <- mlr3::tsk("iris")
  learner$train(task, which(iris$Species != "versicolor"))
  expect_versicolor_never(learner$predict(task, c(1, 101))$prob)
  learner$predict_type <- "response"
  expect_identical(learner$predict(task, c(1, 101))$response, iris$Species[c(1, 101)])
})

test_that("mlr3tuning tunes the kernel and the loss", {
  skip_on_cran()
  skip_if_not_installed("mlr3tuning")
  withr::local_seed(1)
  learner <- mlr3::lrn(
    "classif.sturdysvm",
    gamma = paradox::to_tune(0.2, 1000), loss = paradox::to_tune(c("hinge", "baen")),
    predict_type = "prob"
  )
  capture.output(tuned <- mlr3tuning::tune(
    mlr3tuning::tnr("grid_search", resolution = 2, batch_size = 4),
    mlr3::as_task_classif(framework_data("classification"), target = "y"), learner,
    mlr3::rsmp("holdout"), mlr3::msr("classif.auc")
  ))
  expect_identical(tuned$archive$n_evals, 4L)
  expect_equal(tuned$result$gamma, 0.2)
  expect_gt(tuned$result_y, 0.9)
})

test_that("a learner with nothing set is automatic, and takes missing predictors", {
  data <- within(framework_data("regression"), a[2] <- NA)
  task <- mlr3::as_task_regr(data, target = "y")
  learner <- mlr3::lrn("regr.sturdysvm")$train(task)
  direct <- sturdy_svm(data[task$feature_names], data$y, na.action = na.pass)
  expect_equal(learner$predict(task)$response, unname(fitted(direct)))
  expect_identical(mlr3::lrn("regr.sturdysvm", epsilon = 0.2)$train(task)$model$kernel$name, "rbf")
})

test_that("class weights move the response that comes with probabilities", {
  withr::local_seed(1)
  data <- data.frame(a = rnorm(400))
  data$y <- factor(runif(400) < plogis(data$a - 2.5))
  task <- mlr3::as_task_classif(data, target = "y")
  learner <- mlr3::lrn(
    "classif.sturdysvm",
    kernel = "linear", class_weights = "balanced", predict_type = "prob"
  )
  predicted <- learner$train(task)$predict(task)
  expect_identical(predicted$response == "TRUE", predicted$prob[, "TRUE"] > mean(data$y == "TRUE"))
})
