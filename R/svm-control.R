#' Tolerances and limits of the solvers
#'
#' @param tolerance A positive number: how far from optimal the fit may stop, in the units of the
#'   decision values on the scaled data. For [loss_hinge()] and [loss_epsilon()] it is e1071's
#'   `tolerance`.
#' @param max_iterations A positive number, or `NULL` for the solver's own limit: 20 million steps
#'   plus 2,000 per row for `"smo"`, and 2,000 steps for `"newton"`, a linear kernel or a `rank`.
#' @param max_rounds A whole number: the most rounds of reweighting for a robust loss.
#' @param cache_mb A positive number: the megabytes that a fit may spend to go faster, on kernel
#'   values of wide data and on the Newton solver's preconditioner. `NULL` allows the kernel values
#'   a quarter of the machine's memory, or in a parallel worker one core's share of that, and the
#'   preconditioner 200. A fit takes only what it needs. A limit that it reaches can change the
#'   result within `tolerance`.
#' @return A list of class `sturdy_control`, for the `control` argument of [sturdy_svm()].
#' @examples
#' sturdy_svm(dist ~ speed, cars, control = svm_control(tolerance = 1e-6))
#' @export
svm_control <- function(tolerance = 0.001, max_iterations = NULL, max_rounds = 500,
                        cache_mb = NULL) {
  structure(
    list(
      tolerance = check_positive(tolerance),
      max_iterations = check_number(max_iterations, min = 1, null = TRUE),
      max_rounds = check_count(max_rounds),
      cache_mb = if (!is.null(cache_mb)) check_positive(cache_mb)
    ),
    class = "sturdy_control"
  )
}

# The megabytes for kernel values among the rows of `x`. They follow the memory that is installed,
# not what is free just now, so that a fit repeats exactly.
cache_megabytes <- function(control, x, container = cgroup_limit()) {
  least <- 200
  if (!is.null(control$cache_mb) || 4 * nrow(x)^2 < least * 1e6) {
    return(control$cache_mb %||% least)
  }
  installed <- if (ps::ps_is_supported()) ps::ps_system_memory()$total else 0
  allowed <- min(container, process_limit("address space"), process_limit("data size"))
  # The data and the fit's copies of it take about 28 bytes a cell.
  spare <- min(installed, allowed) - 28 * stored_cells(x)
  sharers <- if (is_worker()) parallelly::availableCores(methods = "system") else 1
  max(least, spare / 4e6 / sharers)
}
