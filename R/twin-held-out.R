# A fit of format 1 kept none.
#' @export
held_out_values.twin_svm <- function(fit) { # nolint: object_name_linter.
  held <- observed_rows(fit, seq_along(fit$y))
  decisions <- fit$held_out$decision
  if (is.null(decisions)) {
    return(c(held, list(fitted = unname(fit$fitted), in_sample = TRUE)))
  }
  held$fitted <- twin_response_of(fit, decisions)
  held$probabilities <- if (!is.null(fit$calibration)) probabilities_of(fit, decisions)
  held$x <- fit$training$x
  held
}

#' @rdname outliers
#' @export
outliers.twin_svm <- function(object, ..., all = FALSE) { # nolint: object_name_linter.
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  rank_outliers(object, all)
}
