# How large the noise of a row is expected to be. Its logarithm is a sum of broken lines, in the
# fitted value and in those few predictors that clearly tell more.
#
# The model is fitted to the square roots of the residuals' sizes, which are nearly normal even
# under heavy tails, by quasi-likelihood for a spread in proportion to the mean.

# More rows add little to a model of so few coefficients.
max_noise_rows <- 5000L
max_noise_terms <- 8L
# Wider data are searched no further than their fitted values.
max_noise_columns <- 1000L

# The `columns` of x that matter, with 0 for the fitted value, their `knots`, and the `coef` of the
# lines. `held_out` is each row's noise by a model that has not seen its residual.
learn_noise <- function(residuals, fitted, x, weights) {
  # The floor keeps the logarithm finite where a model is exact.
  roots <- sqrt(abs(residuals) + 1e-3 * mean(abs(residuals)) + .Machine$double.xmin)
  rows <- spread_rows(length(roots), max_noise_rows)
  searched <- !is.null(x) && ncol(x) <= max_noise_columns
  candidates <- cbind(fitted[rows], if (searched) as.matrix(take_rows(x, rows)))
  knots <- apply(candidates, 2L, noise_knots, simplify = FALSE)
  chosen <- integer()
  repeat {
    model <- list(columns = chosen - 1L, knots = knots[chosen])
    basis <- noise_basis(model, candidates[, chosen, drop = FALSE])
    lines <- fit_log_lines(basis, roots[rows], weights[rows])
    if (length(chosen) == max_noise_terms) break
    gains <- selection_gains(candidates, knots, lines$misfit, weights[rows])
    gains[chosen] <- -Inf
    if (!isTRUE(max(gains) > 0)) break
    chosen <- c(chosen, which.max(gains))
  }
  model$coef <- lines$coef
  model$range <- range(basis %*% lines$coef)
  model$held_out <- replace(noise_at(model, fitted, x), rows, exp(2 * lines$held_out))
  model
}

noise_at <- function(model, fitted, x) {
  values <- outer(fitted, rep(1, length(model$columns)))
  read <- model$columns > 0L
  if (any(read)) values[, read] <- as.matrix(x[, model$columns[read], drop = FALSE])
  logs <- drop(noise_basis(model, values) %*% model$coef)
  # A combination that no training row had gets no noise that none had.
  exp(2 * pmin(pmax(logs, model$range[1L]), model$range[2L]))
}

# Quantiles, from 3 for a hundred rows to 8 for thousands. Beyond the outer ones a line is level.
noise_knots <- function(values) {
  count <- round(max(2, length(values)^0.25))
  unique(stats::quantile(values, seq(0.01, 0.99, length.out = count), names = FALSE, type = 1L))
}

# A column of ones, and one for each stretch between two knots, along which it rises from 0 to 1.
noise_basis <- function(model, values) {
  ramps <- lapply(seq_along(model$knots), function(j) {
    knots <- model$knots[[j]]
    past <- outer(values[, j], knots[-length(knots)], `-`)
    pmin(pmax(past / rep(diff(knots), each = nrow(past)), 0), 1)
  })
  do.call(cbind, c(list(rep(1, nrow(values))), ramps))
}

# Fisher scoring, whose matrix does not change under a logarithmic link. `misfit` is the last
# working residual, and `held_out` each row's linear predictor with that row left out.
fit_log_lines <- function(basis, roots, weights) {
  # As if two rows had shown each stretch to be level.
  ridge <- c(0, rep(2, ncol(basis) - 1L))
  inverse <- chol2inv(chol(crossprod(basis * sqrt(weights)) + diag(ridge, ncol(basis))))
  coef <- c(log(stats::weighted.mean(roots, weights)), ridge[-1L] * 0)
  for (round in 1:25) {
    logs <- drop(basis %*% coef)
    misfit <- roots * exp(-logs) - 1
    step <- drop(inverse %*% (crossprod(basis, weights * misfit) - ridge * coef))
    if (max(abs(step)) < 1e-4) break
    coef <- coef + step / max(1, abs(step))
  }
  leverage <- weights * rowSums((basis %*% inverse) * basis)
  shift <- pmax(-leverage / (1 - leverage) * misfit, -1)
  list(coef = coef, misfit = misfit, held_out = logs + shift)
}

# For each candidate, the chi-squared of its broken line for the `misfit`, less what chance gives
# the best of so many once in twenty times.
selection_gains <- function(candidates, knots, misfit, weights) {
  root <- sqrt(weights)
  misfit <- root * (misfit - stats::weighted.mean(misfit, weights))
  vapply(seq_along(knots), function(j) {
    freedom <- length(knots[[j]]) - 1L
    if (freedom == 0L) {
      return(-Inf)
    }
    basis <- noise_basis(list(knots = knots[j]), candidates[, j, drop = FALSE])
    left <- stats::.lm.fit(root * basis, misfit)$residuals
    # The fitted value is the usual suspect, and no pick among many.
    chance <- stats::qchisq(0.05 / if (j == 1L) 1 else length(knots), freedom, lower.tail = FALSE)
    (sum(misfit^2) - sum(left^2)) / mean(misfit^2) - chance
  }, 0)
}
