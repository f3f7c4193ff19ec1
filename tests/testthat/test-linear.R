skip_if_not_installed("Matrix")

test_that("every loss reaches a stationary point on dense, sparse and wide sparse data", {
  shapes <- list(list(), list(columns = 30, density = 0.2), list(1000, 1700, density = 0.004))
  for (task in c("regression", "classification")) {
    for (shape in shapes) {
      problem <- do.call(linear_problem, c(task, shape))
      cases <- Filter(function(case) task %in% case$loss$tasks, loss_cases())
      for (k in seq_along(cases)) {
        fit <- fit_linear(problem$x, problem$y,
          loss = cases[[k]]$loss, cost = problem$cost, weights = problem$weights, scale = FALSE,
          task = task, intercept = c("free", "penalised")[k %% 2L + 1L], tolerance = 1e-6
        )
        label <- paste(task, format(fit$loss), ncol(problem$x))
        expect_true(fit$converged, label = label)
        twin <- as_kernel_fit(fit)
        expect_lt(stationarity_error(twin, problem, cases[[k]]$value, 2e-3), 2e-3, label = label)
        expect_within(decisions(fit, problem$x), fit_state(twin, problem)$f, 2e-3, label)
      }
    }
  }
})

test_that("decision values and support vectors are e1071's", {
  skip_if_not_installed("e1071")
  for (task in c("regression", "classification")) {
    problem <- linear_problem(task, 80, 4)
    y <- if (task == "regression") problem$y else factor(problem$y)
    for (cost in c(0.01, 1, 100)) {
      peer <- e1071::svm(problem$x, y,
        kernel = "linear", cost = cost, scale = FALSE, tolerance = 1e-4
      )
      direction <- if (is.factor(y) && peer$labels[1L] == 1L) -1 else 1
      loss <- if (is.factor(y)) loss_hinge() else loss_epsilon(0.1)
      fit <- fit_linear(problem$x, y, loss = loss, cost = cost, scale = FALSE)
      expect_within(decisions(fit, problem$x), direction * peer$decision.values, 0.005)
      expect_equal(fit$support, sort(peer$index))
    }
  }
})

test_that("a huge cost meets the conditions for optimality", {
  problem <- linear_problem("classification")
  problem$cost <- 1e4
  fit <- fit_linear(problem$x, problem$y,
    loss = loss_hinge(), cost = problem$cost, weights = problem$weights, scale = FALSE
  )
  twin <- as_kernel_fit(fit)
  expect_lt(stationarity_error(twin, problem, function(v) pmax(v, 0), 1e-3), 1e-5)
  expect_within(decisions(fit, problem$x), fit_state(twin, problem)$f, 1e-3)
})

test_that("an intercept that is not pinned down lies midway, as in the kernel solver", {
  x <- linear_problem("regression", 40, 3)$x
  y <- factor(rank(x[, 1L]) > 20)
  fit <- function(...) fit_linear(x, y, loss = loss_hinge(), cost = 0.001, ...)
  expect_equal(coef(fit()), coef(fit(solver = "smo")), tolerance = 1e-3)
})

test_that("ill-scaled and far-off columns give the exact ridge solution, and kinks converge", {
  problem <- linear_problem("regression", 200, 6)
  x <- sweep(problem$x, 2L, 10^c(-3, 0, 2, 4, 6, 0), `*`)
  x[, 6L] <- x[, 6L] + 1e9
  centred <- sweep(x, 2L, colMeans(x))
  penalty <- cbind(0, diag(6) / sqrt(200))
  ridge <- qr.solve(rbind(cbind(1, centred), penalty), c(problem$y, rep(0, 6)))
  for (data in list(x, Matrix::Matrix(x, sparse = TRUE))) {
    fit <- fit_linear(data, problem$y, loss = loss_squared(), cost = 100, scale = FALSE)
    expect_within(decisions(fit, data), cbind(1, centred) %*% ridge, 1e-4)
    for (cost in c(1, 1e4)) {
      fit <- function(tolerance) {
        fit_linear(data, problem$y,
          loss = loss_epsilon(), cost = cost, scale = FALSE, tolerance = tolerance
        )
      }
      expect_no_warning(expect_within(fitted(fit(1e-3)), fitted(fit(1e-5)), 0.005))
    }
  }
})

