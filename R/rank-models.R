#' Compare models over several data sets
#'
#' Ranks the models on each data set and tests whether their mean ranks differ, by the Friedman
#' test and Iman and Davenport's less conservative F form of it. The Nemenyi test then says which
#' pairs differ: those whose mean ranks are further apart than the critical difference.
#'
#' With \eqn{k} models, \eqn{N} data sets and mean ranks \eqn{R_j}, the statistics are
#' \deqn{\chi^2 = \frac{12 N}{k (k + 1)} \sum_j \left(R_j - \frac{k + 1}{2}\right)^2, \quad
#'   F = \frac{(N - 1) \chi^2}{N (k - 1) - \chi^2}.}{chi2 = 12 N / (k (k + 1)) *
#'   sum((R - (k + 1) / 2)^2), F = (N - 1) chi2 / (N (k - 1) - chi2).}
#' Tied scores share the mean of their ranks. As is usual in comparisons of classifiers, the
#' statistics are not corrected for ties, so with ties [friedman.test()] gives a larger one. Both
#' p-values are approximations that want about ten data sets or more.
#'
#' @param scores A numeric matrix or data frame with a row for each data set and a column for each
#'   model. One column of text in a data frame is taken as the data sets' names. Rows with `NA` are
#'   left out with a message.
#' @param higher_is_better `TRUE` for scores such as accuracy, `FALSE` for errors.
#' @param alpha A number between 0 and 1: the level of the Nemenyi test.
#' @return A list of class `sturdy_ranking`, with methods to print and [plot][plot.sturdy_ranking]
#'   it. [tidy()] gives a row for each model, and [glance()] the tests in one row. Its elements are:
#'   \describe{
#'     \item{`ranks`, `mean_ranks`}{Each score's rank, 1 being the best, and each model's mean.}
#'     \item{`friedman`, `iman_davenport`}{Each a list of `statistic`, `df` and `p_value`.}
#'     \item{`critical_difference`, `alpha`}{The Nemenyi test's threshold, and its level.}
#'     \item{`nemenyi`}{A matrix with its p-value for each pair of models.}
#'   }
#' @examples
#' errors <- cbind(
#'   canal = c(1.0, 2.1, 0.8, 3.0, 1.4, 2.2, 0.5, 1.9),
#'   hawkeye = c(1.1, 2.0, 0.9, 2.9, 1.5, 2.4, 0.6, 1.8),
#'   huber = c(1.3, 2.4, 0.8, 3.5, 1.7, 2.3, 0.7, 2.2),
#'   squared = c(2.0, 3.1, 1.6, 3.4, 2.8, 3.0, 1.2, 2.9)
#' )
#' ranking <- rank_models(errors, higher_is_better = FALSE)
#' ranking
#' plot(ranking)
#' @export
rank_models <- function(scores, higher_is_better, alpha = 0.05) {
  if (missing(higher_is_better)) {
    stop_sturdy("argument", c(
      "{.arg higher_is_better} is missing.",
      i = "Set it to {.code TRUE} for scores such as accuracy, or {.code FALSE} for errors."
    ))
  }
  sign <- if (check_flag(higher_is_better)) -1 else 1
  alpha <- check_number(alpha, 0, 1, open = c("min", "max"))
  # Scores that differ only by rounding, as means of the same numbers can, are ties.
  ranks <- t(apply(signif(sign * score_matrix(scores), 12L), 1L, rank))
  sets <- nrow(ranks)
  models <- ncol(ranks)
  means <- colMeans(ranks)
  chi2 <- 12 * sets / (models * (models + 1)) * sum((means - (models + 1) / 2)^2)
  f <- (sets - 1) * chi2 / max(sets * (models - 1) - chi2, 0)
  df <- (models - 1) * c(1, sets - 1)
  unit <- sqrt(models * (models + 1) / (12 * sets))
  nemenyi <- abs(outer(means, means, `-`))
  nemenyi[] <- stats::ptukey(nemenyi / unit, models, Inf, lower.tail = FALSE)
  structure(
    list(
      ranks = ranks, mean_ranks = means,
      friedman = list(
        statistic = chi2, df = df[1L], p_value = stats::pchisq(chi2, df[1L], lower.tail = FALSE)
      ),
      iman_davenport = list(
        statistic = f, df = df, p_value = stats::pf(f, df[1L], df[2L], lower.tail = FALSE)
      ),
      critical_difference = unit * stats::qtukey(1 - alpha, models, Inf), alpha = alpha,
      nemenyi = nemenyi
    ),
    class = "sturdy_ranking"
  )
}

# The complete rows of `scores`, with a name for each column.
score_matrix <- function(scores) {
  table <- as_table(scores, "scores")
  columns <- table_columns(table)
  check_unique_names(names(columns))
  labels <- table_row_names(table)
  text <- which(vapply(columns, function(column) is.character(column) || is.factor(column), NA))
  for (j in text) check_not_numbers(unique(as.character(columns[[j]])), names(columns)[j], FALSE)
  if (length(text) == 1L) {
    labels <- as.character(columns[[text]])
    columns[[text]] <- NULL
  }
  for (name in names(columns)) {
    if (!is.numeric(columns[[name]])) stop_argument(name, "numeric scores", columns[[name]])
  }
  values <- matrix(as.double(unlist(columns)), nrow(table), dimnames = list(labels, names(columns)))
  complete <- stats::complete.cases(values)
  if (ncol(values) < 2L || sum(complete) < 2L) {
    stop_sturdy("argument", c(
      "{.arg scores} has {ncol(values)} model{?s} and {sum(complete)} complete data set{?s}.",
      i = "Give at least two of each: a column per model and a row per data set."
    ))
  }
  if (!all(complete)) {
    inform_sturdy("missing_values", "Left out {sum(!complete)} data set{?s} with missing scores.")
  }
  values[complete, , drop = FALSE]
}

#' @export
print.sturdy_ranking <- function(x, ...) {
  cat("Ranks of", count_of(ncol(x$ranks), "model"), "on", count_of(nrow(x$ranks), "data set"))
  cat("\n")
  describe <- function(test, symbol) {
    sprintf(
      "%s(%s) = %.4g, p = %.3g", symbol, toString(test$df), test$statistic, test$p_value
    )
  }
  print_fields(
    Friedman = describe(x$friedman, "chi-squared"),
    `F form` = paste(describe(x$iman_davenport, "F"), "(Iman-Davenport)"),
    Nemenyi = sprintf("critical difference %.4g at level %g", x$critical_difference, x$alpha)
  )
  cat("\n")
  print(as.data.frame(tidy(x)), digits = 3L, row.names = FALSE)
  invisible(x)
}

#' @export
tidy.sturdy_ranking <- function(x, ...) {
  check_dots_empty(...)
  means <- sort(x$mean_ranks)
  as_tidy_frame(
    model = names(means), mean_rank = means, p_value = x$nemenyi[names(means), names(means)[1L]],
    worse_than_best = means - means[1L] > x$critical_difference
  )
}

#' @export
glance.sturdy_ranking <- function(x, ...) {
  check_dots_empty(...)
  as_tidy_frame(
    models = ncol(x$ranks), data_sets = nrow(x$ranks),
    friedman = x$friedman$statistic, friedman_p_value = x$friedman$p_value,
    iman_davenport = x$iman_davenport$statistic, iman_davenport_p_value = x$iman_davenport$p_value,
    critical_difference = x$critical_difference, alpha = x$alpha
  )
}
