# Cross-validated predictions under a settled `spec`: `rows`, positions among the design's rows, and
# `decision`, a matrix with a row for each of them and a column for each machine. The folds are
# tune_svm()'s `spec$splits`, or else five random ones. A row that none holds out is not in `rows`.
#
# The values are on the scale of decide() for `fit`, the model of all the rows. Only a regression
# needs it, because each fold scales the response in its own way.
cross_validated_decisions <- function(design, spec, fit = train_machines(design, spec)[[1L]]) {
  splits <- spec$splits %||% random_splits(design)
  decide_split <- function(split) {
    fold <- fold_designs(split, design)
    part <- if (nlevels(fold$train$y) != 1L) train_machines(fold$train, spec)[[1L]]
    values <- if (!is.null(part)) decide(part, fold$test$x, spec$threads)
    if (is.factor(design$y)) {
      for_all_pairs(values, fold, levels(design$y))
    } else {
      cbind((decision_of(part, values) - fit$y_center) / fit$y_scale)
    }
  }
  none <- matrix(0, 0L, max(1, choose(nlevels(design$y), 2L)))
  decision <- do.call(rbind, c(list(none), lapply(splits, decide_split)))
  tested <- as.integer(unlist(lapply(splits, `[[`, "test")))
  rows <- sort(unique(tested))
  list(rows = rows, decision = decision[match(rows, tested), , drop = FALSE])
}

# A class that lies in one fold, as its only row does, stays in training.
random_splits <- function(design) {
  folds <- make_folds(design, 5L)
  groups <- if (is.factor(design$y)) design$y else integer(length(folds))
  folds[stats::ave(folds, groups, FUN = function(own) all(own == own[1L])) == 1L] <- 0L
  lapply(setdiff(folds, 0L), function(k) list(train = which(folds != k), test = which(folds == k)))
}

# A fold's `decisions` with a column for every pair of `classes`. A class that its training rows
# lack loses for certain, which calibration passes over as it does any wild value.
for_all_pairs <- function(decisions, fold, classes) {
  known <- matrix(classes[c(class_pairs(classes))] %in% levels(fold$train$y), 2L)
  if (all(known)) {
    return(decisions)
  }
  all <- matrix(1e6 * (known[2L, ] - known[1L, ]), nrow(fold$test$x), ncol(known), byrow = TRUE)
  if (!is.null(decisions)) all[, known[1L, ] & known[2L, ]] <- decisions
  all
}
