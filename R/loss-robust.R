#' Bounded and truncated forms of the convex losses
#'
#' Each is one of the [convex_losses] under a cap (see [loss_bounded()]), by the name that the
#' literature gives it. `loss_baen(p = 1)` is the default for classification.
#'
#' | Loss | Task | Definition |
#' | --- | --- | --- |
#' | `loss_baen()` | both | `loss_bounded(loss_aen(p, tau), eta, lambda)` |
#' | `loss_bq()` | both | `loss_bounded(loss_pinball(tau), eta, lambda)` |
#' | `loss_bals()` | both | `loss_bounded(loss_als(p), eta, lambda)` |
#' | `loss_bls()` | both | `loss_bounded(loss_squared(), eta, lambda)` |
#' | `loss_tipl()` | both | `loss_truncated(loss_pinball(tau, epsilon), delta - epsilon)` |
#' | `loss_canal()` | regression | `loss_tipl(tau = 1, epsilon, delta)` |
#' | `loss_ramp()` | classification | `loss_truncated(loss_hinge(), cap)` |
#'
#' @inheritParams convex_losses
#' @inheritParams loss_bounded
#' @param p A number from 0 to 1, as in [loss_aen()] or [loss_als()].
#' @param delta A number above `epsilon`: the `v` beyond which the loss is flat.
#' @inherit convex_losses return
#' @family losses
#' @examples
#' loss_baen(eta = 2)
#' plot(loss_tipl(tau = 0.5, epsilon = 0.2, delta = 1))
#' @export
loss_baen <- function(p = NULL, tau = NULL, eta = NULL, lambda = NULL) {
  rename_loss(loss_bounded(loss_aen(p, tau), eta, lambda), "loss_baen")
}

#' @rdname loss_baen
#' @export
loss_bq <- function(tau = NULL, eta = NULL, lambda = 1) {
  rename_loss(loss_bounded(loss_pinball(tau), eta, lambda), "loss_bq")
}

#' @rdname loss_baen
#' @export
loss_bals <- function(p = NULL, eta = NULL, lambda = 1) {
  rename_loss(loss_bounded(loss_als(p), eta, lambda), "loss_bals")
}

#' @rdname loss_baen
#' @export
loss_bls <- function(eta = NULL, lambda = 1) {
  rename_loss(loss_bounded(loss_squared(), eta, lambda), "loss_bls")
}

#' @rdname loss_baen
#' @export
loss_tipl <- function(tau = NULL, epsilon = NULL, delta = NULL) {
  parameters <- list(
    tau = check_nonnegative(tau), epsilon = check_nonnegative(epsilon),
    delta = check_beyond(delta, epsilon)
  )
  new_loss(
    "tipl", parameters, asymmetric_tasks(tau),
    "min(max(v - epsilon, -tau v - epsilon, 0), delta - epsilon)"
  )
}

#' @rdname loss_baen
#' @export
loss_canal <- function(epsilon = NULL, delta = NULL) {
  loss <- rename_loss(loss_tipl(1, epsilon, delta), "loss_canal", "regression")
  loss$formula <- "min(max(|r| - epsilon, 0), delta - epsilon)"
  loss
}

#' @rdname loss_baen
#' @export
loss_ramp <- function(cap = NULL) {
  rename_loss(loss_truncated(loss_hinge(), cap), "loss_ramp")
}

#' HawkEye and other losses that start out quadratic
#'
#' These losses are smooth around a perfect fit, and give way on large errors. `loss_hawkeye()` is
#' the default for regression. See [losses] for the notation.
#'
#' With `g(e) = lambda (1 - (1 + a e) exp(-a e))` and `e = max(abs(r) - epsilon, 0)`:
#'
#' | Loss | Task | Definition |
#' | --- | --- | --- |
#' | `loss_hawkeye()` | regression | `g(e)` |
#' | `loss_roboss()` | classification | `g(max(z, 0))` |
#' | `loss_aroboss()` | classification | `g(z)` for `z > 0`, `tau g(z^2)` below |
#' | `loss_qni()` | regression | `e^2` up to `abs(r) = t`, then linear with slope `theta` |
#'
#' @inheritParams convex_losses
#' @param a A positive number. The loss is steepest at `e = 1 / a`, so larger is more robust.
#' @param lambda A positive number: the height at which the loss levels off.
#' @param tau A number, at least 0: the relative height for rows beyond the margin.
#' @param t A number above `epsilon`: the residual at which the quadratic part ends.
#' @param theta A number from 0 to `2 * (t - epsilon)`: the slope beyond `t`.
#' @inherit convex_losses return
#' @family losses
#' @examples
#' loss_hawkeye(epsilon = 0.05)
#' plot(loss_aroboss(a = 1, lambda = 1, tau = 0.5))
#' @export
loss_hawkeye <- function(a = NULL, epsilon = NULL, lambda = NULL) {
  parameters <- list(
    a = check_positive(a, null = TRUE), epsilon = check_nonnegative(epsilon),
    lambda = check_positive(lambda, null = TRUE)
  )
  new_loss("hawkeye", parameters, "regression", exponential_formula("max(|r| - epsilon, 0)"))
}

#' @rdname loss_hawkeye
#' @export
loss_roboss <- function(a = NULL, lambda = NULL) {
  parameters <- list(
    a = check_positive(a, null = TRUE), lambda = check_positive(lambda, null = TRUE)
  )
  new_loss("roboss", parameters, "classification", exponential_formula("max(z, 0)"))
}

#' @rdname loss_hawkeye
#' @export
loss_aroboss <- function(a = NULL, lambda = NULL, tau = NULL) {
  parameters <- list(
    a = check_positive(a, null = TRUE), lambda = check_positive(lambda, null = TRUE),
    tau = check_nonnegative(tau)
  )
  new_loss(
    "aroboss", parameters, "classification",
    exponential_formula("z for z > 0; else tau times that, with e = z^2")
  )
}

#' @rdname loss_hawkeye
#' @export
loss_qni <- function(epsilon = NULL, t = NULL, theta = NULL) {
  parameters <- list(
    epsilon = check_nonnegative(epsilon), t = check_beyond(t, epsilon),
    theta = check_nonnegative(theta)
  )
  if (isTRUE(theta > 2 * (t - epsilon %||% 0) * (1 + 1e-12))) {
    stop_argument("theta", "at most 2 * (t - epsilon)", theta)
  }
  new_loss(
    "qni", parameters, "regression",
    "max(|r| - epsilon, 0)^2 for |r| <= t, else (t - epsilon)^2 + theta (|r| - t)"
  )
}

exponential_formula <- function(e) paste("lambda (1 - (1 + a e) exp(-a e)), with e =", e)

check_beyond <- function(value, epsilon, arg = deparse(substitute(value))) {
  checked <- check_positive(value, null = TRUE, arg = arg)
  if (isTRUE(checked <= epsilon)) stop_argument(arg, paste("above epsilon =", epsilon), value)
  checked
}
