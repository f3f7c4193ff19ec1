# Reads a formula. The result has
#   response:  the left side, or NULL
#   inputs:    the names of the columns that the right side reads
#   variables: its expressions, named by their text, or NULL if they are just the inputs
#   layout:    how they combine into terms (see learn_coding()), or NULL for one term each
read_formula <- function(formula, names) {
  response <- if (length(formula) == 3L) formula[[2L]]
  dot <- names[!names %in% all.vars(response)]
  inputs <- plain_inputs(formula[[length(formula)]], dot, names)
  model <- if (is.null(inputs)) {
    read_terms(formula, dot)
  } else {
    list(inputs = if (is.name(response)) inputs[inputs != as.character(response)] else inputs)
  }
  if (length(model$inputs) == 0L) {
    stop_sturdy("formula", c(
      "The formula has no predictors.",
      i = "Name them on its right side, or write {.code y ~ .} for all other columns of
           {.arg data}."
    ))
  }
  c(model, list(response = response))
}

# The columns meant by a sum of names, `.` and `- name`, or NULL for any other right side. terms()
# would take quadratic time and memory. A loop, because such sums can be thousands deep.
plain_inputs <- function(side, dot, names) {
  parts <- list()
  added <- logical()
  repeat {
    binary <- is.call(side) && length(side) == 3L &&
      (identical(side[[1L]], quote(`+`)) || identical(side[[1L]], quote(`-`)))
    part <- if (binary) side[[3L]] else side
    if (is.name(part)) {
      parts[[length(parts) + 1L]] <- if (part == ".") dot else as.character(part)
      added[length(parts)] <- !binary || identical(side[[1L]], quote(`+`))
    } else if (!identical(part, 0) && !identical(part, 1)) {
      return(NULL)
    }
    if (!binary) break
    side <- side[[2L]]
  }
  mentions <- as.character(unlist(rev(parts)))
  if (all(added)) {
    return(unique(mentions))
  }
  added <- rep(rev(added), rev(lengths(parts)))
  unknown <- setdiff(mentions[!added], c(names, mentions[added]))
  if (length(unknown) > 0L) stop_missing_columns(unknown, "data")
  # The last mention of a name decides.
  last <- !duplicated(mentions, fromLast = TRUE)
  unique(mentions[added & mentions %in% mentions[last & added]])
}

read_terms <- function(formula, dot) {
  template <- new_frame(stats::setNames(rep(list(logical()), length(dot)), dot), 0L)
  terms <- with_formula_errors(stats::terms(formula, data = template), "The formula")
  if (!is.null(attr(terms, "offset"))) {
    stop_sturdy("formula", c(
      "The formula has an offset, which these models do not take.",
      i = "Subtract it from the response, or use it as a predictor."
    ))
  }
  factors <- attr(terms, "factors")
  if (length(factors) == 0L) {
    return(list())
  }
  if (attr(terms, "response") == 1L) factors <- factors[, factors[1L, ] == 0L, drop = FALSE]
  used <- rowSums(factors) > 0L
  variables <- as.list(attr(terms, "variables"))[-1L][used]
  names(variables) <- vapply(variables, expression_text, "")
  codes <- lapply(seq_len(ncol(factors)), function(term) unname(factors[used, term]))
  list(
    inputs = unique(unlist(lapply(variables, all.vars), use.names = FALSE)),
    variables = variables,
    layout = list(
      terms = lapply(codes, function(code) which(code > 0L)),
      full = lapply(codes, function(code) code[code > 0L] == 2L & sum(code > 0L) > 1L)
    )
  )
}

expression_text <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse1(expression)
}

with_formula_errors <- function(code, what) {
  withCallingHandlers(code, error = function(error) {
    stop_sturdy("formula", c("{what} cannot be evaluated.", x = "{conditionMessage(error)}"))
  })
}

# The columns named `inputs`. As in lm(), those that the data lack are sought where the formula was
# written. With `constants`, names that do not hold a value per row are passed over.
find_inputs <- function(inputs, columns, size, env, constants) {
  check_unique_names(names(columns), inputs)
  positions <- match(inputs, names(columns))
  if (!anyNA(positions)) {
    return(columns[positions])
  }
  found <- stats::setNames(columns[positions], inputs)
  absent <- is.na(positions)
  found[absent] <- mget(inputs[absent], env, inherits = TRUE, ifnotfound = list(NULL))
  unknown <- absent & vapply(found, function(value) is.null(value) || is.function(value), NA)
  if (constants) {
    return(found[!absent | (!unknown & vapply(found, NROW, 0) == size)])
  }
  if (any(unknown)) stop_missing_columns(inputs[unknown], "data")
  for (name in inputs[absent]) check_length(found[[name]], size, name)
  found
}

# The value of each expression of the named list `variables`.
evaluate_variables <- function(variables, inputs, size, env) {
  mask <- list2env(inputs, parent = env)
  Map(function(expression, name) {
    value <- with_formula_errors(eval(expression, mask), sprintf("`%s`", name))
    check_length(value, size, name)
    value
  }, variables, names(variables))
}

# Freezes what poly(), scale() and the like learnt, and refuses expressions such as x - mean(x),
# which would mean something else on new data.
freeze_variables <- function(variables, values, inputs, env) {
  size <- NROW(values[[1L]])
  for (name in names(variables)[vapply(variables, is.call, NA)]) {
    frozen <- variables[[name]] <- stats::makepredictcall(values[[name]], variables[[name]])
    read <- inputs[intersect(all.vars(frozen), names(inputs))]
    for (rows in list(seq_len(min(size, 3L)), seq.int(max(size - 2L, 1L), size))) {
      # Some expressions need more rows than these, which shows nothing.
      part <- tryCatch(eval(frozen, lapply(read, take_rows, rows), env), error = function(e) NULL)
      whole <- as.vector(take_rows(values[[name]], rows))
      if (!is.null(part) && !isTRUE(all.equal(whole, as.vector(part), check.attributes = FALSE))) {
        stop_sturdy("formula", c(
          "The value of {.code {name}} in a row depends on the other rows, so it cannot be
           computed for new data.",
          i = "Add it to the data as a column, or write its constants (a mean, breaks) as numbers."
        ))
      }
    }
  }
  variables
}
