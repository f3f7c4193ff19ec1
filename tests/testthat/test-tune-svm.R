test_that("fold errors are those of e1071::tune.svm", {
  skip_if_not_installed("e1071")
  grid <- list(cost = c(0.5, 8, 64), gamma = c(0.1, 2))
  for (classes in c(0, 3)) {
    data <- wavy_data(300, classes)
    peer <- withr::with_seed(1, e1071::tune.svm(
      y ~ .,
      data = data, cost = grid$cost, gamma = grid$gamma, tolerance = 1e-6,
      tunecontrol = e1071::tune.control(cross = 3)
    ))
    results <- tune_svm(y ~ ., data,
      loss = if (classes > 0) loss_hinge() else loss_epsilon(0.1), scale = "sd", grid = grid,
      folds = lapply(peer$train.ind, setdiff, x = 1:300), control = svm_control(1e-6),
      probability = FALSE, threads = 1
    )$results
    results <- merge(results, peer$performances)
    errors <- if (classes > 0) 1 - results$accuracy else results$rmse^2
    # A tie in the votes is broken differently.
    expect_lt(max(abs(errors - results$error)), if (classes > 0) 1.5 / 300 else 1e-4)
  }
})

test_that("a robust loss is scored on the fits that sturdy_svm() makes of each fold", {
  data <- wavy_data()
  data$y[1:15] <- data$y[1:15] + 5
  data$b[20] <- 1e6
  data$rare <- 1000 * (seq_len(nrow(data)) == 4)
  grid <- list(cost = c(1, 30, 300), gamma = 3, delta = c(1, 2))
  results <- tune_thirds(data, loss = loss_canal(), grid = grid)$results
  expected <- Map(function(cost, delta) {
    held_out_rmse(data, loss = loss_canal(delta = delta), kernel = kernel_rbf(3), cost = cost)
  }, results$cost, results$delta)
  expect_equal(results$rmse, unlist(expected), tolerance = 1e-5)
})

test_that("bias scores are learnt inside each fold, and their parameters are tuned", {
  data <- wavy_data()
  tuned <- tune_thirds(data, downweight = bias_term(), grid = list(percentile = c(5, 40)))
  expected <- vapply(c(5, 40), function(percentile) {
    held_out_rmse(data, kernel = kernel_rbf(), downweight = bias_term(NULL, percentile))
  }, 0)
  expect_equal(tuned$results$rmse, expected, tolerance = 1e-5)
  expect_equal(tuned$fit$downweight$parameters[["percentile"]], tuned$best[["percentile"]])
})

test_that("every kernel's path of costs matches separate fits", {
  data <- wavy_data()
  for (kernel in list(kernel_linear(), kernel_polynomial(2, coef0 = 1), kernel_laplace())) {
    for (loss in list(loss_epsilon(), loss_huber())) {
      grid <- data.frame(cost = c(9, 0.1, 1))
      tuned <- tune_thirds(data, kernel = kernel, loss = loss, grid = grid)
      expected <- vapply(grid$cost, function(cost) {
        held_out_rmse(data, kernel = kernel, loss = loss, cost = cost)
      }, 0)
      expect_equal(tuned$results$rmse, expected, tolerance = 2e-3)
    }
  }
})

test_that("a precomputed kernel and a sparse matrix score as the dense features do", {
  skip_if_not_installed("Matrix")
  data <- wavy_data(60)
  x <- scale(as.matrix(data[1:2]))
  score <- function(x, kernel) {
    tune_svm(x, data$y,
      kernel = kernel, scale = FALSE, grid = list(cost = c(1, 10)), folds = thirds(data),
      threads = 1
    )$results$rmse
  }
  expected <- score(x, kernel_rbf(1))
  expect_equal(score(exp(-as.matrix(dist(x))^2), kernel_precomputed()), expected, tolerance = 1e-3)
  expect_equal(score(Matrix::Matrix(x, sparse = TRUE), kernel_rbf(1)), expected, tolerance = 1e-3)
})

test_that("the defaults find a good model through outliers, and refit it", {
  data <- wavy_data(100)
  dirty <- data
  dirty$y[1:20] <- c(1e12, dirty$y[2:20] + seq(3, 8, length.out = 19))
  tuned <- withr::with_seed(1, tune_svm(y ~ ., dirty, threads = 1))
  expect_identical(nrow(tuned$results), 56L)
  test <- wavy_data(500)
  expect_lt(sqrt(mean((predict(tuned, test) - test$y)^2)), 0.26)
  best <- as.list(tuned$best)
  refit <- sturdy_svm(y ~ ., dirty, cost = best$cost, kernel = kernel_rbf(best$gamma), threads = 1)
  expect_identical(predict(tuned, test), predict(refit, test))
})

test_that("the default grid leaves alone what is given", {
  data <- wavy_data(30)
  expect_named(tune_thirds(data, cost = 2)$best, "gamma")
  expect_named(tune_thirds(data, kernel = kernel_rbf(1))$best, "cost")
  expect_named(tune_thirds(data, kernel = kernel_linear())$best, "cost")
  expect_error(tune_thirds(data, cost = 2, kernel = kernel_linear()), "nothing to tune")
})

