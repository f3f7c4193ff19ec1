# The metrics of each task, the default first.
task_metrics <- list(
  regression = c("capped_rmse", "rmse", "mae", "error_pos", "error_neg"),
  classification = c("brier", "log_loss", "accuracy", "balanced_accuracy", "f1", "auc")
)
probability_metrics <- c("brier", "log_loss")

# The `metric` to choose by, and what the metrics need: the `cap` on residuals, the `prob` of a
# quantile regression, the `rare` one of two classes, and a weight for each class.
resolve_scoring <- function(metric, design, spec, tuned) {
  metrics <- task_metrics[[design$task]]
  prob <- as.list(loss_parameters(spec$loss))[["prob"]]
  if ("prob" %in% tuned) prob <- NULL
  if (anyNA(prob)) prob <- 0.5
  if (!is.null(prob)) metrics <- c("pinball", metrics)
  if (is.factor(design$y) && (is.character(spec$class_weights) || isFALSE(spec$probability))) {
    metrics <- union("balanced_accuracy", metrics)
  }
  totals <- if (nlevels(design$y) == 2L) class_totals(design$y, case_weights(design))
  list(
    metric = check_choice(metric %||% metrics[1L], metrics, "metric"), prob = prob,
    cap = if (design$task == "regression") residual_cap(design, spec),
    rare = if (!is.null(totals)) if (totals[1L] < totals[2L]) 1L else 2L,
    class_weights = level_weights(design, spec$class_weights)
  )
}

class_totals <- function(y, weights) vapply(split(weights, y), sum, 0)

# A multiple of the sd of the responses that a rough fit under the default loss keeps. Their MAD
# would be too small for a skewed response, whose tail the predictors explain.
residual_cap <- function(design, spec) {
  pilot <- svm_spec(kernel = spec$kernel, control = svm_control(0.05), threads = spec$threads)
  pilot$rank <- spec$rank
  2.5 * train_machines(design, settle_spec(pilot, design))[[1L]]$y_scale
}

# The factor that turns a metric into one to minimise.
metric_sign <- function(metric) {
  if (metric %in% setdiff(task_metrics$classification, probability_metrics)) -1 else 1
}

# A matrix of scores by splits, from a candidate's `predictions` on each (see predict_runs()).
score_candidate <- function(predictions, study) {
  if (is.factor(study$design$y)) predictions <- with_probabilities(predictions, study)
  do.call(cbind, Map(score_split, predictions, study$splits, list(study)))
}

# Calibrates a candidate as a fit would, on the held-out values of all the splits together.
with_probabilities <- function(predictions, study) {
  tested <- unlist(lapply(study$splits, `[[`, "test"))
  decisions <- do.call(rbind, lapply(predictions, `[[`, "decisions"))
  threads <- study$spec$threads
  model <- list(
    calibration = fit_sigmoids(decisions, tested, study$design, threads),
    levels = levels(study$design$y)
  )
  lapply(predictions, function(part) {
    part$probabilities <- probabilities_of(model, part$decisions, threads)
    if (study$spec$probability) {
      part$values <- as.integer(most_probable(part$probabilities, study$scoring$class_weights))
    }
    part
  })
}

# The deciding metric of a model without predictors, learnt and scored on the same splits.
constant_score <- function(study) {
  scores <- lapply(study$splits, function(split) {
    score_split(predict_constant(split, study), split, study)
  })
  pool_scores(study$scoring$metric, stack_candidates(list(do.call(cbind, scores))), study)
}

predict_constant <- function(split, study) {
  y <- study$design$y[split$train]
  weights <- case_weights(study$design)[split$train]
  size <- length(split$test)
  if (!is.factor(y)) {
    centre <- if (study$scoring$metric == "rmse") {
      stats::weighted.mean(y, weights)
    } else {
      native_weighted_quantile(y, weights, study$scoring$prob %||% 0.5)
    }
    return(list(values = rep(centre, size), converged = TRUE))
  }
  shares <- t(class_totals(y, weights) / sum(weights))[rep(1L, size), , drop = FALSE]
  list(
    values = as.integer(most_probable(shares, study$scoring$class_weights)), probabilities = shares,
    decisions = matrix(0, size, choose(nlevels(y), 2L)), converged = TRUE
  )
}

