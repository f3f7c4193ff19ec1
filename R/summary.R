#' Summarise a support vector machine
#'
#' @param object A fit from [sturdy_svm()].
#' @param ... Must be empty.
#' @return A list of class `summary.sturdy_svm` that prints the model, the rows used, left out and
#'   set aside, the solver's status, and the training errors. It has the elements `fit`,
#'   `left_out`, `set_aside`, `iterations`, `gap`, and `residuals` (quantiles) or `confusion`.
#' @examples
#' summary(sturdy_svm(Species ~ ., iris))
#' @export
summary.sturdy_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  parts <- list(
    fit = object,
    left_out = length(object$na_action),
    set_aside = sum(is_outlier(object)),
    iterations = sum(vapply(object$machines, `[[`, 0, "iterations")),
    gap = largest_gap(object)
  )
  structure(c(parts, training_errors(object)), class = "summary.sturdy_svm")
}

#' @export
print.sturdy_svm <- function(x, ...) {
  x <- check_format(x)
  print_heading("Support vector machine", x$task, x$levels)
  print_fields(
    Loss = format(x$loss),
    Kernel = format(x$kernel),
    Rank = if (!is.null(x$rank)) format(x$rank),
    Cost = format(x$cost, digits = 3L),
    Downweight = if (!is.null(x$downweight)) {
      paste(format(x$downweight), "flags", count_of(sum(x$bias$flagged), "row"))
    },
    Predicts = if (!is.null(x$calibration)) "calibrated probabilities",
    Intercept = if (x$intercept != "free") x$intercept,
    `Scale of y` = if (x$task == "regression") format(x$y_scale, digits = 3L),
    Data = describe_data(length(x$y), length(x$blueprint$features)),
    Support = count_of(length(x$support), "vector"),
    Status = if (!x$converged) "did not converge"
  )
  invisible(x)
}

#' @export
print.summary.sturdy_svm <- function(x, ...) {
  print(x$fit)
  print_fields(
    `Left out` = describe_left_out(x$left_out),
    `Set aside` = paste(count_of(x$set_aside, "row"), "that the fit distrusts: see outliers()"),
    Solver = sprintf("%s, optimality gap %.2g", count_of(x$iterations, "step"), x$gap)
  )
  print_training_errors(x)
  invisible(x)
}

training_errors <- function(fit) {
  regression <- fit$task == "regression"
  list(
    residuals = if (regression) stats::quantile(training_residuals(fit)),
    confusion = if (!regression) table(observed = fit$y, fitted = fit$fitted)
  )
}

# `x` is a summary with `residuals` or `confusion`.
print_training_errors <- function(x) {
  if (is.null(x$confusion)) {
    cat("\nResiduals:\n")
    print(format(x$residuals, digits = 3L, scientific = 6L), quote = FALSE)
  } else {
    cat(sprintf("\nTraining accuracy: %.1f%%\n", 100 * sum(diag(x$confusion)) / sum(x$confusion)))
    print(x$confusion)
  }
}
