#' Summarise a support vector machine
#'
#' Says how well the model predicts rows that it has not seen, beside a constant, and which
#' variables it depends on. For a linear kernel it gives the slopes as [lm()] codes them, with a
#' factor's levels measured against its first.
#'
#' In regression the scores leave out the rows that [outliers()] doubts, and the RMSE is also given
#' with them. With more than two classes, the AUC is the mean over the pairs of classes.
#'
#' @inheritSection predict.sturdy_svm Held-out predictions
#' @param object A fit from [sturdy_svm()].
#' @param ... Must be empty.
#' @return A list of class `summary.sturdy_svm`, with the elements
#'   \describe{
#'     \item{`scores`}{A matrix of held-out measures, with the columns `model` and `constant`.}
#'     \item{`importance`}{The result of [var_imp()], for a model of 2 to 200 variables.}
#'     \item{`coefficients`}{For a linear kernel, a matrix with a column for each pair of classes,
#'       or one in regression.}
#'     \item{`residuals` or `confusion`}{The quantiles of the held-out residuals, or the table of
#'       the observed against the held-out classes.}
#'     \item{`left_out`, `set_aside`}{The numbers of rows with missing values, and of outliers.}
#'     \item{`fit`, `iterations`, `gap`}{The fit, and its solver's steps and optimality gap.}
#'   }
#' @examples
#' summary(sturdy_svm(Species ~ ., iris))
#' summary(sturdy_svm(breaks ~ ., warpbreaks, kernel = kernel_linear()))
#' @export
summary.sturdy_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  held <- held_out_values(object)
  parts <- list(
    fit = object,
    scores = held_out_scores(object, held),
    importance = summary_importance(object),
    coefficients = if (is_linear(object$kernel)) summary_slopes(object),
    left_out = length(object$na_action),
    set_aside = sum(is_outlier(object)),
    iterations = sum(vapply(object$machines, `[[`, 0, "iterations")),
    gap = largest_gap(object)
  )
  errors <- training_errors(c(held[c("y", "fitted")], task = object$task))
  structure(c(parts, errors), class = "summary.sturdy_svm")
}

# Beyond 200 variables this would take longer than all the rest.
summary_importance <- function(fit) {
  count <- length(used_inputs(fit$blueprint))
  if (!is.null(fit$blueprint$sample) && count >= 2L && count <= 200L) var_imp(fit)
}

summary_slopes <- function(fit) {
  slopes <- lm_slopes(as.matrix(stats::coef(fit)), fit$blueprint)
  if (ncol(slopes) == 1L) colnames(slopes) <- "estimate"
  slopes
}

#' @export
print.sturdy_svm <- function(x, ...) {
  x <- check_format(x)
  print_heading("Support vector machine", x$task, x$levels)
  if (length(x$held_out$rows) > 0L) print_fields(`Held out` = describe_scores(held_out_scores(x)))
  print_model(x)
  invisible(x)
}

print_model <- function(x) {
  print_fields(
    Loss = format(x$loss),
    Kernel = format(x$kernel),
    describe_learned(x),
    Rank = if (!is.null(x$rank)) format(x$rank),
    Cost = if (!is_nu_loss(x$loss) || x$task == "regression") format(x$cost, digits = 3L),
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
}

#' @export
print.summary.sturdy_svm <- function(x, ...) {
  print_heading("Support vector machine", x$fit$task, x$fit$levels)
  print_fields(
    `Left out` = describe_left_out(x$left_out),
    Outliers = paste0(count_of(x$set_aside, "row"), if (x$set_aside > 0L) ": see outliers()")
  )
  print_held_out_scores(x$scores)
  if (!is.null(x$importance)) {
    cat("\nLeading variables, by the mean change in ", attr(x$importance, "unit"), ":\n", sep = "")
    leading <- utils::head(x$importance, 6L)
    sizes <- format(three_digits(leading$importance), justify = "right")
    cat(sprintf("  %s %s\n", format(leading$variable), sizes), sep = "")
  }
  if (!is.null(x$coefficients)) {
    cat("\nCoefficients:\n")
    print(x$coefficients, digits = 4L, max = 200L)
  }
  if (is.null(x$confusion)) {
    print_training_errors(x)
  } else if (nrow(x$confusion) <= 12L) {
    cat("\nClasses:\n")
    print(x$confusion)
  }
  cat("\nModel:\n")
  print_model(x$fit)
  print_fields(
    Solver = sprintf("%s, optimality gap %.2g", count_of(x$iterations, "step"), x$gap)
  )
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
