# Refusing a model that has been edited or damaged. What predict() reads is checked as the bindings
# convert it (see src/bridge_checks.h), which costs a prediction nothing.

# The bindings call this too.
stop_damaged <- function(part) {
  stop_sturdy("format", c(
    "This model is damaged: something is wrong with its {part}.",
    i = "Load another copy of it, or fit it again."
  ))
}

# The rows that a fit kept are trained on again without passing through a design's checks.
check_kept_training <- function(fit) {
  x <- fit$training$x
  if (is.null(x)) {
    return(invisible())
  }
  intact <- is_finite_matrix(x) && is_response(fit$y, nrow(x)) &&
    are_weights(fit$weights, nrow(x)) && length(fit$blueprint$indicator) == ncol(x)
  if (!intact) stop_damaged("training rows")
  if (!isTRUE(fit$training$spec$control$tolerance > 0)) stop_damaged("settings")
}

is_finite_matrix <- function(x) {
  sound <- if (isS4(x)) {
    methods::is(x, "dgCMatrix") &&
      !inherits(try(methods::validObject(x), silent = TRUE), "try-error")
  } else {
    is.matrix(x) && is.double(x)
  }
  sound && length(native_nonfinite_columns(x)) == 0L
}

is_response <- function(y, rows) {
  length(y) == rows && if (is.factor(y)) {
    all(as.integer(y) %in% seq_len(nlevels(y)))
  } else {
    is.numeric(y) && all(is.finite(y))
  }
}

are_weights <- function(weights, rows) {
  is.null(weights) ||
    (is.numeric(weights) && length(weights) == rows && all(is.finite(weights) & weights > 0))
}
