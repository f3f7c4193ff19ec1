#' @keywords internal
#' @useDynLib sturdysvm, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang %||%
#' @importFrom stats coef fitted nobs predict residuals
"_PACKAGE"
