# Five-fold cross-validated predictions under a settled `spec`: `rows`, positions among the design's
# rows, and `decision`, a matrix with a row for each of them and a column for each machine. The only
# row of a class cannot be held out, and is missing from `rows`.
#
# The values are on the scale of decide() for `fit`, the model of all the rows. Only a regression
# needs it, because each fold scales the response in its own way.
cross_validated_decisions <- function(design, spec, fit = train_machines(design, spec)[[1L]]) {
  folds <- make_folds(design, 5L)
  groups <- if (is.factor(design$y)) design$y else integer(length(folds))
  spread <- stats::ave(folds, groups, FUN = function(own) any(own != own[1L]))
  folds[spread == 0L] <- 0L
  rows <- which(folds > 0L)
  decision <- matrix(0, length(rows), max(1, choose(nlevels(design$y), 2L)))
  for (k in unique(folds[rows])) {
    fold <- fold_designs(list(train = which(folds != k), test = which(folds == k)), design)
    part <- train_machines(fold$train, spec)[[1L]]
    values <- decide(part, fold$test$x, spec$threads)
    if (!is.factor(design$y)) values <- (decision_of(part, values) - fit$y_center) / fit$y_scale
    decision[folds[rows] == k, ] <- values
  }
  list(rows = rows, decision = decision)
}
