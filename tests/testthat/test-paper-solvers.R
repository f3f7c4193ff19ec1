test_that("Adam reaches the default solver's objective for every differentiable loss", {
  for (case in Filter(function(case) "smooth" %in% case$traits, loss_cases())) {
    problem <- loss_problem(case$loss$tasks[1L], n = 80L)
    for (intercept in c("free", "penalised")) {
      objectives <- vapply(c("adam", "auto"), function(solver) {
        fit <- fit_problem(
          problem, case$loss,
          solver = solver, intercept = intercept, tolerance = 1e-3
        )
        fit_objective(fit, problem, case$value)
      }, 0)
      expect_lt(objectives[["adam"]], 1.002 * objectives[["auto"]], label = format(case$loss))
    }
  }
})

test_that("Adam is reproducible, only descends, and warns when its steps run out", {
  fit <- sturdy_svm(dist ~ speed, cars, solver = "adam")
  expect_identical(sturdy_svm(dist ~ speed, cars, solver = "adam")$machines, fit$machines)
  expect_true(all(diff(fit$machines[[1L]]$objective) < 0))
  usual <- sturdy_svm(dist ~ speed, cars, solver = "auto")
  expect_equal(fitted(fit), fitted(usual), tolerance = 0.01)
  expect_warning(
    sturdy_svm(dist ~ speed, cars, solver = "adam", control = svm_control(max_iterations = 10)),
    class = "sturdysvm_warning_convergence"
  )
})

test_that("clipDCD takes the steps of the published method", {
  problem <- loss_problem("classification")
  hessian <- (problem$gram + 1) * outer(problem$y, problem$y)
  alpha <- numeric(50)
  for (step in 1:15) {
    slope <- 1 - drop(hessian %*% alpha)
    move <- pmin(pmax(alpha + slope / 2, 0), 0.2 * problem$weights) - alpha
    best <- which.max(move * slope - move^2)
    alpha[best] <- alpha[best] + move[best]
  }
  fit <- suppressWarnings(sturdy_svm(
    problem$x, problem$y,
    loss = loss_hinge(), kernel = kernel_rbf(0.5), cost = 0.2, weights = problem$weights,
    scale = FALSE, solver = "clipdcd", control = svm_control(max_iterations = 15)
  ))
  expect_identical(fit$intercept, "penalised")
  expect_equal(fit_state(fit, problem)$beta, alpha * problem$y)
})

test_that("a solver that does not suit the model is refused, naming those that do", {
  refused <- function(text, ...) {
    expect_error(sturdy_svm(Species ~ ., iris, ...), text, class = "sturdysvm_error_argument")
  }
  refused("smo", solver = "adam", loss = loss_hinge())
  refused("newton", solver = "adam", loss = loss_truncated(loss_squared()))
  refused("adam", solver = "clipdcd", loss = loss_aroboss())
  refused("intercept", solver = "clipdcd", intercept = "free")
})

test_that("a wild cell does not halt Adam under a linear kernel", {
  fit_to <- function(data) sturdy_svm(dist ~ speed, data, kernel = kernel_linear(), solver = "adam")
  wild <- cars
  wild$speed[7L] <- 1e12
  expect_equal(coef(fit_to(wild)), coef(fit_to(cars[-7L, ])), tolerance = 0.05)
})
