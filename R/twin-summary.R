#' Summarise a sparse twin SVM
#'
#' Says how well the model predicts rows that it has not seen, beside a constant, and gives the
#' coefficients that are not zero. The scores are those of [summary.sturdy_svm()]. They rest on the
#' cross-validation that chose `lambda`, which flatters them a little, or else on an estimate of
#' what a fit without each row would predict for it.
#'
#' @param object A fit from [twin_svm()].
#' @param ... Must be empty.
#' @return A list of class `summary.twin_svm`, with the elements `fit`, `scores`, `coefficients`,
#'   `left_out` and `set_aside` (the numbers of rows with missing values, and of outliers), and
#'   `residuals` (quantiles) or `confusion` for the training rows.
#' @examples
#' summary(twin_svm(mpg ~ ., mtcars, select = "bic"))
#' @export
summary.twin_svm <- function(object, ...) {
  object <- check_format(object)
  check_dots_empty(...)
  coefficients <- as.matrix(stats::coef(object))
  shown <- c(TRUE, rowSums(coefficients != 0)[-1L] > 0)
  if (ncol(coefficients) == 1L) colnames(coefficients) <- "estimate"
  parts <- list(
    fit = object,
    scores = held_out_scores(object),
    left_out = length(object$na_action),
    set_aside = sum(is_outlier(object)),
    coefficients = coefficients[shown, , drop = FALSE]
  )
  structure(c(parts, training_errors(object)), class = "summary.twin_svm")
}

#' @export
print.twin_svm <- function(x, ...) {
  x <- check_format(x)
  print_heading("Sparse twin SVM", x$task, x$levels)
  print_twin_model(x)
  invisible(x)
}

print_twin_model <- function(x) {
  parameters <- signif(c(c1 = x$c1, c2 = x$c2, ridge = x$ridge, epsilon = x$epsilon), 3L)
  rule <- c(
    cv = "by cross-validation", `1se` = "by the one-standard-error rule", bic = "by BIC",
    features = "for the number of features", given = "as given"
  )
  selected <- selected_features(x)
  linear <- is_linear(x$kernel)
  print_fields(
    Loss = format(x$loss),
    Kernel = if (!linear) format(x$kernel),
    Parameters = toString(paste(names(parameters), "=", parameters)),
    Lambda = paste0(format(x$lambda, digits = 3L), ", ", rule[[x$select]]),
    `At the edge` = describe_edge(x),
    Intercept = if (x$intercept != "free") x$intercept,
    `Scale of y` = if (x$task == "regression") format(x$y_scale, digits = 3L),
    Data = describe_data(length(x$y), length(x$blueprint$features)),
    Selected = if (linear && length(selected) > 0L) {
      sprintf("%d (%s)", length(selected), toString(selected, width = 55L))
    } else {
      paste(length(selected), "of", count_of(length(basis_names(x)), basis_noun(x)))
    },
    Status = if (!x$converged) "did not converge"
  )
}

describe_edge <- function(fit) {
  if (fit$select %in% c("given", "features") || nrow(fit$path) < 2L) {
    NULL
  } else if (fit$chosen == nrow(fit$path) && fit$lambda > 0) {
    "lambda is the smallest that was tried; a smaller one may do better"
  } else if (fit$chosen == 1L && fit$path$features[1L] > 0L) {
    "lambda is the largest that was tried; a larger one may do better"
  }
}

basis_noun <- function(fit) if (is_linear(fit$kernel)) "feature" else "landmark"

#' @export
print.summary.twin_svm <- function(x, ...) {
  fit <- x$fit
  print_heading("Sparse twin SVM", fit$task, fit$levels)
  print_held_out_scores(x$scores)
  cat("\nModel:\n")
  print_twin_model(fit)
  print_fields(
    `Left out` = describe_left_out(x$left_out),
    Outliers = paste0(count_of(x$set_aside, "row"), if (x$set_aside > 0L) ": see outliers()"),
    `Wild cells` = if (length(fit$wild_cells) > 0L) {
      paste(sum(fit$wild_cells), "in", toString(names(fit$wild_cells), width = 55L))
    },
    Solver = sprintf(
      "%s for %s of lambda, violation %.2g", count_of(sum(fit$path$iterations), "step"),
      count_of(nrow(fit$path), "value"), fit$path$violation[fit$chosen]
    )
  )
  cat("\nCoefficients:\n")
  print(x$coefficients, digits = 4L, max = 200L)
  print_training_errors(x)
  invisible(x)
}
