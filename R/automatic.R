#' A kernel that is learnt from the data
#'
#' @export
kernel_learned <- function() new_kernel("learned")

is_learned <- function(kernel) kernel$name == "learned"

learned_loss <- function(task) {
  if (task == "regression") loss_hawkeye(epsilon = 0) else loss_roboss(a = 0.3)
}

# The fit with what native_train() found out while it learnt the kernel.
with_lesson <- function(fit, learned, design, threads) {
  fit$kernel$mixture <- learned$mixture
  fit["rank"] <- list(if (learned$rank > 0) as.integer(learned$rank))
  if (length(learned$trust) > 0L) fit$trust <- fit$trust * learned$trust
  if (length(learned$held_out) > 0L) {
    fit$held_out <- held_out_decisions(fit, learned$held_out, design, threads)
  }
  fit
}

# `values` has each machine's held-out values at its own rows. Any other row is new to it anyway.
held_out_decisions <- function(fit, values, design, threads) {
  rows <- seq_along(design$y)
  if (length(values) == 1L) {
    return(list(rows = rows, decision = as.matrix(values[[1L]])))
  }
  decision <- decide(fit, design$x, threads)
  pairs <- class_pairs(fit$levels)
  members <- split(rows, design$y)
  for (m in seq_along(values)) {
    decision[sort(c(members[[pairs[1L, m]]], members[[pairs[2L, m]]])), m] <- values[[m]]
  }
  list(rows = rows, decision = decision)
}
