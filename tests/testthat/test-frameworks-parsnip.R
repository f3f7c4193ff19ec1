skip_if_not_installed("parsnip", "1.0.0")

engine_fit <- function(model, data, ..., engine = "sturdysvm", case_weights = NULL) {
  mode <- if (is.factor(data$y)) "classification" else "regression"
  model <- parsnip::set_engine(parsnip::set_mode(model, mode), engine, ...)
  parsnip::fit(model, y ~ ., data, case_weights = case_weights)
}

test_that("main arguments mean what they do for the kernlab engine", {
  skip_if_not_installed("kernlab")
  models <- list(
    parsnip::svm_rbf(cost = 4, rbf_sigma = 0.7, margin = 0.4),
    parsnip::svm_linear(cost = 0.05, margin = 0.4),
    parsnip::svm_poly(cost = 2, degree = 2, scale_factor = 0.05, margin = 0.4)
  )
  data <- framework_data("regression")[1:4]
  classes <- framework_data("classification")[1:4]
  exact <- svm_control(tolerance = 1e-6)
  for (model in models) {
    ours <- engine_fit(model, data, loss = "epsilon", control = exact)
    capture.output(theirs <- engine_fit(model, data, engine = "kernlab", tol = 1e-6))
    expect_equal(predict(ours, data), predict(theirs, data), tolerance = 1e-4)

    ours <- engine_fit(model, classes, loss = loss_hinge(), control = exact)
    capture.output(theirs <- engine_fit(model, classes, engine = "kernlab", tol = 1e-6))
    decisions <- drop(kernlab::predict(theirs$fit, classes, "decision"))
    expect_equal(unname(predict(ours, classes, "raw")), decisions, tolerance = 1e-4)
  }
})

test_that("the engine gives the direct fit, with case weights and loss parameters", {
  data <- within(framework_data("regression"), weights <- a^2)
  counts <- rep_len(c(0L, 1L, 2L, 1L), nrow(data))
  fit <- engine_fit(
    parsnip::svm_rbf(margin = 0.2), data,
    a = 3, threads = 1, case_weights = parsnip::frequency_weights(counts)
  )
  direct <- sturdy_svm(y ~ ., data, weights = counts, loss = loss_hawkeye(3, 0.2))
  expect_equal(predict(fit, data)$.pred, unname(predict(direct, data)))
  expect_identical(outliers(parsnip::extract_fit_engine(fit)), outliers(direct))
})

test_that("rows with NA are reported in fitting and kept in predicting", {
  data <- within(framework_data("classification"), a[2] <- NA)
  expect_message(fit <- engine_fit(parsnip::svm_linear(), data), "1 row")
  expect_identical(which(is.na(predict(fit, data)$.pred_class)), 2L)
  probabilities <- predict(fit, data, "prob")
  expect_named(probabilities, c(".pred_down", ".pred_up"))
  expect_identical(probabilities$.pred_up > 0.5, predict(fit, data)$.pred_class == "up")
})

test_that("predicting needs none of the variables that set the engine's arguments", {
  cores <- 1
  fit <- engine_fit(parsnip::svm_rbf(), framework_data("regression"), threads = cores)
  rm(cores)
  expect_false(anyNA(predict(fit, framework_data("regression"))))
})

test_that("a class that training lacks has probability 0", {
  model <- parsnip::svm_rbf("classification", "sturdysvm")
  fit <- parsnip::fit_xy(model, without_versicolor[1:4], without_versicolor$Species)
  expect_versicolor_never(predict(fit, iris[c(1, 101), ], "prob"))
})

test_that("engine arguments that do not apply are refused", {
  data <- framework_data("regression")
  expect_refusal(engine_fit(parsnip::svm_rbf(), data, C = 2), "argument", "cost")
  expect_refusal(engine_fit(parsnip::svm_rbf(), data, loss = "hingle"), "argument", "hinge")
  expect_refusal(engine_fit(parsnip::svm_rbf(margin = 1), data, loss = "huber"), "argument", "eps")
})