test_that("a wild cell does not disturb a robust fit, nor stall a convex one", {
  for (task in c("regression", "classification")) {
    problem <- linear_problem(task, 300)
    clean <- fit_linear(problem$x[-1L, ], problem$y[-1L], task = task)
    for (wild in c(-1e12, 1e12)) {
      x <- replace(problem$x, 1L, wild)
      expect_no_warning(fit <- fit_linear(x, problem$y, task = task))
      expect_within(decisions(fit, x[-1L, ]), decisions(clean, x[-1L, ]), 0.05)
    }
  }
  for (loss in list(loss_hinge(), loss_hinge(2))) {
    fit <- function(x, y) fit_linear(x, y, loss = loss, scale = FALSE)
    clean <- fit(problem$x[-1L, ], problem$y[-1L])
    agreeing <- replace(problem$x, 1L, 1e12 * problem$y[1L] * sign(coef(clean)[2L]))
    expect_no_warning(expect_within(coef(fit(agreeing, problem$y)), coef(clean), 0.005))
    expect_no_warning(opposed <- fit(replace(agreeing, 1L, -agreeing[1L]), problem$y))
    expect_within(coef(opposed)[-2L], coef(fit(problem$x[-1L, -1L], problem$y[-1L])), 0.005)
  }
})

test_that("wide, centred sparse and multiclass fits are the kernel solver's", {
  agree <- function(x, y, ...) {
    fit <- function(...) decisions(fit_linear(x, y, ..., tolerance = 1e-5), x)
    expect_within(fit(...), fit(..., solver = "smo"), 2e-3)
  }
  wide <- linear_problem("regression", 30, 2000)
  agree(wide$x, wide$y, loss = loss_epsilon())
  for (shape in list(list(), list(columns = 20, density = 0.3))) {
    problem <- do.call(linear_problem, c("regression", shape))
    classes <- cut(problem$y, c(-Inf, 0, 1, Inf))
    for (intercept in c("free", "penalised")) {
      agree(problem$x, classes, loss = loss_hinge(), cost = 0.1, intercept = intercept)
    }
  }
})

test_that("wide sparse data is centred and scaled, also where coordinate descent gives up", {
  problem <- linear_problem("classification", 1000, 1600, density = 0.01)
  problem$gram <- tcrossprod(scale(as.matrix(problem$x[, diff(problem$x@p) > 0L])))
  for (case in list(list("free", 1e-4), list("penalised", 1e-4), list("free", 1))) {
    problem$cost <- case[[2L]]
    fit <- sturdy_svm(problem$x, problem$y,
      kernel = kernel_linear(), loss = loss_hinge(), cost = problem$cost, intercept = case[[1L]],
      scale = "sd", control = svm_control(max_iterations = if (problem$cost == 1) 40), threads = 1
    )
    problem$weights <- 1
    twin <- as_kernel_fit(fit)
    expect_lt(stationarity_error(twin, problem, function(v) pmax(v, 0), 0.01), 1e-3)
    expect_within(decisions(fit, problem$x), fit_state(twin, problem)$f, 0.01)
  }
})

test_that("many rows, whose curvature is sampled, give the closed form on any number of threads", {
  withr::local_seed(1)
  rows <- 40000
  x <- cbind(matrix(rnorm(rows * 150), rows), rare = seq_len(rows) <= 5)
  y <- x[, 1L] + 3 * x[, "rare"] + rnorm(rows)
  colnames(x) <- NULL
  fit <- function(threads) {
    fit_linear(x, y, loss = loss_squared(), cost = 0.5, scale = FALSE, threads = threads)
  }
  one <- fit(1)
  basis <- cbind(1, x)
  ridge <- solve(crossprod(basis) + diag(c(0, rep(1, ncol(x)))), crossprod(basis, y))
  expect_within(coef(one), ridge, 1e-3)
  expect_identical(fit(2)$machines, one$machines)
})

test_that("a solver that runs out of steps says so", {
  for (shape in list(list(), list(1000, 1700, density = 0.004))) {
    problem <- do.call(linear_problem, c("regression", shape))
    expect_warning(
      sturdy_svm(problem$x, problem$y,
        kernel = kernel_linear(), loss = loss_epsilon(), control = svm_control(max_iterations = 2)
      ),
      class = "sturdysvm_warning_convergence"
    )
  }
})
