# Every kind of fit carries this number. Raise it, with a migration, when a stored field changes.
fit_format <- 2L

# The fit in today's format. Every function that takes a fit from the user calls this first.
check_format <- function(fit) {
  format <- if (is.list(fit)) .subset2(fit, "format")
  if (!is.numeric(format) || !isTRUE(format >= 1L)) stop_damaged("format number")
  if (format > fit_format) {
    stop_sturdy("format", c(
      "This model was saved by a newer version of sturdysvm.",
      i = "Update the package to use it."
    ))
  }
  if (format == 1L) {
    fit <- from_format_1(fit)
    fit$format <- 2L
  }
  invisible(fit)
}

# A kind of fit whose fields have changed has a method beside its constructor.
from_format_1 <- function(fit) UseMethod("from_format_1")

#' @export
from_format_1.default <- function(fit) fit
