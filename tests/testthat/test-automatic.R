test_that("naming any part of the model turns the automatic fit off", {
  kernel_of <- function(...) sturdy_svm(dist ~ speed, cars, ...)$kernel$name
  expect_identical(kernel_of(), "learned")
  expect_identical(kernel_of(loss = NULL, scale = "sd"), "learned")
  for (named in list(list(loss = loss_hawkeye()), list(cost = 3), list(solver = "auto"))) {
    expect_identical(do.call(kernel_of, named), "rbf")
  }
  expect_refusal(twin_svm(dist ~ speed, cars, kernel = kernel_learned()), "argument", "sturdy_svm")
})

test_that("a learned machine is the sum of its kernel's values, on every instruction set", {
  original <- native_use_instruction_set("baseline")
  withr::defer(native_use_instruction_set(original))
  for (columns in c(3, 410)) {
    data <- surface_data(150, columns = columns)
    new <- 1.5 * surface_data(20, columns = columns, seed = 2)$x
    for (set in native_instruction_sets()) {
      native_use_instruction_set(set)
      fit <- sturdy_svm(data$x, data$y)
      sums <- mixture_gram(fit, new, data$x[fit$support, ]) %*% coef(fit)
      expected <- fit$y_center + fit$y_scale * (drop(sums) + fit$machines[[1L]]$intercept)
      expect_within(predict(fit, new), expected, 1e-4, set)
    }
  }
})

test_that("under the squared loss the machine and its held-out values are those of kernel ridge", {
  data <- surface_data(200)
  fit <- sturdy_svm(data$x, data$y,
    kernel = kernel_learned(), loss = loss_squared(), control = svm_control(1e-7)
  )
  gram <- mixture_gram(fit, data$x, data$x)
  ridge <- function(rows) {
    system <- gram[rows, rows] + diag(length(rows)) / (2 * fit$cost)
    system <- rbind(cbind(system, 1), c(rep(1, length(rows)), 0))
    drop(cbind(gram[, rows], 1) %*% solve(system, c(data$y[rows], 0)))
  }
  expect_within(fitted(fit), ridge(1:200), 1e-4)
  left_out <- vapply(1:15, function(row) ridge(setdiff(1:200, row))[row], 0)
  expect_within(held_out_response(fit)[1:15], left_out, 1e-3)
})

test_that("idle columns, skew and steps cost the automatic fit little", {
  withr::local_seed(1)
  x <- matrix(rnorm(1400 * 12), 1400)
  x[, 2] <- exp(2 * x[, 2])
  truth <- 2 * (x[, 1] > 0.3) + log(x[, 2]) / 2 + x[, 3] * x[, 4]
  y <- truth + rnorm(1400, sd = 0.2)
  error <- function(...) {
    root_mean_square(predict(sturdy_svm(x[1:400, ], y[1:400], ...), x[-(1:400), ]) - y[-(1:400)])
  }
  expect_lt(error(), 0.4)
  expect_gt(error(kernel = kernel_rbf()), 2 * error())
})

test_that("the fit needs no seed, and follows neither threads nor the order of the rows", {
  for (classes in c(0, 3)) {
    data <- surface_data(900, classes)
    set.seed(1)
    seed <- .Random.seed
    fit <- sturdy_svm(data$x, data$y, threads = 1)
    expect_identical(.Random.seed, seed)
    expect_identical(sturdy_svm(data$x, data$y, threads = 2)$machines, fit$machines)
    reversed <- sturdy_svm(data$x[900:1, ], rev(data$y))
    values <- function(fit) predict(fit, data$x, type = "decision")
    expect_within(values(reversed), values(fit), 0.02)
  }
})

test_that("probabilities come with the fit, and are near the true ones", {
  withr::local_seed(1)
  x <- matrix(rnorm(3000), 1000)
  truth <- plogis(2 * x[, 1] - x[, 2]^2)
  fit <- sturdy_svm(x, factor(runif(1000) < truth))
  expect_lt(root_mean_square(predict(fit, x, type = "prob")[, 2L] - truth), 0.06)
  expect_identical(fit$held_out$rows, 1:1000)
})

