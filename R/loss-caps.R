#' Cap a convex loss
#'
#' A cap turns a convex loss `h` into a bounded one, so that a row that is far from the fit stops
#' pulling on it. The fit solves the convex problem repeatedly, with a weight on each row that falls
#' as the row's loss grows.
#'
#' | Cap | Definition | Weight on `h` |
#' | --- | --- | --- |
#' | `loss_bounded()` | `(1 - 1 / (1 + eta h)) / lambda` | `eta / (lambda (1 + eta h)^2)` |
#' | `loss_truncated()` | `min(h, cap)` | 1 below the cap, 0 above |
#' | `loss_rescaled()` | `(1 - exp(-eta h)) / (1 - exp(-eta))` | in proportion to `exp(-eta h)` |
#'
#' @param h One of the [convex_losses].
#' @param eta A positive number: how soon the loss levels off. Larger is more robust.
#' @param lambda A positive number: the loss levels off at `1 / lambda`.
#' @param cap A positive number: the largest loss.
#' @inherit convex_losses return
#' @family losses
#' @examples
#' loss_rescaled(loss_hinge(), eta = 0.5)
#' plot(loss_truncated(loss_epsilon(0.2, power = 2), cap = 1))
#' @export
loss_bounded <- function(h, eta = NULL, lambda = 1) {
  parameters <- list(
    eta = check_positive(eta, null = TRUE), lambda = check_positive(lambda, null = TRUE)
  )
  new_cap("bounded", h, parameters, "(1 - 1 / (1 + eta h)) / lambda")
}

#' @rdname loss_bounded
#' @export
loss_truncated <- function(h, cap = NULL) {
  new_cap("truncated", h, list(cap = check_positive(cap, null = TRUE)), "min(h, cap)")
}

#' @rdname loss_bounded
#' @export
loss_rescaled <- function(h, eta = NULL) {
  new_cap(
    "rescaled", h, list(eta = check_positive(eta, null = TRUE)),
    "(1 - exp(-eta h)) / (1 - exp(-eta))"
  )
}

new_cap <- function(name, h, parameters, formula) {
  check_loss(rlang::maybe_missing(h, NULL), null = FALSE, arg = "h")
  refuse_nu_loss(h, "under a cap")
  if (!loss_traits(h)$convex) {
    stop_sturdy("argument", c(
      "{.arg h} must be a convex loss, and {.fn {h$label}} is not.",
      i = "It is robust already, so use it without a cap."
    ))
  }
  new_loss(name, parameters, h$tasks, formula, inner = h)
}
