#' Tolerances and limits of the solvers
#'
#' @param tolerance A positive number: how far from optimal the fit may stop, in the units of the
#'   decision values on the scaled data. For [loss_hinge()] and [loss_epsilon()] it is e1071's
#'   `tolerance`.
#' @param max_iterations A positive number, or `NULL` for the solver's own limit: 20 million steps
#'   plus 2,000 per row for `"smo"`, and 2,000 steps for `"newton"`, a linear kernel or a `rank`.
#' @param max_rounds A whole number: the most rounds of reweighting for a robust loss.
#' @param cache_mb A positive number: the megabytes that a fit may spend to go faster, on kernel
#'   values of wide data and on the Newton solver's preconditioner.
#' @return A list of class `sturdy_control`, for the `control` argument of [sturdy_svm()].
#' @examples
#' sturdy_svm(dist ~ speed, cars, control = svm_control(tolerance = 1e-6))
#' @export
svm_control <- function(tolerance = 0.001, max_iterations = NULL, max_rounds = 500,
                        cache_mb = 200) {
  structure(
    list(
      tolerance = check_positive(tolerance),
      max_iterations = check_number(max_iterations, min = 1, null = TRUE),
      max_rounds = check_count(max_rounds),
      cache_mb = check_positive(cache_mb)
    ),
    class = "sturdy_control"
  )
}
