#' How the prediction depends on each variable
#'
#' The partial effect of a variable at some value is the mean prediction when every row is given
#' that value and keeps its others. It is also known as partial dependence. Where variables
#' interact, it is their effect on average.
#'
#' A number is followed from the 1st to the 99th percentile of its values, or taken at each of them
#' if there are at most ten. A factor is taken at each of its levels. A variable that has gaps under
#' `na.action = na.pass` also gets the level `"(missing)"`. The mean is over 50 rows, chosen to span
#' the model's predictions.
#'
#' @inheritParams var_imp.sturdy_svm
#' @param variables Names of predictors, or `NULL` for the six that [var_imp()] puts first.
#' @param points A whole number: at how many values a number is taken.
#' @return A data frame of class `sturdy_effects`, with the columns
#'   \describe{
#'     \item{`variable`}{The variable's name.}
#'     \item{`value`, `level`}{Its value if that is a number, and otherwise its level.}
#'     \item{`class`}{With more than two classes, the one that `estimate` is for.}
#'     \item{`estimate`}{The mean response, or the mean probability of the second class or of
#'       `class`. For a fit without probabilities it is the mean decision value, or with more than
#'       two classes the share of the rows that are put in `class`.}
#'   }
#'   In its plot all panels share one scale, so that the effects can be compared.
#' @examples
#' fit <- sturdy_svm(Ozone ~ ., airquality, na.action = na.pass)
#' effects <- partial_effects(fit, c("Temp", "Wind"))
#' head(effects)
#' plot(effects)
#' @export
partial_effects <- function(object, variables = NULL, data = NULL, ..., points = 25,
                            threads = NULL) {
  check_dots_empty(..., known = names(formals()), aliases = c(newdata = "data"))
  kinds <- c("sturdy_svm", "sturdy_tuning", "twin_svm", "online_svm")
  check_class(object, kinds, "a fit from sturdy_svm(), tune_svm(), twin_svm() or online_svm()")
  points <- check_number(points, min = 2, max = 1000, whole = TRUE)
  rows <- effect_rows(object, data)
  if (!is.null(variables)) variables <- check_variables(variables, rows$fit$blueprint)
  effects_of(rows, variables, points, resolve_threads(threads))
}

# `rows` are from effect_rows().
effects_of <- function(rows, variables, points, threads) {
  variables <- variables %||% leading_variables(rows, 6L, threads)
  scale <- effect_scale(rows$fit)
  background <- background_rows(rows, scale$type, threads)
  parts <- lapply(variables, function(variable) {
    grid <- effect_grid(rows, variable, points)
    values <- stats::setNames(list(rep(grid, length(background))), variable)
    table <- altered_rows(rows$table, rep(background, each = length(grid)), values)
    shares <- rep(1 / length(background), length(background))
    estimates <- average_blocks(predict_quietly(rows$fit, table, scale$type, threads), shares)
    if (scale$type == "prob" && ncol(estimates) == 2L) estimates <- estimates[, 2L, drop = FALSE]
    effect_frame(variable, grid, estimates, rows$fit$levels)
  })
  columns <- lapply(stats::setNames(nm = variables), input_column, table = rows$table)
  structure(
    do.call(rbind, parts),
    label = scale$label, columns = columns, class = c("sturdy_effects", "data.frame")
  )
}

leading_variables <- function(rows, count, threads) {
  variables <- used_inputs(rows$fit$blueprint)
  if (is.data.frame(rows$table)) {
    variables <- variables[vapply(rows$table[variables], NCOL, 0L) == 1L]
  }
  if (length(variables) == 0L) {
    stop_sturdy("argument", "The model has no variable of one column whose effect could be shown.")
  }
  if (length(variables) > 1L) variables <- importance_of(rows, variables, threads)$variable
  utils::head(variables, count)
}

# The `type` of prediction that effects are given in, and its `label`.
effect_scale <- function(fit) {
  binary <- length(fit$levels) == 2L
  if (fit$task == "regression") {
    list(type = "response", label = fit$blueprint$response)
  } else if (!is.null(fit$calibration)) {
    list(type = "prob", label = paste0("Probability", if (binary) paste(" of", fit$levels[2L])))
  } else if (binary) {
    list(type = "decision", label = paste("Decision value for", fit$levels[2L]))
  } else {
    list(type = "response", label = "Share of rows")
  }
}

# Rows at even quantiles of the prediction, whose mean is nearer the whole's than a random set's.
background_rows <- function(rows, type, threads, count = 50L) {
  if (length(used_inputs(rows$fit$blueprint)) == 1L) {
    return(1L)
  }
  if (nrow(rows$table) <= count && is.null(rows$weights)) {
    return(seq_len(nrow(rows$table)))
  }
  values <- predict_quietly(rows$fit, rows$table, type, threads)
  ranking <- order(values %*% seq_len(ncol(values)))
  shares <- cumsum((rows$weights %||% rep(1, length(ranking)))[ranking])
  ranking[findInterval((seq_len(count) - 0.5) / count * shares[length(shares)], shares) + 1L]
}

# The values at which to take a variable, in its own type.
effect_grid <- function(rows, variable, points) {
  column <- input_column(rows$table, variable)
  if (NCOL(column) > 1L) {
    stop_sturdy("argument", "{.var {variable}} has several columns, so it has no single effect.")
  }
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  blueprint <- rows$fit$blueprint
  grid <- sort(unique(column))
  if (column_kind(column, variable) == "category") {
    # The sample may lack a rare level.
    known <- unlist(blueprint$coding$levels[blueprint$coding$variables == variable])
    if (!is.null(known) && !is.logical(column)) grid <- factor(known, known)
  } else if (is_made_categorical(blueprint, variable)) {
    grid <- grid[unique(round(seq(1, length(grid), length.out = points)))]
  } else if (length(grid) > min(points, 10L)) {
    ends <- stats::quantile(as.double(column), c(0.01, 0.99), type = 1L, na.rm = TRUE)
    grid <- unique(seq(ends[[1L]], ends[[2L]], length.out = points))
    attributes(grid) <- attributes(column[rep(1L, length(grid))])
  }
  if (anyNA(column)) grid[length(grid) + 1L] <- NA
  unname(grid)
}

# Whether the formula turns a number into categories, as factor(k) does. It may then have no meaning
# between the values that it took.
is_made_categorical <- function(blueprint, variable) {
  expressions <- blueprint$formula$variables[blueprint$coding$kinds == "category"]
  variable %in% unlist(lapply(expressions, all.vars))
}

effect_frame <- function(variable, grid, estimates, levels) {
  category <- column_kind(grid, variable) == "category"
  level <- if (category) as.character(grid) else rep(NA_character_, length(grid))
  frame <- data.frame(
    variable = variable, value = if (category) NA_real_ else as.double(grid),
    level = replace(level, is.na(grid), missing_level)
  )[rep(seq_along(grid), ncol(estimates)), ]
  if (ncol(estimates) > 1L) frame$class <- factor(rep(levels, each = length(grid)), levels)
  frame$estimate <- as.vector(estimates)
  rownames(frame) <- NULL
  frame
}

missing_level <- "(missing)"
