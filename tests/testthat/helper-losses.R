# Every loss with all its parameters given, beside its definition written out independently.
loss_cases <- function() {
  plus <- function(v) pmax(v, 0)
  pinball <- function(v, tau, epsilon = 0) pmax(v - epsilon, -tau * v - epsilon, 0)
  als <- function(v, p) ifelse(v >= 0, p, 1 - p) * v^2
  aen <- function(v, p, tau) {
    ifelse(v >= 0, p / 2 * v^2 + (1 - p) * v, tau * (p * tau / 2 * v^2 - (1 - p) * v))
  }
  bound <- function(h, eta, lambda = 1) (1 - 1 / (1 + eta * h)) / lambda
  decay <- function(e, a, lambda) lambda * (1 - (1 + a * e) * exp(-a * e))
  huber <- function(v, theta) ifelse(abs(v) <= theta, v^2 / 2, theta * abs(v) - theta^2 / 2)
  case <- function(loss, value, traits = character()) {
    list(loss = loss, value = value, traits = traits)
  }
  convex_smooth <- c("convex", "smooth")
  smooth_bounded <- c("smooth", "bounded")
  list(
    case(loss_hinge(), plus, "convex"),
    case(loss_hinge(2), function(v) plus(v)^2, convex_smooth),
    case(loss_epsilon(0.2), function(v) plus(abs(v) - 0.2), c("convex", "insensitive")),
    case(loss_epsilon(0.2, 2), function(v) plus(abs(v) - 0.2)^2, c(convex_smooth, "insensitive")),
    case(loss_squared(), function(v) v^2, convex_smooth),
    case(loss_huber(0.4), function(v) huber(v, 0.4), convex_smooth),
    case(loss_pinball(0.4, 0.1), function(v) pinball(v, 0.4, 0.1), c("convex", "insensitive")),
    case(loss_quantile(0.8), function(v) 0.8 * plus(-v) + 0.2 * plus(v), "convex"),
    case(loss_als(0.7), function(v) als(v, 0.7), convex_smooth),
    case(loss_aen(0.6, 0.4), function(v) aen(v, 0.6, 0.4), "convex"),
    case(
      loss_bounded(loss_huber(0.4), 1.5, 0.5), function(v) bound(huber(v, 0.4), 1.5, 0.5),
      smooth_bounded
    ),
    case(loss_truncated(loss_squared(), 1.3), function(v) pmin(v^2, 1.3), "bounded"),
    case(
      loss_rescaled(loss_hinge(), 0.7), function(v) (1 - exp(-0.7 * plus(v))) / (1 - exp(-0.7)),
      "bounded"
    ),
    case(loss_baen(0.6, 0.4, 1.5, 0.8), function(v) bound(aen(v, 0.6, 0.4), 1.5, 0.8), "bounded"),
    case(loss_bq(0.4, 1.5), function(v) bound(pinball(v, 0.4), 1.5), "bounded"),
    case(loss_bals(0.7, 1.5), function(v) bound(als(v, 0.7), 1.5), smooth_bounded),
    case(loss_bls(1.5), function(v) bound(v^2, 1.5), smooth_bounded),
    case(
      loss_tipl(0.6, 0.1, 1.4), function(v) pmin(pinball(v, 0.6, 0.1), 1.3),
      c("bounded", "insensitive")
    ),
    case(
      loss_canal(0.1, 1.4), function(v) pmin(plus(abs(v) - 0.1), 1.3), c("bounded", "insensitive")
    ),
    case(loss_ramp(1.7), function(v) pmin(plus(v), 1.7), "bounded"),
    case(
      loss_hawkeye(1.5, 0.1, 0.8), function(v) decay(plus(abs(v) - 0.1), 1.5, 0.8),
      c(smooth_bounded, "insensitive")
    ),
    case(loss_roboss(1.5, 0.8), function(v) decay(plus(v), 1.5, 0.8), smooth_bounded),
    case(
      loss_aroboss(1.5, 0.8, 0.3),
      function(v) ifelse(v > 0, decay(v, 1.5, 0.8), 0.3 * decay(v^2, 1.5, 0.8)), smooth_bounded
    ),
    case(
      loss_qni(0.1, 1.1, 0.3),
      function(v) ifelse(abs(v) <= 1.1, plus(abs(v) - 0.1)^2, 1 + 0.3 * (abs(v) - 1.1)),
      "insensitive"
    )
  )
}

# A small weighted problem with a few wrong responses, and its Gaussian kernel matrix.
loss_problem <- function(task, n = 50L, seed = 1L) {
  withr::local_seed(seed)
  x <- matrix(rnorm(2L * n), n)
  signal <- sin(2 * x[, 1L]) + x[, 2L] / 2 + rnorm(n, sd = 0.3)
  regression <- task == "regression"
  y <- if (regression) add_outliers(signal, 0.1, c(3, 6)) else flip_labels(sign(signal), 0.1)
  list(
    x = x, y = y, task = task, weights = runif(n, 0.5, 1.5), cost = 2,
    sign = if (regression) rep(1, n) else -y, gram = unname(exp(-0.5 * as.matrix(dist(x))^2))
  )
}

fit_problem <- function(problem, loss, ..., tolerance = 1e-6) {
  sturdy_svm(
    problem$x, problem$y,
    loss = loss, kernel = kernel_rbf(0.5), cost = problem$cost, weights = problem$weights,
    scale = FALSE, task = problem$task, control = svm_control(tolerance = tolerance), threads = 1,
    ...
  )
}

# A fit's coefficient for every row, its intercept, f and the loss's argument, from the true kernel.
fit_state <- function(fit, problem) {
  beta <- numeric(length(problem$y))
  beta[fit$support] <- coef(fit)
  intercept <- fit$machines[[1L]]$intercept
  f <- drop(problem$gram %*% beta) + intercept
  list(beta = beta, intercept = intercept, f = f, v = problem$sign * (f - problem$y))
}

fit_objective <- function(fit, problem, value) {
  state <- fit_state(fit, problem)
  sum(state$beta * (state$f - state$intercept)) / 2 +
    (fit$intercept == "penalised") * state$intercept^2 / 2 +
    problem$cost * sum(problem$weights * value(state$v))
}

# How far a fit is from stationary. Each coefficient must be minus its row's cost times a slope that
# the loss has within `reach` of the row's argument, and together they must balance the intercept.
stationarity_error <- function(fit, problem, value, reach) {
  state <- fit_state(fit, problem)
  slope <- function(v) (value(v + 1e-7) - value(v - 1e-7)) / 2e-7
  # A capped loss is steepest right beside its kink, so the ends of the range are not enough.
  slopes <- lapply(seq(-reach, reach, length.out = 41L), function(shift) slope(state$v + shift))
  implied <- -state$beta * problem$sign / (problem$cost * problem$weights)
  balance <- sum(state$beta) - (fit$intercept == "penalised") * state$intercept
  max(do.call(pmin, slopes) - implied, implied - do.call(pmax, slopes), abs(balance) / nobs(fit))
}
