#' The rows that a fit set aside
#'
#' A robust loss lowers the weight of a row that is far from the fit, and [bias_term()] that of a
#' row that is far from the other rows. `outliers()` lists the rows that were left with little of
#' their weight. Look at them: they may be errors, or a real pattern that the model has missed.
#'
#' A convex loss, such as [loss_hinge()], lowers no weights. With more than two classes, a row's
#' weight is the lowest that it has against any other class.
#'
#' @param object A fit from [sturdy_svm()].
#' @param threshold A number from 0 to 1. Rows that kept a smaller share of their weight are listed.
#'   `NULL` lists the isolated rows, and those that lost half their weight and are plainly missed:
#'   misclassified, or off by more than 4 robust standard deviations of the residuals and 1.5 of
#'   the response.
#' @param ... Must be empty.
#' @return A data frame with a row for each outlier, the least trusted first, and the columns
#'   \describe{
#'     \item{`row`}{Its position in the data, counting rows that were left out.}
#'     \item{`weight`}{The share of its weight that it kept.}
#'     \item{`reason`}{`"loss"`, or `"isolated"` for a row that `downweight` flagged.}
#'     \item{`observed`, `fitted`}{Its response and the fitted one.}
#'     \item{`residual`}{In regression, `observed - fitted`.}
#'     \item{`bias_score`}{With `downweight`, its score from [bias_scores()].}
#'   }
#'   Its row names are those of the data, if the data had any.
#' @seealso [plot.sturdy_svm()], which marks these rows.
#' @examples
#' dirty <- cars
#' dirty$dist[c(5, 20)] <- 900
#' outliers(sturdy_svm(dist ~ speed, dirty))
#' @export
outliers <- function(object, ...) UseMethod("outliers")

#' @rdname outliers
#' @export
outliers.sturdy_svm <- function(object, threshold = NULL, ...) {
  object <- check_format(object)
  check_dots_empty(..., known = names(formals()))
  found <- which(is_outlier(object, check_number(threshold, 0, 1, null = TRUE)))
  residuals <- training_residuals(object)
  weights <- kept_weights(object)
  found <- found[order(weights[found], -abs(residuals[found]))]
  isolated <- object$bias$flagged %||% logical(length(weights))
  columns <- list(
    row = object$rows, weight = weights, reason = c("loss", "isolated")[isolated + 1L],
    observed = object$y, fitted = object$fitted,
    residual = if (object$task == "regression") residuals, bias_score = object$bias$scores
  )
  outlier_frame(columns, found, object$row_names)
}

# The rows `found` of the `columns` that are not NULL.
outlier_frame <- function(columns, found, row_names) {
  columns <- lapply(Filter(Negate(is.null), columns), function(column) unname(column[found]))
  names <- row_names[found]
  data.frame(columns, row.names = if (length(names) > 0L) make.unique(names))
}

# The share of its weight that each row kept, after the loss and `downweight`.
kept_weights <- function(fit) fit$trust * (fit$bias$weights %||% 1)

is_outlier <- function(fit, threshold = NULL) {
  if (!is.null(threshold)) {
    return(kept_weights(fit) < threshold)
  }
  # A smooth loss lowers the weights of ordinary rows too. A classifier's reach is 0.
  missed <- abs(training_residuals(fit)) > fit$reach
  (missed & fit$trust < 0.5) | (fit$bias$flagged %||% FALSE)
}
