#' @importFrom generics var_imp
#' @export
generics::var_imp

#' Which variables a fit depends on
#'
#' A variable's importance is how far the prediction for a row moves, on average, when the variable
#' is changed from one of its values to another and the rest of the row stays as it is. Both values
#' are drawn from the data. For a linear model this is the size of the slope times the mean
#' difference between two values of the variable.
#'
#' A factor counts as one variable, and so does a column that enters several terms of the formula.
#' The response is not used, so errors in it cannot distort the result. Importance describes the
#' model and not the world: of two variables that say the same, a model may lean on either.
#'
#' A batch fit keeps up to 500 of its rows for this purpose. Rows with a wild cell are passed over.
#' The draws follow a seed of their own, so the result is the same each time.
#'
#' @section Other packages:
#' `vip::vi()` and `vip::vip()` show this importance for a fit. `DALEX::explain()` takes a
#' regression as it is, and a classifier that has probabilities.
#'
#' @param object A fit from [sturdy_svm()], [tune_svm()], [twin_svm()] or [online_svm()].
#' @param variables Names of predictors, or `NULL` for all that the model uses. More than 2,000 are
#'   refused, unless the model is linear in numeric columns.
#' @param data Rows to average over, or `NULL` for those that the fit keeps. A stream needs them.
#' @param threads A whole number, or `NULL` for what [parallelly::availableCores()] allows.
#' @param ... Must be empty, except for graphical parameters in `plot()`.
#' @return A data frame of class `sturdy_importance` with the columns `variable` and `importance`,
#'   the most important first. Importance is in the units of the response, or for a classifier in
#'   those of its decision values, averaged over the pairs of classes.
#' @seealso [partial_effects()] for the shape of each variable's effect.
#' @examples
#' fit <- sturdy_svm(mpg ~ ., mtcars)
#' var_imp(fit)
#' plot(var_imp(fit))
#' @export
var_imp.sturdy_svm <- function(object, variables = NULL, data = NULL, ..., threads = NULL) {
  check_dots_empty(..., known = names(formals()), aliases = c(newdata = "data"))
  rows <- effect_rows(object, data)
  if (!is.null(variables)) variables <- check_variables(variables, rows$fit$blueprint)
  importance_of(rows, variables, resolve_threads(threads))
}

#' @rdname var_imp.sturdy_svm
#' @export
var_imp.sturdy_tuning <- var_imp.sturdy_svm

#' @rdname var_imp.sturdy_svm
#' @export
var_imp.twin_svm <- var_imp.sturdy_svm

#' @rdname var_imp.sturdy_svm
#' @export
var_imp.online_svm <- var_imp.sturdy_svm

# Each variable takes predictions, whose cost itself grows with the variables.
max_examined_variables <- 2000L

# `rows` are from effect_rows().
importance_of <- function(rows, variables, threads) {
  fit <- rows$fit
  variables <- variables %||% used_inputs(fit$blueprint)
  draws <- with_own_seed(replicate(3L, draw_row_numbers(rows), simplify = FALSE))
  names(draws) <- c("base", "from", "to")
  importance <- if (has_plain_slopes(fit)) {
    linear_importance(rows, variables, draws)
  } else if (length(variables) <= max_examined_variables) {
    # Some 6,000 predictions in all, which leaves each variable an error of 5 to 15%.
    count <- min(250L, max(50L, 3000L %/% length(variables)))
    vapply(variables, exchange_importance, 0, rows, draws, count, threads)
  } else {
    stop_sturdy("argument", c(
      "The model has {length(variables)} variables, and at most {max_examined_variables} can be
       examined.",
      i = "Name some in {.arg variables}."
    ))
  }
  ranking <- order(-importance)
  structure(
    data.frame(variable = variables[ranking], importance = unname(importance[ranking])),
    unit = if (fit$task == "regression") fit$blueprint$response else "decision value",
    class = c("sturdy_importance", "data.frame")
  )
}

# Row numbers in random order, each as often as its weight says.
draw_row_numbers <- function(rows) {
  shares <- cumsum(rows$weights %||% rep(1, nrow(rows$table)))
  places <- (sample.int(max_sample_rows) - 0.5) / max_sample_rows
  findInterval(places * shares[length(shares)], shares) + 1L
}

has_plain_slopes <- function(fit) {
  !is.null(fit$kernel) && is_linear(fit$kernel) && is.null(fit$blueprint$coding) &&
    is.null(fit$blueprint$gaps) && !inherits(fit, "online_svm")
}

linear_importance <- function(rows, variables, draws) {
  slopes <- rowMeans(abs(as.matrix(stats::coef(rows$fit))[-1L, , drop = FALSE]))
  table <- if (is.data.frame(rows$table)) as.matrix(rows$table[variables]) else rows$table
  steps <- abs(table[draws$from, variables, drop = FALSE] - table[draws$to, variables])
  slopes[variables] * as.vector(rep(1 / nrow(steps), nrow(steps)) %*% steps)
}

# Neither value is the row's own. A close fit bends towards each training row, so that any move
# away from one changes the prediction, also along a variable that is idle.
exchange_importance <- function(variable, rows, draws, count, threads) {
  column <- input_column(rows$table, variable)
  codes <- if (is.null(dim(column))) match(column, column) else seq_len(nrow(column))
  # Equal values move nothing, so a variable that is mostly one value gets its draws elsewhere.
  differs <- codes[draws$from] != codes[draws$to]
  used <- utils::head(which(differs), count)
  if (length(used) == 0L) {
    return(0)
  }
  values <- list(take_rows(column, c(draws$from[used], draws$to[used])))
  table <- altered_rows(rows$table, rep(draws$base[used], 2L), stats::setNames(values, variable))
  decisions <- predict_quietly(rows$fit, table, "decision", threads)
  first <- seq_along(used)
  mean(differs) * mean(abs(decisions[first, ] - decisions[-first, ]), na.rm = TRUE)
}

#' @rdname var_imp.sturdy_svm
#' @param x The result of `var_imp()`.
#' @param top A whole number: the most variables to draw.
#' @export
plot.sturdy_importance <- function(x, top = 15, ...) {
  shown <- utils::head(x, check_count(top))
  if (nrow(shown) == 0L) stop_sturdy("argument", "The model uses no variable.")
  withr::local_par(mar = margins_for(shown$variable))
  label <- paste("Mean change in", attr(x, "unit") %||% "the prediction")
  heights <- draw_named_frame(c(0, shown$importance), shown$variable, label, ...)
  graphics::rect(0, heights - 0.3, shown$importance, heights + 0.3, col = ink$model, border = NA)
  invisible(x)
}
