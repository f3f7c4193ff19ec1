#' Teach an online model more rows
#'
#' Each row is predicted and then learnt, in the order given. The model that is passed in does not
#' change, so a batch that fails costs nothing.
#'
#' Columns are matched by name and levels by label. New classes and levels are added. Rows with `NA`
#' are treated as `na.action` said when the model was started; `Inf` and `NaN` are errors.
#'
#' @param x A model from [online_svm()] or `learn()`.
#' @param newdata The next rows: a data frame, matrix or sparse `Matrix`, or a vector for one row.
#'   Since `x` is the model, pass them by position or as `newdata`.
#' @param y Their responses. A model that was started with a formula finds them in `newdata`.
#' @param threads A whole number, or `NULL` for what [parallelly::availableCores()] allows.
#' @param ... Must be empty.
#' @return The new model, of class `online_svm`. [fitted()][fitted.online_svm] gives its
#'   predictions for these rows.
#' @examples
#' x <- as.matrix(quakes[c("lat", "long")])
#' fit <- online_svm(x[1, , drop = FALSE], quakes$depth[1])
#' for (i in 2:500) fit <- learn(fit, x[i, ], quakes$depth[i])
#' fit <- learn(fit, x[501:1000, ], quakes$depth[501:1000])
#' mean(abs(residuals(fit)))
#' @export
learn.online_svm <- function(x, newdata, y = NULL, ..., threads = NULL) {
  x <- check_format(x)
  check_dots_empty(..., known = names(formals()), aliases = newdata_aliases)
  if (missing(newdata)) stop_argument("newdata", "the rows to learn from", NULL)
  with_recent_sample(learn_batch(x, next_batch(x, newdata, y), resolve_threads(threads)), newdata)
}

newdata_aliases <- c(data = "newdata", new_data = "newdata", newx = "newdata")

learn_batch <- function(fit, batch, threads) {
  # Assigning to a list with a class would look for methods each time.
  fit <- unclass(fit)
  fit$blueprint <- batch$blueprint
  y <- batch$y
  if (fit$task == "classification") {
    fit <- with_classes(fit, y)
    y <- match(as.character(y), fit$classes) - 1
  } else if (!is.numeric(y) && length(y) > 0L) {
    stop_column_kind(y, "number", batch$blueprint$response)
  }
  learnt <- native_online_learn(fit, as_dense(batch$x), as.double(y), threads)
  if (is.null(learnt)) {
    stop_sturdy("overflow", c(
      "The model's predictions overflowed.",
      i = if (fit$settings$method == "ogd") "Lower {.arg rate} or {.arg cost}.",
      i = "Scale the data, or use a bounded kernel such as {.fn kernel_rbf}."
    ))
  }
  if (!identical(learnt$state$varying, fit$state$varying)) {
    fit$kernel <- resolve_kernel(fit$settings$kernel, learnt$state$varying)
  }
  fit$state <- learnt$state
  fit$loss <- learnt$loss
  fit$left_out <- fit$left_out + length(batch$na_action)
  fit$batch <- list(
    y = as_stream_response(fit, y), fitted = as_stream_response(fit, learnt$fitted),
    scores = learnt$scores, rows = batch$rows, row_names = batch$row_names,
    na_action = batch$na_action
  )
  fit$batch$hindsight <- early_hindsight(fit, batch$x, threads)
  class(fit) <- "online_svm"
  fit
}

# So many rows of one batch make a sample to average effects over.
fewest_sample_rows <- 50L

# var_imp() and partial_effects() need rows as the user gives them, and like those that the model
# now sees. A batch that is too small leaves the sample as it was, until the window has passed it.
with_recent_sample <- function(fit, newdata) {
  count <- length(fit$batch$y)
  if (count >= fewest_sample_rows) {
    recent <- utils::tail(batch_rows(fit), length(fit$state$window_y))
    rows <- recent[spread_rows(length(recent), max_sample_rows)]
    rows <- utils::tail(rows, max(20L, max_sample_cells %/% fit$state$width))
    fit$blueprint$sample <- list(table = input_table(fit$blueprint, newdata, rows))
    fit$sampled <- fit$state$rows
  } else if (isTRUE(fit$state$rows - fit$sampled > fit$settings$warmup)) {
    fit$blueprint$sample <- NULL
    fit$sampled <- NULL
  }
  fit
}

# The positions of the last batch's rows in the data that it came as.
batch_rows <- function(fit) {
  batch <- fit$batch
  batch$rows %||% setdiff(seq_len(length(batch$y) + length(batch$na_action)), batch$na_action)
}

as_dense <- function(x) {
  if (!isS4(x)) {
    return(x)
  }
  check_memory(8 * prod(dim(x)), "Pass fewer rows at a time.")
  as.matrix(x)
}

# `classes` are those seen, in order of appearance. `levels` are all that were declared, in the
# order in which results give them.
with_classes <- function(fit, y) {
  declared <- levels(y) %||% as.character(sort(unique(y)))
  if (!all(declared %in% fit$levels)) {
    fit$levels <- merge_levels(fit$levels, declared, is.numeric(y))
  }
  classes <- union(fit$classes, as.character(unique(y)))
  if (length(classes) > length(fit$classes)) {
    rows <- sum(fit$state$rows, length(y))
    fit$classes <- check_growth(classes, fit$blueprint$response, rows, declared = TRUE)
  }
  fit
}

# Levels that came sorted stay sorted, as they would be in one batch.
merge_levels <- function(old, new, numeric) {
  merged <- union(old, new)
  if (all(old %in% new)) {
    new
  } else if (numeric) {
    merged[order(suppressWarnings(as.double(merged)))]
  } else if (identical(old, sort_labels(old)) && identical(new, sort_labels(new))) {
    sort_labels(merged)
  } else {
    merged
  }
}

# From the core's numbers, in which classes count from 0 and NaN means none.
as_stream_response <- function(fit, values) {
  if (fit$task == "classification") {
    new_factor(match(fit$classes, fit$levels)[values + 1], fit$levels)
  } else if (anyNA(values)) {
    replace(values, is.na(values), NA_real_)
  } else {
    as.double(values)
  }
}
