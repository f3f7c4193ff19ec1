# The twin SVM's response. In regression the noise model judges the residuals of quick fits, and
# gives its scale, the width of the loss, and the rows that are errors.

# `y` scaled, or its classes counted from 0, with its `center` and `scale`. A regression also has
# `epsilon`, `unit`, the scaled size of a residual that counts as large, and perhaps `sound`, each
# row's probability of being no error.
twin_response <- function(design, basis, scaling, spec) {
  if (is.factor(design$y)) {
    return(list(y = as.integer(design$y) - 1, center = 0, scale = 1, unit = 1))
  }
  center <- native_weighted_quantile(design$y, design$weights, 0.5)
  deviations <- design$y - center
  noise <- native_judge_residuals(design$y, rep(center, length(deviations)), design$weights)
  if (is.null(spec$epsilon)) noise <- pilot_noise(design, basis, scaling, spec, center, noise)
  scale <- if (isFALSE(spec$scale) || all(deviations == 0)) {
    1
  } else if (isTRUE(spec$scale)) {
    noise$unit
  } else {
    native_weighted_moments(design$y, design$weights)[2L]
  }
  bounded <- !loss_traits(spec$loss, "classification")$convex
  c(
    scaled_response(deviations, center, scale, noise$width %||% noise$unit),
    list(
      loss = if (spec$open_loss && isTRUE(noise$lopsided)) even_twin_loss() else spec$loss,
      epsilon = spec$epsilon %||% (noise$width / scale),
      sound = if (bounded && is.null(spec$epsilon)) noise$trust
    )
  )
}

scaled_response <- function(deviations, center, scale, width) {
  # Powers of a larger value would overflow, and a bounded loss cannot tell it from this one.
  deviations <- pmin(pmax(deviations, -1e30 * width), 1e30 * width)
  list(y = deviations / scale, center = center, scale = scale, unit = width / scale)
}

# Errors that hide the signal from one quick fit are gone from the next, and few need more.
most_pilots <- 4L

# The noise about a quick fit with a model of its own, so that it comes out the same for every loss,
# solver and penalty, and the `width` that `epsilon` should have. `noise` is that about the median.
pilot_noise <- function(design, basis, scaling, spec, center, noise) {
  deviations <- design$y - center
  judge <- function(fitted, levels_only) {
    x <- if (!is_precomputed(spec$kernel)) design$x
    noise <- native_judge_residuals(
      design$y, center + fitted, design$weights, x, scaling, levels_only
    )
    c(noise, lopsided = is_lopsided(deviations - fitted, case_weights(design) * noise$trust))
  }
  # Far rows that a predictor foretells are a large effect, and the first fit has to reach them.
  doubted <- noise$trust < 0.5
  noise <- judge(0 * deviations, FALSE)
  noise$width <- loss_width(noise, deviations * doubted, design)
  for (round in seq_len(most_pilots)) {
    response <- scaled_response(deviations, center, noise$width, noise$width)
    response$sound <- noise$trust
    fitted <- noise$width * pilot_values(design, basis, response, spec)
    noise <- judge(fitted, is_linear(spec$kernel))
    noise$width <- loss_width(noise, fitted, design)
    if (max(abs(noise$trust - response$sound)) < 0.5) break
  }
  noise
}

# The aR loss hardly counts small residuals, so a long tail on one side draws its fit off the mean.
# This one is the aR loss's rising arm on both sides.
even_twin_loss <- function() loss_hawkeye(a = 1, epsilon = 0, lambda = exp(1))

# Whether the mean and the median are three standard errors apart. Under normal noise their
# difference has pi / 2 - 1 times the variance of the mean.
is_lopsided <- function(residuals, weights) {
  moments <- native_weighted_moments(residuals[weights > 0], weights[weights > 0])
  gap <- moments[1L] - native_weighted_quantile(residuals, weights, 0.5)
  gap^2 * max(sum(weights), sum(weights > 0)) > 9 * (pi / 2 - 1) * moments[2L]^2
}

# The loss pulls hardest at a residual of `epsilon`, and lets go at about three times that, which
# need be no more than five robust standard deviations where the tails are even. A path starts from
# a constant, so the loss must also reach the `signal`: most of it with its full pull, and the
# farthest with a tenth of that.
loss_width <- function(noise, signal, design) {
  sound <- noise$trust >= 0.5
  spread <- native_weighted_moments(signal[sound], design$weights[sound])[2L]
  reach <- if (noise$lopsided) noise$reach else min(noise$reach, 5 * noise$spread)
  max(reach / 3, 0.7 * spread, abs(signal[sound]) / 5)
}

# The held-out values of a short path, in units of `epsilon`.
pilot_values <- function(design, basis, response, spec) {
  control <- twin_control(tolerance = 0.01, path_length = 12, path_ratio = 0.003)
  pilot <- twin_spec(
    loss = even_twin_loss(), select = "bic", epsilon = 1, control = control, threads = spec$threads
  )
  pilot <- settle_twin_spec(pilot, design)
  pilot$stops_early <- TRUE
  walk_path(design, basis, response, pilot)$held_out$decision[, 1L]
}
