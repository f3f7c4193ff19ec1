solvers_for <- function(loss, task) {
  traits <- loss_traits(loss, task)
  c("auto", if (traits$reweightable) c("smo", "clipdcd"), if (!traits$kinked) "newton")
}

for (case in loss_cases()) {
  for (task in case$loss$tasks) {
    test_that(paste(format(case$loss), "descends to a stationary point in", task), {
      problem <- loss_problem(task)
      for (solver in solvers_for(case$loss, task)) {
        for (intercept in c(if (solver != "clipdcd") "free", "penalised")) {
          fit <- fit_problem(problem, case$loss, solver = solver, intercept = intercept)
          label <- paste(solver, intercept)
          trace <- fit$machines[[1L]]$objective
          expect_lt(stationarity_error(fit, problem, case$value, 1e-4), 1e-3, label = label)
          expect_true(all(diff(trace) <= 1e-9 * trace[1L]), label = label)
          expect_equal(
            trace[length(trace)], fit_objective(fit, problem, case$value),
            tolerance = 1e-5, label = label
          )
        }
      }
    })
  }
}

test_that("fits that need several working sets in single precision are stationary too", {
  for (task in both_tasks) {
    problem <- loss_problem(task, n = 800L)
    for (case in Filter(function(case) task %in% case$loss$tasks, loss_cases())) {
      fit <- fit_problem(problem, case$loss, tolerance = 1e-3)
      expect_lt(stationarity_error(fit, problem, case$value, 5e-3), 0.01, label = format(case$loss))
    }
  }
})

# The primal as a quadratic programme. Each row of `slacks` is a slack variable s >= 0 that costs
# linear * s + quadratic * s^2, and those of one `side` must add up to side * v - edge.
primal_fit <- function(problem, slacks, penalised) {
  n <- length(problem$y)
  parts <- eigen(problem$gram, symmetric = TRUE)
  basis <- cbind(parts$vectors %*% diag(sqrt(pmax(parts$values, 0))), 1)
  costs <- problem$cost * problem$weights
  curvature <- c(rep(1, n), penalised, outer(2 * costs, slacks$quadratic))
  sides <- unique(slacks[c("side", "edge")])
  constraints <- lapply(sides$side, function(side) {
    cbind(-side * problem$sign * basis, kronecker(t(slacks$side == side), diag(n)))
  })
  count <- n * nrow(slacks)
  constraints <- do.call(rbind, c(constraints, list(cbind(matrix(0, count, n + 1), diag(count)))))
  limits <- -outer(problem$sign * problem$y, sides$side) - rep(sides$edge, each = n)
  solution <- quadprog::solve.QP(
    diag(curvature + 1e-8), -c(numeric(n + 1), outer(costs, slacks$linear)), t(constraints),
    c(limits, numeric(count))
  )$solution
  drop(basis %*% solution[seq_len(n + 1)])
}

test_that("every convex loss gives quadprog's solution of the primal", {
  skip_if_not_installed("quadprog")
  slacks <- function(side, linear = 0, quadratic = 0, edge = 0) {
    data.frame(side, linear, quadratic, edge)
  }
  both <- c(1, -1)
  programmes <- list(
    slacks(1, linear = 1), slacks(1, quadratic = 1),
    slacks(both, linear = 1, edge = 0.2), slacks(both, quadratic = 1, edge = 0.2),
    slacks(both, quadratic = 1),
    slacks(rep(both, each = 2), linear = c(0, 0.4), quadratic = c(0.5, 0)),
    slacks(both, linear = c(1, 0.4), edge = c(0.1, 0.25)), slacks(both, linear = c(0.2, 0.8)),
    slacks(both, quadratic = c(0.7, 0.3)),
    slacks(both, linear = 0.4 * c(1, 0.4), quadratic = 0.3 * c(1, 0.16))
  )
  convex <- Filter(function(case) "convex" %in% case$traits, loss_cases())
  expect_length(programmes, length(convex))
  for (k in seq_along(convex)) {
    for (task in convex[[k]]$loss$tasks) {
      problem <- loss_problem(task, n = 31L)
      for (intercept in c("free", "penalised")) {
        fit <- fit_problem(problem, convex[[k]]$loss, intercept = intercept)
        expect_equal(
          fit_state(fit, problem)$f, primal_fit(problem, programmes[[k]], intercept == "penalised"),
          tolerance = 1e-4, label = paste(format(fit$loss), task, intercept)
        )
      }
    }
  }
})

test_that("the squared loss gives the closed form", {
  problem <- loss_problem("regression", n = 200L)
  system <- problem$gram + diag(1 / (2 * problem$cost * problem$weights))
  exact <- solve(rbind(cbind(system, 1), c(rep(1, 200), 0)), c(problem$y, 0))
  state <- fit_state(fit_problem(problem, loss_squared()), problem)
  expect_equal(c(state$beta, state$intercept), exact, tolerance = 1e-5)
})

test_that("robust losses tend to their convex bases", {
  same_fit <- function(task, robust, convex) {
    problem <- loss_problem(task)
    expect_equal(
      fit_state(fit_problem(problem, robust), problem)$f,
      fit_state(fit_problem(problem, convex), problem)$f,
      tolerance = 1e-4
    )
  }
  same_fit("classification", loss_baen(0.5, 0.3, eta = 1e-7, lambda = 1e-7), loss_aen(0.5, 0.3))
  same_fit("classification", loss_rescaled(loss_hinge(), 1e-7), loss_hinge())
  same_fit("classification", loss_ramp(1e3), loss_hinge())
  same_fit("regression", loss_tipl(0.5, 0.1, delta = 1e3), loss_pinball(0.5, 0.1))
  same_fit("regression", loss_canal(0.1, delta = 1e3), loss_epsilon(0.1))
  same_fit("regression", loss_qni(0.1, t = 1e3), loss_epsilon(0.1, power = 2))
  same_fit("regression", loss_hawkeye(1e-6, 0.1, lambda = 2e12), loss_epsilon(0.1, power = 2))
})

test_that("quantile fits cover their quantile of new rows", {
  withr::local_seed(1)
  draw <- function() transform(simulate_curve(2000), y = add_response_noise(y, "chisq", 0.3))
  train <- draw()
  test <- draw()
  for (prob in c(0.1, 0.5, 0.9)) {
    fit <- sturdy_svm(y ~ x, train, loss = loss_quantile(prob), threads = 1)
    expect_lt(abs(mean(test$y <= predict(fit, test)) - prob), 0.03)
  }
})