test_that("copies do not flatter the held-out error, and chance columns hardly do", {
  data <- surface_data(150)
  error <- function(fit) root_mean_square(held_out_response(fit) - fit$y)
  copies <- rep(1:150, 3)
  expect_equal(
    error(sturdy_svm(data$x[copies, ], data$y[copies])), error(sturdy_svm(data$x, data$y)),
    tolerance = 0.02
  )
  noise <- matrix(withr::with_seed(5, rnorm(150 * 1000)), 150)
  expect_gt(error(sturdy_svm(noise, data$y)), 0.95 * sd(data$y))
})

test_that("a table of few distinct rows is fitted cell by cell, also from its counts", {
  withr::local_seed(1)
  cells <- expand.grid(a = letters[1:4], b = letters[1:3])
  cells$share <- runif(12, 0.15, 0.85)
  rows <- cells[sample(12, 12000, TRUE), ]
  rows$y <- factor(runif(12000) < rows$share)
  long <- sturdy_svm(y ~ a + b, rows)
  expect_lte(length(long$support), 12L)
  counted <- sturdy_svm(y ~ a + b, as.data.frame(xtabs(~ a + b + y, rows)), weights = Freq)
  expect_within(predict(long, cells, type = "prob")[, 2L], cells$share, 0.06)
  expect_within(predict(counted, cells, type = "prob")[, 2L], cells$share, 0.06)
})

test_that("large data and landmarks give honest held-out errors", {
  data <- surface_data(5000)
  test <- surface_data(3000, seed = 2)
  for (rank in list(NULL, 150)) {
    fit <- sturdy_svm(data$x, data$y, rank = rank)
    error <- root_mean_square(predict(fit, test$x) - test$y)
    expect_lt(error, 1.1 * 0.3)
    expect_equal(root_mean_square(held_out_response(fit) - data$y), error, tolerance = 0.07)
  }
})

test_that("the kernel is learnt under any loss, and a given cost is kept", {
  for (task in c("regression", "classification")) {
    classes <- if (task == "regression") 0 else 2
    data <- surface_data(150, classes)
    test <- surface_data(500, classes, seed = 2)
    error <- function(predicted) mean(residuals_of(test$y, predicted)^2)
    constant <- if (classes == 0) var(test$y) else 0.5
    for (case in Filter(function(case) task %in% case$loss$tasks, loss_cases())) {
      fit <- sturdy_svm(data$x, data$y, kernel = kernel_learned(), loss = case$loss)
      expect_lt(error(predict(fit, test$x)), 0.4 * constant, label = format(case$loss))
    }
  }
  expect_identical(sturdy_svm(dist ~ speed, cars, kernel = kernel_learned(), cost = 7)$cost, 7)
})

test_that("print() says what was learnt, and the held-out error beside a constant's", {
  data <- surface_data(300, columns = 6)
  expect_output(
    print(sturdy_svm(data$x, data$y)),
    "Held out: +RMSE 0.3.*a constant.*Shape: +[0-9]+% smooth.*0 rows as errors"
  )
})

test_that("a long fit reports its progress", {
  data <- surface_data(3000)
  design <- with_task(xy_design(data$x, data$y), NULL, NULL)
  task <- training_task(design, settle_spec(automatic_spec(), design))
  shares <- double()
  run_training(list(task), 1L, function(share) shares <<- c(shares, share))
  expect_true(any(shares > 0 & shares < 1))
  expect_false(is.unsorted(shares))
})

test_that("a framework's flat parameters reach a learned kernel's loss", {
  spec <- flat_spec(list(kernel = "learned", epsilon = 0.2), "regression")
  expect_identical(spec$kernel$name, "learned")
  expect_identical(spec$loss$parameters[["epsilon"]], 0.2)
})
