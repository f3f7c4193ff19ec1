#' Convex losses
#'
#' These losses have one best fit, but every row pulls on it, however wrong the row is. See
#' [losses] for the notation and a comparison, and [loss_bounded()] for how to cap any of them.
#'
#' | Loss | Task | Definition |
#' | --- | --- | --- |
#' | `loss_hinge()` | classification | `max(z, 0)^power` |
#' | `loss_epsilon()` | regression | `max(abs(r) - epsilon, 0)^power` |
#' | `loss_squared()` | both | `v^2` |
#' | `loss_huber()` | regression | `r^2 / 2` up to `theta`, then `theta abs(r) - theta^2 / 2` |
#' | `loss_pinball()` | both | `max(v - epsilon, -tau v - epsilon, 0)` |
#' | `loss_quantile()` | regression | `prob max(r, 0) + (1 - prob) max(-r, 0)` |
#' | `loss_als()` | both | `p v^2` for `v >= 0`, `(1 - p) v^2` below |
#' | `loss_aen()` | both | `p u^2 / 2 + (1 - p) u`, with `u = max(v, -tau v)` |
#'
#' In regression, `loss_quantile()` estimates the `prob` quantile and `loss_als()` the `1 - p`
#' expectile.
#'
#' @param power 1 or 2.
#' @param epsilon A number, at least 0: the half-width of the zone in which errors cost nothing.
#' @param theta A positive number: the residual at which the loss turns from quadratic to linear.
#' @param tau A number, at least 0: the weight of negative `v` relative to positive `v`.
#'   Regression needs it above 0.
#' @param prob A number strictly between 0 and 1: the quantile to estimate.
#' @param p A number from 0 to 1. In `loss_als()`, the weight of positive `v`, which must be above 0
#'   and, in regression, below 1. In `loss_aen()`, the share of the quadratic part.
#' @return A loss, of class `sturdy_loss`. Parameters that are `NULL` are chosen when it is fitted.
#' @family losses
#' @examples
#' loss_epsilon(epsilon = 0.2)
#' plot(loss_aen(p = 0.5, tau = 0.3))
#' @name convex_losses
NULL

#' @rdname convex_losses
#' @export
loss_hinge <- function(power = 1) {
  new_loss("hinge", list(power = check_power(power)), "classification", "max(z, 0)^power")
}

#' @rdname convex_losses
#' @export
loss_epsilon <- function(epsilon = NULL, power = 1) {
  new_loss(
    "insensitive", list(epsilon = check_nonnegative(epsilon), power = check_power(power)),
    "regression", "max(|r| - epsilon, 0)^power",
    label = "loss_epsilon"
  )
}

#' @rdname convex_losses
#' @export
loss_squared <- function() {
  new_loss("squared", list(), both_tasks, "v^2")
}

#' @rdname convex_losses
#' @export
loss_huber <- function(theta = NULL) {
  new_loss(
    "huber", list(theta = check_positive(theta, null = TRUE)), "regression",
    "r^2 / 2 for |r| <= theta, else theta |r| - theta^2 / 2"
  )
}

#' @rdname convex_losses
#' @export
loss_pinball <- function(tau = NULL, epsilon = 0) {
  new_loss(
    "pinball", list(tau = check_nonnegative(tau), epsilon = check_nonnegative(epsilon)),
    asymmetric_tasks(tau), "max(v - epsilon, -tau v - epsilon, 0)"
  )
}

#' @rdname convex_losses
#' @export
loss_quantile <- function(prob = NULL) {
  new_loss(
    "quantile", list(prob = check_number(prob, 0, 1, open = c("min", "max"), null = TRUE)),
    "regression", "prob max(r, 0) + (1 - prob) max(-r, 0)"
  )
}

#' @rdname convex_losses
#' @export
loss_als <- function(p = NULL) {
  p <- check_number(p, 0, 1, open = "min", null = TRUE)
  new_loss("als", list(p = p), asymmetric_tasks(1 - p), "p v^2 for v >= 0, else (1 - p) v^2")
}

#' @rdname convex_losses
#' @export
loss_aen <- function(p = NULL, tau = NULL) {
  new_loss(
    "aen", list(p = check_number(p, 0, 1, null = TRUE), tau = check_nonnegative(tau)),
    asymmetric_tasks(tau), "p u^2 / 2 + (1 - p) u, with u = max(v, -tau v)"
  )
}

# With no weight on negative v, any prediction below y is free and a regression is undetermined.
asymmetric_tasks <- function(weight_below) {
  if (isTRUE(weight_below == 0)) "classification" else both_tasks
}

check_power <- function(power) {
  check_number(power, 1, 2, whole = TRUE)
}

check_nonnegative <- function(value, arg = deparse(substitute(value))) {
  check_number(value, min = 0, null = TRUE, arg = arg)
}
