#' Find isolated rows with bias-term scores
#'
#' A row that lies far from the others has high leverage: a fit must bend to reach it, with no other
#' rows to check it against. `bias_scores()` scores each row by the bias term of the Gaussian
#' kernel, and the lowest scores belong to the most isolated rows. With
#' `downweight = bias_term()`, [sturdy_svm()] all but drops those rows, under any loss and kernel.
#'
#' With `d` columns, and `D[i, j]` the squared distance between scaled rows,
#'
#' ```
#' B = noise_sd^2 * exp(-D / (2 * sigma^2)) * (D / sigma^4 - d / sigma^2)
#' score = sqrt(rowMeans(B^2))
#' ```
#'
#' Memory grows in proportion to the rows: `D` is never stored. The scores see the predictors only,
#' so they cannot find a wrong response. That is the job of a bounded loss.
#'
#' @section Which rows are flagged:
#' By default a row is flagged when the part of its score that comes from other rows is below
#' `cutoff` times the median. Data without isolated rows has none flagged. Exact copies of a row do
#' not vouch for it, unless they make up over a tenth of the data.
#'
#' With `percentile = 10` the rule is that of the BT-SVR paper: the rows below the 10th percentile
#' are flagged, even in clean data.
#'
#' @param x A numeric matrix, a data frame or a sparse `Matrix`. Factors are coded and constant
#'   columns ignored, as in [sturdy_svm()].
#' @param sigma A positive number, the bandwidth. `NULL` is `sqrt(d)`.
#' @param noise_sd A positive number. It scales all the scores alike.
#' @param scale `TRUE` for robust scaling, `"sd"` for the mean and standard deviation, or `FALSE`.
#' @param weights Non-negative numbers, one per row. A weight of 2 is the same as repeating the row.
#' @param reference How many rows to compare each row with: a whole number, or `Inf` for all, which
#'   gives exact scores. `NULL` is all of up to 50,000 rows, and beyond that 4,000. The sample is
#'   spread evenly over the data and uses no random numbers.
#' @param threads A whole number. `NULL` takes what [parallelly::availableCores()] allows.
#' @return `bias_scores()` returns a number for each row of `x`, which is `NA` for a row with
#'   missing values or no weight. `bias_term()` returns a rule, of class `sturdy_downweight`.
#' @references "Bias Term for Outlier Detection and Robust Regression".
#' @examples
#' set.seed(1)
#' x <- simulate_leverage(100)
#' head(order(bias_scores(x)), 8)
#'
#' bias_term(percentile = 10)
#' @export
bias_scores <- function(x, sigma = NULL, noise_sd = 1, scale = TRUE, weights = NULL,
                        reference = NULL, threads = NULL) {
  rule <- bias_term(sigma, reference = reference)
  noise_sd <- check_positive(noise_sd)
  threads <- resolve_threads(threads)
  design <- xy_design(x, weights = weights, na.action = stats::na.omit)
  scaling <- learn_scaling(design, scale, threads)
  scores <- rep(NA_real_, NROW(x))
  scores[design$rows] <- noise_sd^2 * bias_sums(rule, design, scaling, threads)$scores
  scores
}

#' @rdname bias_scores
#' @param percentile `NULL`, or a number from 0 to below 100: the percentage of rows to flag.
#' @param cutoff A number from 0 to 1. It is used when `percentile` is `NULL`.
#' @param weight A number above 0 and at most 1, which multiplies a flagged row's weight.
#' @export
bias_term <- function(sigma = NULL, percentile = NULL, cutoff = 0.1, weight = 0.001,
                      reference = NULL) {
  parameters <- list(
    sigma = check_positive(sigma, null = TRUE),
    percentile = check_number(percentile, 0, 100, open = "max", null = TRUE),
    cutoff = check_number(cutoff, 0, 1), weight = check_number(weight, 0, 1, open = "min"),
    reference = if (identical(reference, Inf)) Inf else check_count(reference, 2, null = TRUE)
  )
  structure(list(parameters = as_parameters(parameters)), class = "sturdy_downweight")
}

#' @export
format.sturdy_downweight <- function(x, digits = 3L, ...) {
  unused <- if (!is.na(x$parameters[["percentile"]])) "cutoff"
  format_call("bias_term", x$parameters[setdiff(names(x$parameters), unused)], digits)
}

#' @export
print.sturdy_downweight <- function(x, digits = 3L, ...) {
  writeLines(c(format(x, digits), describe_open(x$parameters["sigma"])))
  invisible(x)
}

check_downweight <- function(downweight) {
  if (!is.null(downweight)) check_class(downweight, "sturdy_downweight", "NULL or bias_term()")
}

downweight_parameters <- function(downweight) downweight$parameters

set_downweight_parameters <- function(downweight, values) {
  do.call(bias_term, update_parameters(downweight$parameters, values, "bias_term"))
}
