quiet_twin <- function(..., threads = 1) {
  suppressMessages(twin_svm(..., threads = threads), classes = "sturdysvm_message_wild_cells")
}

# The first `true` features have slopes of size 1 to 2. `outliers` rows are off by 15 to 30.
sparse_problem <- function(rows, columns, true = 3, outliers = 0, noise = 0.3) {
  x <- matrix(stats::rnorm(rows * columns), rows)
  colnames(x) <- paste0("x", seq_len(columns))
  slopes <- c(stats::runif(true, 1, 2) * rep_len(c(1, -1), true), numeric(columns - true))
  signal <- drop(x %*% slopes)
  y <- signal + stats::rnorm(rows, sd = noise)
  dirty <- seq_len(outliers)
  y[dirty] <- y[dirty] + stats::runif(outliers, 15, 30) * rep_len(c(1, -1), outliers)
  list(x = x, y = y, class = factor(signal > 0), slopes = slopes)
}

# The smooth part of a linear fit's objective, written from the paper, as a function of the matrix
# of its planes: a row for eta, the intercept and each feature.
twin_objective <- function(fit, x, loss) {
  x <- cbind(1, scale(as.matrix(x), fit$scaling$center, fit$scaling$scale))
  weights <- (fit$weights %||% rep(1, nrow(x))) * (fit$sound %||% 1)
  weights <- weights / sum(weights)
  if (fit$task == "regression") {
    y <- (fit$y - fit$y_center) / fit$y_scale
    epsilon <- rep_len(fit$epsilon, 2)
    points <- rbind(cbind(y + epsilon[1], x), cbind(y - epsilon[2], x))
    side <- rep(c(1, -1), each = nrow(x))
  } else {
    points <- cbind(0, x)
    side <- 2 * as.integer(fit$y) - 3
  }
  reach <- fit$control$reach
  function(planes) {
    f <- points %*% planes
    own <- abs(ifelse(side > 0, f[, 1], f[, 2]))
    near <- ifelse(own <= reach, own^2 / 2, reach^2 - pmax(2 * reach - own, 0)^2 / 2)
    sum(weights * (fit$c1 * near + fit$c2 * loss(1 - side * rowSums(f)))) +
      fit$ridge / 2 * sum(planes[-(1:2), ]^2)
  }
}

ar_loss <- function(z, a = 1, height = exp(1), tau = 0.1) {
  e <- ifelse(z > 0, z, z^2)
  ifelse(z > 0, 1, tau) * height * (1 - (1 + a * e) * exp(-a * e))
}

# Checks the reported objective, and the l1 optimality conditions by central differences.
expect_twin_optimal <- function(fit, x, loss = ar_loss, step = fit$chosen) {
  machine <- fit$steps[[step]][[1]]
  planes <- matrix(0, ncol(x) + 2, 2)
  planes[c(1:2, machine$features + 2), ] <- machine$planes
  lambda <- fit$path$lambda[step]
  penalty <- lambda * (row(planes) > 2 | fit$intercept == "penalised")
  smooth <- twin_objective(fit, x, loss)
  testthat::expect_equal(fit$path$objective[step], smooth(planes) + sum(penalty * abs(planes)))
  gradient <- vapply(seq_along(planes), function(j) {
    move <- replace(0 * planes, j, 1e-6)
    (smooth(planes + move) - smooth(planes - move)) / 2e-6
  }, 0)
  breach <- ifelse(planes == 0, abs(gradient) - penalty, abs(gradient + penalty * sign(planes)))
  testthat::expect_lt(max(breach), 1.1 * fit$control$tolerance * (lambda + 0.001 * fit$c2) + 1e-8)
}
