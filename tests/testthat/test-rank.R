test_that("a full rank minimises the exact objective for every loss", {
  for (task in c("regression", "classification")) {
    problem <- loss_problem(task)
    for (case in Filter(function(case) task %in% case$loss$tasks, loss_cases())) {
      fit <- fit_problem(problem, case$loss, rank = 50)
      label <- paste(task, format(case$loss))
      expect_true(fit$converged, label = label)
      state <- fit_state(fit, problem)
      # The fit is a local minimum: the objective rises along each row's kernel.
      objective <- function(beta) {
        f <- drop(problem$gram %*% beta)
        v <- problem$sign * (f + state$intercept - problem$y)
        sum(beta * f) / 2 + problem$cost * sum(problem$weights * case$value(v))
      }
      steps <- 1e-4 * cbind(diag(50), -diag(50))
      expect_gt(min(apply(state$beta + steps, 2L, objective)) - objective(state$beta), -2e-6, label)
      exact <- fit_objective(fit_problem(problem, case$loss), problem, case$value)
      # A robust loss may end in another local minimum than the exact fit. A truncated one has a
      # minimum for each set of rows that it could drop, and one row is 2% of these 50.
      allowed <- if (case$loss$label == "loss_truncated") 0.03 else 0.02
      if ("convex" %in% case$traits) allowed <- 1e-5
      expect_lt(abs(objective(state$beta) / exact - 1), allowed, label = label)
    }
  }
})

test_that("a low rank gives the best function of its landmarks, for every kernel", {
  problem <- loss_problem("regression", 300)
  x <- cbind(problem$x, problem$x^2, sin(problem$x))
  distances <- unname(as.matrix(dist(x)))
  cases <- list(
    list(kernel_rbf(0.5), x, exp(-0.5 * distances^2)),
    list(kernel_laplace(0.5), x, exp(-0.5 * distances)),
    list(kernel_polynomial(3, 0.1, 1), x, (0.1 * tcrossprod(x) + 1)^3),
    list(kernel_linear(), x, tcrossprod(x)),
    list(kernel_precomputed(), exp(-distances), exp(-distances))
  )
  for (case in cases) {
    rank <- if (case[[1L]]$name == "linear") 3 else 20
    fit <- sturdy_svm(case[[2L]], problem$y,
      kernel = case[[1L]], loss = loss_squared(), cost = 0.5, scale = FALSE, rank = rank
    )
    expect_length(fit$support, rank)
    basis <- cbind(1, case[[3L]][, fit$support])
    penalty <- rbind(0, cbind(0, case[[3L]][fit$support, fit$support]))
    best <- basis %*% solve(crossprod(basis) + penalty, crossprod(basis, problem$y))
    expect_within(decisions(fit, case[[2L]]), best, 1e-3, case[[1L]]$name)
  }
})

test_that("landmarks depend on neither chance, row order, threads nor sparsity", {
  skip_if_not_installed("Matrix")
  problem <- loss_problem("regression", 6000)
  fit <- function(x, y, threads = 1) {
    sturdy_svm(x, y, kernel = kernel_rbf(), rank = 40, threads = threads)
  }
  set.seed(1)
  seed <- .Random.seed
  first <- fit(problem$x, problem$y)
  expect_identical(.Random.seed, seed)
  expect_identical(fit(problem$x, problem$y, 2)$machines, first$machines)
  expect_setequal(6001L - fit(problem$x[6000:1, ], rev(problem$y))$support, first$support)
  sparse <- fit(Matrix::Matrix(problem$x, sparse = TRUE), problem$y)
  expect_within(fitted(sparse), fitted(first), 0.01)
  expect_output(print(first), "Rank: +40")
})

test_that("all pairs of classes share the landmarks", {
  fit <- sturdy_svm(Species ~ ., iris, rank = 15)
  expect_equal(nrow(fit$vectors), 15L)
  expect_gt(mean(predict(fit, iris) == iris$Species), 0.93)
})

test_that("a rank beyond the data's, and a wild cell, do no harm", {
  x <- matrix(rep(1:4, 25))
  y <- x[, 1L]^2 + sin(1:100)
  fit <- sturdy_svm(x, y, rank = 500)
  expect_length(fit$support, 4L)
  expect_within(fitted(fit), fitted(sturdy_svm(x, y)), 0.05)
  problem <- loss_problem("regression", 400)
  for (kernel in list(kernel_rbf(), kernel_polynomial(2, coef0 = 1))) {
    fit <- function(x, y) predict(sturdy_svm(x, y, kernel = kernel, rank = 60), problem$x)
    wild <- fit(replace(problem$x, 1L, 1e12), problem$y)
    expect_lt(mean(abs(wild - fit(problem$x[-1L, ], problem$y[-1L]))), 0.02)
  }
})

test_that("a bad rank is refused", {
  for (rank in list(0, 2.5, "many", NA, c(5, 6), 1e5)) {
    expect_error(sturdy_svm(dist ~ speed, cars, rank = rank), "rank", class = "sturdysvm_error")
  }
  expect_error(
    sturdy_svm(dist ~ speed, cars, rank = 5, solver = "smo"), "own solver",
    class = "sturdysvm_error_argument"
  )
})

test_that("a very long exact fit is announced before it starts, and names `rank`", {
  x <- matrix(seq_len(1e6) / 1e6)
  announced <- function(...) {
    tryCatch(sturdy_svm(x, x[, 1L], ..., threads = 1),
      sturdysvm_message_long_fit = conditionMessage
    )
  }
  expect_match(announced(kernel = kernel_rbf()), "1,000,000 rows.*rank = 1000")
  expect_s3_class(announced(kernel = kernel_linear(), loss = loss_squared()), "sturdy_svm")
  expect_no_message(sturdy_svm(dist ~ speed, cars))
})
