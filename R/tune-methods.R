#' Use the result of tuning
#'
#' `predict()`, `coef()`, `fitted()`, `residuals()`, `outliers()` and `augment()` are those of the
#' refitted best model. The other methods describe the search.
#'
#' @param object,x A result of [tune_svm()].
#' @param newdata The rows to predict, as in [predict.sturdy_svm()].
#' @param top A whole number: how many of the best candidates to list.
#' @param ... For the methods of the best model, their other arguments. Otherwise it must be empty.
#' @return `summary()` returns a list of class `summary.sturdy_tuning`, whose `leaders` is a data
#'   frame of the best candidates in order. `tidy()` returns a tibble with a row for each candidate,
#'   and `glance()` a tibble with one row, for the best. The rest return what they do for a
#'   [sturdy_svm()].
#' @examples
#' set.seed(1)
#' tuned <- tune_svm(Species ~ ., iris, grid = list(cost = c(1, 10), gamma = c(0.1, 1)))
#' summary(tuned)
#' predict(tuned, iris[c(1, 51, 101), ])
#' glance(tuned)
#' @export
summary.sturdy_tuning <- function(object, ..., top = 5) {
  object <- check_format(object)
  check_dots_empty(..., known = "top")
  ranking <- order(metric_sign(object$metric) * object$results[[object$metric]], na.last = NA)
  leaders <- object$results[utils::head(ranking, check_count(top)), ]
  structure(list(tuning = object, leaders = leaders), class = "summary.sturdy_tuning")
}

#' @export
print.summary.sturdy_tuning <- function(x, ...) {
  print(x$tuning)
  cat("\nBest candidates:\n")
  print(x$leaders[names(x$leaders) != "converged" | !all(x$leaders$converged)],
    digits = 3L, row.names = FALSE
  )
  cat("\n")
  print(summary(x$tuning$fit))
  invisible(x)
}

#' @export
print.sturdy_tuning <- function(x, ...) {
  x <- check_format(x)
  best <- x$results[x$chosen, ]
  edges <- parameters_at_edge(x)
  dropped <- sum(is.na(x$results[[x$metric]]))
  cat("Tuned support vector machine for ", x$fit$task, "\n", sep = "")
  print_fields(
    Search = toString(c(
      c(grid = "grid", bayes = "Bayesian")[[x$search]], count_of(nrow(x$results), "candidate"),
      if (dropped > 0L) paste(dropped, "dropped early"),
      count_of(length(x$folds), paste(x$fold_kind, "fold"))
    )),
    Best = toString(paste(names(x$best), "=", signif(x$best, 3L))),
    Score = paste0(
      x$metric, " ", signif(best[[x$metric]], 4L),
      if (!is.na(best$std_error)) paste0(", standard error ", signif(best$std_error, 2L)),
      if (x$metric == "capped_rmse") paste0(", cap ", signif(x$cap, 3L)),
      if (x$metric == "f1" && length(x$rare_class) > 0L) paste0(", for ", x$rare_class)
    ),
    Constant = if (!is.null(x$constant)) paste(signif(x$constant, 4L), "without any predictor"),
    Loss = format(x$fit$loss),
    Kernel = format(x$fit$kernel),
    Unconverged = if (!all(x$results$converged)) count_of(sum(!x$results$converged), "candidate"),
    `At the edge` = if (length(edges) > 0L) paste0(toString(edges), "; a wider grid may do better")
  )
  invisible(x)
}

# Those whose best value is the first or last of at least three, and beats all their other values.
parameters_at_edge <- function(tuning) {
  scores <- tuning$results[[tuning$metric]]
  Filter(function(name) {
    values <- tuning$results[[name]]
    best <- tuning$best[[name]]
    length(unique(values)) > 2L && best != 0 && best %in% range(values) &&
      !scores[tuning$chosen] %in% scores[values != best]
  }, names(tuning$best))
}

best_fit <- function(tuning) check_format(tuning)$fit

#' @rdname summary.sturdy_tuning
#' @export
predict.sturdy_tuning <- function(object, newdata, ...) {
  if (missing(newdata)) predict(best_fit(object), ...) else predict(best_fit(object), newdata, ...)
}

#' @rdname summary.sturdy_tuning
#' @export
coef.sturdy_tuning <- function(object, ...) coef(best_fit(object), ...)

#' @rdname summary.sturdy_tuning
#' @export
fitted.sturdy_tuning <- function(object, ...) fitted(best_fit(object), ...)

#' @rdname summary.sturdy_tuning
#' @export
residuals.sturdy_tuning <- function(object, ...) residuals(best_fit(object), ...)

#' @rdname summary.sturdy_tuning
#' @export
outliers.sturdy_tuning <- function(object, ...) { # nolint: object_name_linter.
  outliers(best_fit(object), ...)
}

#' @export
nobs.sturdy_tuning <- function(object, ...) nobs(best_fit(object))

#' @rdname summary.sturdy_tuning
#' @export
tidy.sturdy_tuning <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  as_tidy_frame(x$results, list(best = seq_len(nrow(x$results)) == x$chosen))
}

#' @rdname summary.sturdy_tuning
#' @export
glance.sturdy_tuning <- function(x, ...) {
  x <- check_format(x)
  check_dots_empty(...)
  as_tidy_frame(x$results[x$chosen, ], list(
    metric = x$metric, search = x$search, candidates = nrow(x$results), folds = length(x$folds),
    nobs = nobs(x)
  ))
}

#' @rdname summary.sturdy_tuning
#' @export
augment.sturdy_tuning <- function(x, ...) augment(best_fit(x), ...)
