# Turns tune_svm()'s `folds` into their `kind` and their `splits`. A split is list(train, test),
# two sets of positions among a design's rows.
resolve_folds <- function(folds, design) {
  kind <- if (inherits(folds, "sturdy_folds")) {
    folds$kind
  } else if (is.list(folds) || length(folds) > 1L) {
    "given"
  } else {
    "stratified"
  }
  splits <- switch(kind,
    stratified = label_splits(stratified_labels(design, check_count(folds, min = 2))),
    grouped = label_splits(group_labels(design, folds$groups, folds$count)),
    `time-ordered` = time_splits(design, folds),
    given = if (is.list(folds) && !is.object(folds)) {
      unname(lapply(folds, listed_split, design))
    } else {
      label_splits(row_values(folds, design, "folds"))
    }
  )
  splits <- Filter(function(split) length(split$test) > 0L, splits)
  if (length(splits) == 0L || any(lengths(lapply(splits, `[[`, "train")) == 0L)) {
    stop_sturdy("folds", c(
      "With these {.arg folds}, there is no row left to train on or none to validate on.",
      i = "Cross-validation needs at least two folds, groups or rows."
    ))
  }
  list(kind = kind, splits = splits)
}

# The values of the design's rows, out of one for each of the user's.
row_values <- function(values, design, arg) {
  if (!is_column(values)) stop_argument(arg, "a vector with one value per row", values)
  check_length(values, design$size, arg)
  values <- values[design$rows]
  if (anyNA(values)) {
    stop_sturdy("folds", c(
      "{.arg {arg}} is NA in row {design$rows[is.na(values)][1L]}.",
      i = "Fill it in, or leave the row out with {.arg subset}."
    ))
  }
  values
}

# Each split holds an integer for each row.
check_splits_size <- function(count, rows) {
  check_memory(4 * count * as.double(rows), "Use fewer {.arg folds}.")
}

label_splits <- function(labels) {
  codes <- as.integer(as_categories(if (is.numeric(labels)) factor(labels) else labels))
  check_splits_size(max(codes), length(codes))
  lapply(seq_len(max(codes)), function(k) list(train = which(codes != k), test = which(codes == k)))
}

# A numeric response is stratified by its deciles, which also spreads its outliers evenly.
stratified_labels <- function(design, count) {
  make_folds(design, count, function(y) {
    if (is.factor(y)) y else ceiling(10 * rank(y, ties.method = "min") / length(y))
  })
}

# Largest first, each group joins the fold that has the fewest rows of the group's classes.
group_labels <- function(design, groups, count) {
  groups <- row_values(groups, design, "groups")
  groups <- match(groups, unique(groups))
  classes <- if (is.factor(design$y)) design$y else integer(length(groups))
  members <- unclass(table(groups, classes))
  count <- min(count, nrow(members))
  check_splits_size(count, length(groups))
  held <- matrix(0, count, ncol(members))
  fold <- integer(nrow(members))
  for (group in order(-rowSums(members), sample.int(nrow(members)))) {
    fold[group] <- which.min(held %*% (members[group, ] + 1e-6))
    held[fold[group], ] <- held[fold[group], ] + members[group, ]
  }
  fold[groups]
}

time_splits <- function(design, folds) {
  time <- row_values(folds$time %||% seq_len(design$size), design, "time")
  period <- match(time, sort(unique(time)))
  periods <- max(period)
  if (periods - folds$gap <= folds$count) {
    stop_sturdy("folds", c(
      "The data have {periods} period{?s}, too few for {folds$count} fold{?s} with a gap of
       {folds$gap}.",
      i = "Lower {.arg count} or {.arg gap} in {.fn folds_by_time}."
    ))
  }
  # On average a split has half of the periods, or its window.
  check_splits_size(folds$count, length(time) * min(0.5, (folds$window %||% Inf) / periods))
  ends <- folds$gap + ceiling(seq_len(folds$count + 1) * (periods - folds$gap) / (folds$count + 1))
  lapply(seq_len(folds$count), function(k) {
    last <- ends[k] - folds$gap
    list(
      train = which(period <= last & period > last - (folds$window %||% Inf)),
      test = which(period > ends[k] & period <= ends[k + 1L])
    )
  })
}

# `fold` is the validation rows, or list(train, test), as the user numbers rows.
listed_split <- function(fold, design) {
  is_among <- function(rows) {
    if (!is.numeric(rows) || !all(rows %in% seq_len(design$size))) {
      wanted <- sprintf("row numbers from 1 to %d, or list(train, test) of them", design$size)
      stop_argument("folds", paste("a list whose elements are", wanted), rows)
    }
    design$rows %in% rows
  }
  test <- is_among(if (is.list(fold)) fold[["test"]] else fold)
  train <- if (is.list(fold)) is_among(fold[["train"]]) else !test
  if (any(train & test)) {
    stop_sturdy("folds", c(
      "One of {.arg folds} has row {design$rows[train & test][1L]} in both {.code train} and
       {.code test}.",
      i = "Validate on rows that the fold does not train on."
    ))
  }
  list(train = which(train), test = which(test))
}

# The designs of a split's rows. As in any fit, the columns that are constant in training go.
fold_designs <- function(split, design) {
  train <- design_rows(design, split$train)
  test <- design_rows(design, split$test, split$train)
  test$y <- design$y[split$test]
  varying <- design$blueprint$precomputed | native_varying_columns(train$x)
  lapply(list(train = train, test = test), keep_columns, varying)
}

keep_columns <- function(design, kept) {
  if (!all(kept)) {
    design$x <- if (any(kept)) design$x[, kept, drop = FALSE] else matrix(0, nrow(design$x), 1L)
    for (field in c("features", "indicator", "kept")) {
      design$blueprint[[field]] <- design$blueprint[[field]][if (any(kept)) kept else 1L]
    }
  }
  design
}
