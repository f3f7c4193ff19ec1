test_that("one-class fits have e1071's decision values", {
  skip_if_not_installed("e1071")
  for (rows in c(40, 2500)) {
    x <- surface_data(rows)$x
    for (nu in c(0.05, 0.5)) {
      peer <- e1071::svm(x, type = "one-classification", nu = nu, tolerance = 1e-6, fitted = FALSE)
      expected <- attr(predict(peer, x[1:40, ] + 0.1, decision.values = TRUE), "decision.values")
      fit <- one_class_svm(x, nu, scale = "sd")
      expect_within(predict(fit, x[1:40, ] + 0.1, type = "decision"), unname(expected[, 1]), 0.005)
      expect_lte(mean(!fitted(fit)), nu)
      expect_gte(length(fit$support), nu * rows)
    }
  }
})

test_that("every kernel's predictions are the solver's own sums", {
  x <- surface_data(100)$x + 3
  for (kernel in list(kernel_linear(), kernel_polynomial(2, coef0 = 1), kernel_laplace())) {
    fit <- one_class_svm(x, 0.2, kernel, scale = FALSE)
    expect_equal(predict(fit, x, "decision"), predict(fit, type = "decision"), tolerance = 1e-5)
  }
  gram <- unname(exp(-as.matrix(dist(x))^2 / 3))
  stored <- one_class_svm(gram, 0.2, kernel_precomputed())
  direct <- one_class_svm(x, 0.2, scale = FALSE)
  expect_within(predict(stored, gram, "decision"), predict(direct, x, "decision"), 0.005)
})

test_that("far rows and unseen levels are unusual, and gaps give NA", {
  withr::local_seed(1)
  data <- with_groups(input_data(200))
  data$b[7] <- 1e12
  fit <- one_class_svm(~ ., data, nu = 0.1)
  expect_identical(outliers(fit)$row[1], 7L)
  expect_identical(nrow(outliers(fit, all = TRUE)), 200L)
  new <- data.frame(a = c(0, 0, 0, NA), b = c(0, 6, 0, 0), c = 0, y = 0)
  new$group <- c("west", "west", "east", "west")
  expect_identical(expect_silent(predict(fit, new)), c(TRUE, FALSE, FALSE, NA))
  expect_output(print(fit), "Nu: +0.1")
})

test_that("a weight of 2 is a repeated row, and threads change nothing", {
  x <- surface_data(700)$x
  rows <- c(1:700, 1:200)
  values <- function(...) predict(one_class_svm(..., nu = 0.3), x, "decision")
  expect_within(values(x, weights = tabulate(rows)) * 9 / 7, values(x[rows, ]), 0.01)
  expect_identical(values(x, threads = 1), values(x, threads = 2))
})

test_that("wrong arguments are refused by name", {
  expect_refusal(one_class_svm(dist ~ speed, cars), "formula", "no response")
  expect_refusal(one_class_svm(cars, nu = 1), "argument", "below 1")
  expect_refusal(one_class_svm(cars, gamma = 1), "argument", "kernel_rbf")
})