test_that("tune_grid() tunes main and engine arguments of a weighted workflow", {
  skip_on_cran()
  for (package in c("dials", "rsample", "tune", "workflows")) skip_if_not_installed(package)
  withr::local_seed(1)
  data <- framework_data("classification")
  data$count <- parsnip::importance_weights(rep_len(1:2, nrow(data)))
  model <- parsnip::svm_rbf("classification", rbf_sigma = tune::tune())
  model <- parsnip::set_engine(model, "sturdysvm", loss = tune::tune(), threads = 1)
  flow <- workflows::add_case_weights(workflows::workflow(y ~ ., model), count)
  grid <- data.frame(rbf_sigma = c(0.2, 1000), loss = c("hinge", "baen"))
  tuned <- tune::tune_grid(flow, rsample::vfold_cv(data, 2), grid = grid)
  best <- tune::show_best(tuned, metric = "roc_auc")
  expect_identical(best$loss, c("hinge", "baen"))
  expect_gt(best$mean[1], 0.9)

  open <- tune::tune()
  model <- parsnip::svm_poly("regression", "sturdysvm", !!open, !!open, !!open, !!open)
  ranges <- dials::grid_regular(parsnip::extract_parameter_set_dials(model), levels = 2)
  expect_equal(
    lapply(ranges, range),
    list(cost = c(0.25, 256), degree = c(1, 3), scale_factor = c(0.001, 1), margin = c(0, 0.2))
  )
})

test_that("a sparse matrix stays sparse, and gives the fit of its dense copy", {
  skip_if_not_installed("parsnip", "1.3.0")
  dense <- pmax(scale(iris[1:4])[, ], 0)
  sparse <- Matrix::Matrix(dense, sparse = TRUE)
  model <- parsnip::svm_rbf("regression", "sturdysvm", cost = 2)
  fit <- parsnip::fit_xy(model, sparse, iris$Sepal.Width)
  expect_s4_class(fit$fit$vectors, "dgCMatrix")
  expected <- predict(parsnip::fit_xy(model, dense, iris$Sepal.Width), dense)
  expect_equal(predict(fit, sparse), expected, tolerance = 1e-3)
  expect_equal(predict(fit, as.data.frame(dense)), expected, tolerance = 1e-3)
})

test_that("sparse columns may stand beside factors, or in a formula's terms", {
  skip_if_not_installed("parsnip", "1.3.0")
  dense <- tibble::tibble(y = iris$Sepal.Width, kind = iris$Species, a = rep(c(0, 0, 2), 50))
  sparse <- dense
  sparse$a <- sparsevctrs::as_sparse_double(dense$a)
  model <- parsnip::svm_linear("regression", "sturdysvm")
  answers <- function(data, formula) predict(parsnip::fit(model, formula, data), data)
  expect_equal(answers(sparse, y ~ .), answers(dense, y ~ .))
  expect_equal(answers(sparse[-2L], y ~ log1p(a)), answers(dense[-2L], y ~ log1p(a)))
})

test_that("augment() gives probabilities only if the fit has them", {
  data <- framework_data("classification")
  added <- function(probability) {
    fit <- engine_fit(parsnip::svm_linear(), data, probability = probability)
    setdiff(names(augment(fit, data)), names(data))
  }
  expect_identical(added(FALSE), ".pred_class")
  expect_identical(added(TRUE), c(".pred_class", ".pred_down", ".pred_up"))
})

test_that("svm_rbf() is the automatic fit until a part of the model is set", {
  for (task in both_tasks) {
    data <- framework_data(task)
    fit <- engine_fit(parsnip::svm_rbf(), data)
    expect_equal(predict(fit, data)[[1L]], unname(fitted(sturdy_svm(y ~ ., data))))
    expect_identical(fit$fit$kernel$name, "learned")
    expect_identical(engine_fit(parsnip::svm_rbf(cost = 1), data)$fit$kernel$name, "rbf")
    expect_identical(engine_fit(parsnip::svm_rbf(), data, kernel = "rbf")$fit$kernel$name, "rbf")
  }
})

test_that("prediction intervals are those of the fit, at the level asked for", {
  data <- framework_data("regression")
  for (model in list(parsnip::svm_rbf(), parsnip::svm_linear())) {
    fit <- engine_fit(model, data)
    for (rows in list(1L, 1:5)) {
      direct <- predict(fit$fit, data[rows, ], interval = "prediction", level = 0.8)
      bounds <- predict(fit, data[rows, ], type = "pred_int", level = 0.8)
      expect_named(bounds, c(".pred_lower", ".pred_upper"))
      expect_equal(unname(as.matrix(bounds)), unname(direct[, -1L, drop = FALSE]))
    }
  }
})