# A metric that the rows leave undefined is NaN.
score_split <- function(predictions, split, study) {
  y <- study$design$y[split$test]
  weights <- study$design$weights[split$test] %||% rep(1, length(y))
  scores <- if (is.factor(y)) {
    c(
      probability_scores(y, predictions$probabilities, weights),
      class_scores(y, predictions$values, weights, study$scoring$rare),
      auc = pairwise_auc(as.integer(y), predictions$decisions, seq_len(nlevels(y)), weights)
    )
  } else {
    regression_scores(y - predictions$values, weights, study$scoring)
  }
  c(scores, converged = predictions$converged)
}

regression_scores <- function(residuals, weights, scoring) {
  average <- function(values, rows = TRUE) sum(weights * rows * values) / sum(weights * rows)
  sizes <- abs(residuals)
  c(
    capped_rmse = sqrt(average(pmin(sizes, scoring$cap)^2)), rmse = sqrt(average(sizes^2)),
    mae = average(sizes), error_pos = average(sizes, residuals >= 0),
    error_neg = average(sizes, residuals < 0),
    pinball = if (!is.null(scoring$prob)) average(residuals * (scoring$prob - (residuals < 0)))
  )
}

probability_scores <- function(truth, probabilities, weights) {
  own <- probabilities[cbind(seq_along(truth), as.integer(truth))]
  c(
    brier = stats::weighted.mean((rowSums(probabilities^2) + 1) / 2 - own, weights),
    # Calibration keeps the same least probability.
    log_loss = stats::weighted.mean(-log(pmax(own, 1e-7)), weights)
  )
}

# `predicted` counts the levels of `truth`, as does `rare`, the only class whose F1 counts.
class_scores <- function(truth, predicted, weights, rare = NULL) {
  by_class <- function(weights, classes) {
    rowsum(c(weights, double(nlevels(truth))), c(classes, seq_len(nlevels(truth))))[, 1L]
  }
  hits <- by_class(weights * (predicted == as.integer(truth)), predicted)
  actual <- by_class(weights, as.integer(truth))
  f1 <- 2 * hits / (actual + by_class(weights, predicted))
  c(
    accuracy = sum(hits) / sum(actual), balanced_accuracy = mean(hits / actual, na.rm = TRUE),
    f1 = mean(f1[rare %||% TRUE], na.rm = TRUE)
  )
}

# The mean over the pairs of `classes` of the AUC of that pair's column of `decisions`.
pairwise_auc <- function(truth, decisions, classes, weights) {
  pairs <- class_pairs(classes)
  members <- split(seq_along(truth), factor(truth, classes))
  areas <- vapply(seq_len(ncol(pairs)), function(p) {
    low <- members[[pairs[1L, p]]]
    high <- members[[pairs[2L, p]]]
    share_above(decisions[high, p], weights[high], decisions[low, p], weights[low])
  }, 0)
  mean(areas, na.rm = TRUE)
}

# The chance that a value of `high` is above one of `low`, with ties as a half.
share_above <- function(high, high_weights, low, low_weights) {
  sorted <- order(low)
  below <- c(0, cumsum(low_weights[sorted]))
  beaten <- function(open) below[findInterval(high, low[sorted], left.open = open) + 1L]
  sum(high_weights * (beaten(TRUE) + beaten(FALSE))) / (2 * sum(high_weights) * sum(low_weights))
}

# One metric over the splits, for each candidate. Each split counts by the weight of its validation
# rows, and roots are taken last, so that an RMSE or an accuracy is that of all those rows together.
pool_scores <- function(metric, scores, study) {
  weights <- case_weights(study$design)
  sizes <- vapply(study$splits, function(split) sum(weights[split$test]), 0)
  power <- if (endsWith(metric, "rmse")) 2 else 1
  values <- split_scores(metric, scores)^power
  known <- !is.na(values)
  values[!known] <- 0
  drop((values %*% sizes) / (known %*% sizes))^(1 / power)
}

split_scores <- function(metric, scores) matrix(scores[, metric, ], nrow(scores))

# The chosen metric of each candidate, as a number to minimise.
candidate_errors <- function(scores, study) {
  metric <- study$scoring$metric
  errors <- metric_sign(metric) * pool_scores(metric, scores, study)
  if (all(is.na(errors))) {
    stop_sturdy("metric", c(
      "{.arg metric} {.val {metric}} is undefined on the validation rows of every fold.",
      i = "Use fewer and larger {.arg folds}, or another metric."
    ))
  }
  errors
}
