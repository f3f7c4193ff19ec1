# From a twin classifier's planes to its probabilities and classes.
#
# A bounded loss gives up a rare class: the planes still rank its rows first, but leave them all on
# the common class's side. So each machine has a `sigmoid`, fitted to its held-out values, and its
# intercept is moved to where that sigmoid gives even odds.

with_twin_classes <- function(fit, design, spec) {
  fit$class_weights <- level_weights(design, spec$class_weights)
  fit$published_boundary <- spec$published_boundary
  if (!spec$published_boundary) {
    shifts <- vapply(fit$steps[[fit$chosen]], boundary_shift, 0)
    fit$held_out$decision <- fit$held_out$decision + rep(shifts, each = length(fit$y))
    fit$steps <- lapply(fit$steps, lapply, function(machine) {
      machine$coef[1L] <- machine$coef[1L] + boundary_shift(machine)
      machine$sigmoid[2L] <- 0
      machine
    })
  }
  at_step(fit, fit$chosen)
}

boundary_shift <- function(machine) machine$sigmoid[2L] / machine$sigmoid[1L]

# The fit with the `calibration` of one step of its path. The sigmoids were fitted under the class
# weights, which are taken out again, so that the probabilities are those of the recorded label.
at_step <- function(fit, step) {
  if (is.null(fit$published_boundary)) {
    return(fit)
  }
  sigmoids <- vapply(fit$steps[[step]], `[[`, numeric(2L), "sigmoid")
  pairs <- class_pairs(fit$levels)
  weights <- log(fit$class_weights %||% rep(1, length(fit$levels)))
  offsets <- sigmoids[2L, ] - weights[pairs[2L, ]] + weights[pairs[1L, ]]
  fit$calibration <- rbind(slope = sigmoids[1L, ], offset = unname(offsets), floor = 0)
  colnames(fit$calibration) <- colnames(pairs)
  fit
}

twin_response_of <- function(fit, decisions) {
  by_sign <- length(fit$levels) == 2L || !isFALSE(fit$published_boundary)
  if (fit$task == "classification" && by_sign) {
    vote(decisions, fit$levels)
  } else {
    response_of(fit, decisions)
  }
}
