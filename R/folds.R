# A fold from 1 to `count` for each row of a design, drawn from R's random stream. A copy joins its
# original. Copies aside, the folds' sizes differ by at most one, and so do their shares of each
# class, or of each of `strata(y)`. Few rows make fewer folds.
make_folds <- function(design, count, strata = function(y) if (is.factor(y)) y) {
  original <- original_rows(design)
  dealt <- which(original == seq_along(original))
  dealt <- dealt[sample.int(length(dealt))]
  dealt <- dealt[order(strata(design$y[dealt]) %||% seq_along(dealt))]
  folds <- integer(length(original))
  folds[dealt] <- rep_len(seq_len(min(count, length(dealt))), length(dealt))
  folds[original]
}

#' Folds for grouped or time-ordered rows
#'
#' Random folds flatter a model when rows are related, because each validation row then has a near
#' copy among the training rows. Pass one of these as the `folds` of [tune_svm()] instead.
#'
#' `folds_by_group()` keeps all the rows of a group in one fold. The folds get about the same number
#' of rows, and of each class.
#'
#' `folds_by_time()` cuts the periods into `count + 1` blocks. Each block after the first is
#' predicted from earlier periods only. A period is one distinct value of `time`.
#'
#' @param groups A vector or factor with one label per row of the data.
#' @param time Numbers, dates or date-times, one per row of the data and in any order. `NULL` means
#'   that the rows are in order, oldest first.
#' @param count A whole number of folds. With fewer groups than that, each group is a fold.
#' @param gap A whole number of periods to leave out before each validation block, for a response
#'   that looks some periods ahead.
#' @param window A whole number: the most periods to train on. `NULL` takes all earlier ones.
#' @return A list of class `sturdy_folds`.
#' @examples
#' tune_svm(weight ~ Time + Diet, ChickWeight,
#'   grid = list(cost = c(1, 10)), folds = folds_by_group(ChickWeight$Chick)
#' )
#'
#' lake <- data.frame(level = LakeHuron[-1], before = LakeHuron[-98])
#' tune_svm(level ~ before, lake, grid = list(cost = c(1, 10)), folds = folds_by_time(count = 3))
#' @export
folds_by_group <- function(groups, count = 5) {
  if (!is_column(groups)) stop_argument("groups", "a vector with one label per row", groups)
  new_folds("grouped", groups = groups, count = check_count(count, min = 2))
}

#' @rdname folds_by_group
#' @export
folds_by_time <- function(time = NULL, count = 5, gap = 0, window = NULL) {
  if (!is.null(time) && !is.numeric(time) && !inherits(time, c("Date", "POSIXt", "difftime"))) {
    stop_argument("time", "numbers, dates or date-times (convert text with as.Date())", time)
  }
  new_folds(
    "time-ordered",
    time = if (!is.null(time)) as.double(time), count = check_count(count),
    gap = check_count(gap, min = 0), window = check_count(window, min = 2, null = TRUE)
  )
}

new_folds <- function(kind, ...) structure(list(kind = kind, ...), class = "sturdy_folds")

#' @export
print.sturdy_folds <- function(x, ...) {
  writeLines(count_of(x$count, paste(x$kind, "fold")))
  invisible(x)
}