test_that("the order of rows, their weights and their units act as in a fit", {
  data <- wavy_data(60)
  folds <- thirds(data)
  score <- function(rows, data, ...) {
    tune_svm(data[rows, 1:2], data$y[rows], ...,
      folds = folds[rows], grid = list(cost = c(1, 10)), threads = 1
    )$results[c("capped_rmse", "rmse", "mae", "error_pos", "error_neg")]
  }
  plain <- score(1:60, data)
  expect_equal(score(60:1, data), plain, tolerance = 2e-3)
  weights <- rep_len(c(0, 1, 2, 1), 60)
  repeated <- score(rep(1:60, weights), data)
  expect_equal(score(1:60, data, weights = weights), repeated, tolerance = 2e-3)
  expect_equal(score(1:60, data * 1e-9) * 1e9, plain, tolerance = 2e-3)
  expect_equal(score(1:60, data + 1e9), plain, tolerance = 2e-3)
})

test_that("a class that some folds lack is scored as missed", {
  data <- data.frame(a = c(1:11, 30), y = c(rep("common", 11), "rare"))
  tuned <- tune_thirds(data, class_weights = c(rare = 5), grid = list(cost = c(1, 10)))
  expect_equal(tuned$results$accuracy, c(11, 11) / 12)
  expect_error(tune_thirds(data, class_weights = c(rar = 5)), "rar", class = "sturdysvm_error")
  expect_equal(tuned$results$auc, c(0.5, 0.5))
  expect_error(tune_svm(y ~ a, data, metric = "auc", folds = 12), class = "sturdysvm_error_metric")
})

test_that("threads and local workers give the results of a serial run", {
  data <- wavy_data(150)
  tune <- function(threads, ...) {
    grid <- list(cost = c(1, 10), gamma = c(0.1, 1))
    tuned <- withr::with_seed(1, tune_svm(y ~ ., data, grid = grid, ..., threads = threads))
    list(tuned$results, tuned$fit$machines)
  }
  serial <- tune(1)
  serial_bayes <- tune(1, search = "bayes", rounds = 10)
  expect_identical(tune(2), serial)
  skip_on_cran()
  local_workers()
  expect_identical(tune(2), serial)
  expect_identical(tune(2, search = "bayes", rounds = 10), serial_bayes)
})

test_that("both searches report their progress to the end", {
  rlang::local_options(progressr.enable = TRUE)
  reached <- NULL
  recorder <- progressr::make_progression_handler("recorder", enable = TRUE, reporter = list(
    finish = function(config, state, ...) reached <<- c(reached, state$step / config$max_steps)
  ))
  rlang::local_options(progressr.handlers = recorder)
  tune_thirds(wavy_data(30), grid = list(cost = 1:2))
  tune_thirds(wavy_data(30), grid = list(cost = 1:2), search = "bayes", rounds = 8)
  expect_equal(reached, c(1, 1))
})

test_that("fits that stop short give one warning, and are marked", {
  data <- wavy_data()
  expect_warning(
    tuned <- tune_thirds(data,
      loss = loss_epsilon(), grid = list(cost = c(0.01, 1e6)),
      control = svm_control(max_iterations = 500)
    ),
    "1 of the 2",
    class = "sturdysvm_warning_convergence"
  )
  expect_identical(tuned$results$converged, c(TRUE, FALSE))
  expect_output(print(tuned), "Unconverged: 1 candidate")
})

test_that("bad arguments are refused with the remedy", {
  refuses <- function(pattern, ...) {
    expect_error(tune_thirds(wavy_data(30), ...), pattern, class = "sturdysvm_error")
  }
  refuses("grid = list\\(gamma", gamma = c(1, 2))
  refuses("grid = list\\(cost", cost = c(1, 2))
  refuses("Did you mean `grid`", ranges = list(cost = 1))
  refuses("Did you mean `metric`", metrik = "mae")
  refuses("Did you mean `cost`", grid = list(C = 1))
  refuses("you can tune", grid = list(degree = 2))
  refuses("both", cost = 1, grid = list(cost = 1:2))
  refuses("distinct names", grid = list(1:2))
  refuses("grid\\$cost", grid = list(cost = c(1, NA)))
  refuses("grid\\$cost", grid = list(cost = c(1, -1)))
  refuses("gamma", grid = list(gamma = c(1, -1)), search = "bayes")
  refuses("limit", grid = list(cost = 1:1000, gamma = 1:1000))
  refuses("capped_rmse", metric = "auc")
  refuses("bayes", search = "random")
  refuses("fixed kernel", kernel = kernel_learned())
  refuses("rounds", rounds = 0)
})

test_that("low-rank fits are scored as sturdy_svm() makes them, and their rank is tuned", {
  data <- wavy_data()
  tuned <- tune_thirds(data, loss = loss_huber(), grid = list(cost = c(1, 10), rank = c(3, 20)))
  expected <- Map(function(cost, rank) {
    held_out_rmse(data, loss = loss_huber(), cost = cost, rank = rank)
  }, tuned$results$cost, tuned$results$rank)
  expect_equal(tuned$results$rmse, unlist(expected), tolerance = 1e-3)
  expect_identical(tuned$fit$rank, 20L)
})

test_that("the refitted model gives probabilities", {
  withr::local_seed(1)
  data <- wavy_data(90, 3)
  tuned <- tune_thirds(data, probability = TRUE, grid = list(cost = c(1, 10)))
  expect_equal(unname(rowSums(predict(tuned, data, type = "prob"))), rep(1, 90))
})

test_that("a long search says so before it starts", {
  x <- seq_len(1e5)
  notice <- tryCatch(tune_svm(x, sin(x), threads = 1), sturdysvm_message_long_fit = identity)
  expect_match(conditionMessage(notice), "106 exact fits.*rank")
})
