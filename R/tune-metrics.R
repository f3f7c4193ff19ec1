# The metrics of each task, the default first.
task_metrics <- list(
  regression = c("capped_rmse", "rmse", "mae", "error_pos", "error_neg"),
  classification = c("accuracy", "balanced_accuracy", "f1", "auc")
)

# The `metric` to choose by, and what the metrics need: the `cap` on residuals, and the `prob` of a
# quantile regression.
resolve_scoring <- function(metric, design, spec, tuned) {
  metrics <- task_metrics[[design$task]]
  prob <- as.list(loss_parameters(spec$loss))[["prob"]]
  if ("prob" %in% tuned) prob <- NULL
  if (!is.null(prob)) metrics <- c("pinball", metrics)
  if (is.character(spec$class_weights)) metrics <- union("balanced_accuracy", metrics)
  list(
    metric = check_choice(metric %||% metrics[1L], metrics, "metric"), prob = prob,
    cap = if (design$task == "regression") residual_cap(design, spec)
  )
}

# A multiple of the sd of the responses that a rough fit under the default loss keeps. Their MAD
# would be too small for a skewed response, whose tail the predictors explain.
residual_cap <- function(design, spec) {
  pilot <- svm_spec(kernel = spec$kernel, control = svm_control(0.05), threads = spec$threads)
  pilot$rank <- spec$rank
  2.5 * train_machines(design, settle_spec(pilot, design))[[1L]]$y_scale
}

# The factor that turns a metric into one to minimise.
metric_sign <- function(metric) if (metric %in% task_metrics$classification) -1 else 1

# A row of metrics for each cost (see predict_path()). One that the rows leave undefined is NaN.
score_predictions <- function(predictions, test, scoring) {
  weights <- case_weights(test)
  if (!is.factor(test$y)) {
    return(regression_scores(test$y - predictions$values, weights, scoring))
  }
  known <- match(predictions$levels, levels(test$y))
  t(vapply(seq_len(ncol(predictions$values)), function(k) {
    c(
      class_scores(test$y, known[predictions$values[, k]], weights),
      auc = pairwise_auc(as.integer(test$y), predictions$decisions[[k]], known, weights)
    )
  }, double(4L)))
}

regression_scores <- function(residuals, weights, scoring) {
  average <- function(values, rows = array(TRUE, dim(values))) {
    colSums(weights * rows * values) / colSums(weights * rows)
  }
  sizes <- abs(residuals)
  cbind(
    capped_rmse = sqrt(average(pmin(sizes, scoring$cap)^2)), rmse = sqrt(average(sizes^2)),
    mae = average(sizes), error_pos = average(sizes, residuals >= 0),
    error_neg = average(sizes, residuals < 0),
    pinball = if (!is.null(scoring$prob)) average(residuals * (scoring$prob - (residuals < 0)))
  )
}

# `predicted` counts the levels of `truth`.
class_scores <- function(truth, predicted, weights) {
  by_class <- function(weights, classes) {
    rowsum(c(weights, double(nlevels(truth))), c(classes, seq_len(nlevels(truth))))[, 1L]
  }
  hits <- by_class(weights * (predicted == as.integer(truth)), predicted)
  actual <- by_class(weights, as.integer(truth))
  f1 <- 2 * hits / (actual + by_class(weights, predicted))
  c(
    accuracy = sum(hits) / sum(actual), balanced_accuracy = mean(hits / actual, na.rm = TRUE),
    f1 = mean(if (length(f1) == 2L) f1[2L] else f1, na.rm = TRUE)
  )
}

# The mean over the pairs of `classes` of the AUC of that pair's column of `decisions`.
pairwise_auc <- function(truth, decisions, classes, weights) {
  if (is.null(decisions)) {
    return(NaN)
  }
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
  replace(errors, is.na(errors), max(errors, na.rm = TRUE))
}
