#' @keywords internal
#' @useDynLib sturdysvm, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang %||%
#' @importFrom stats coef fitted nobs predict residuals
"_PACKAGE"

# Every kind of fit carries this number. Raise it, with a migration, when a stored field changes.
fit_format <- 1L

check_format <- function(fit) {
  if (!isTRUE(fit$format <= fit_format)) {
    stop_sturdy("format", c(
      "This model was saved by a newer version of sturdysvm.",
      i = "Update the package to use it."
    ))
  }
  invisible(fit)
}
