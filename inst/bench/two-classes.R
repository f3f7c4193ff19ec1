# Ranking and probabilities on the two-class sets and tables, by stratified three-fold validation.
#   Rscript inst/bench/two-classes.R DATA [--parts=ranking,probabilities] [--sets=a,b] [--rows=N]
#
# ranking        the AUC of the linear default beside that of logistic regression.
# probabilities  for every loss and two kernels, the mean probability less the observed rate, and
#                the Brier score over that of glm() on the same cross-validated decision values.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

read_folded <- function(name, rows) {
  path <- Sys.glob(file.path(data_folder, "*", paste0(name, ".csv.gz")))
  data <- stats::na.omit(utils::read.csv(path, stringsAsFactors = TRUE))
  set.seed(1)
  data <- droplevels(data[sample(nrow(data), min(rows, nrow(data))), ])
  data$y <- as.integer(factor(data$y)) == 2L
  split(data, rank(data$y, ties.method = "first") %% 3L)
}

# A fold may meet a rare level that the others lack, and glm() may meet separated classes.
over_folds <- function(folds, score) {
  lapply(1:3, function(k) suppressWarnings(score(do.call(rbind, folds[-k]), folds[[k]])))
}

logistic <- function(x, y, new_x) {
  slopes <- stats::glm.fit(x, y, family = stats::binomial())$coefficients
  stats::plogis(drop(new_x %*% replace(slopes, is.na(slopes), 0)))
}

ranking <- function(name) {
  auc <- function(scores, y) (mean(rank(scores)[y]) - (sum(y) + 1) / 2) / sum(!y)
  areas <- over_folds(read_folded(name, option("rows", 10000L)), function(train, test) {
    fit <- sturdy_svm(y ~ ., train, kernel = kernel_linear(), threads = 1)
    peer <- logistic(stats::model.matrix(y ~ ., train), train$y, stats::model.matrix(y ~ ., test))
    c(ours = auc(predict(fit, test, type = "decision"), test$y), logistic = auc(peer, test$y))
  })
  areas <- Reduce(`+`, areas) / 3
  c(areas, difference = areas[[1L]] - areas[[2L]])
}

# The default comes first.
losses <- list(
  loss_baen(p = 1), loss_baen(), loss_hinge(), loss_hinge(2), loss_squared(), loss_pinball(),
  loss_als(), loss_aen(), loss_bq(), loss_bals(), loss_bls(), loss_tipl(), loss_ramp(),
  loss_roboss(), loss_aroboss()
)

calibration <- function(folds, loss, kernel) {
  held <- do.call(rbind, over_folds(folds, function(train, test) {
    fit <- sturdy_svm(y ~ ., train, loss = loss, kernel = kernel, probability = TRUE, threads = 1)
    decisions <- cbind(1, predict(fit, test, type = "decision"))
    peer <- logistic(cbind(1, fit$held_out$decision), train$y[fit$held_out$rows], decisions)
    cbind(predict(fit, test, type = "prob")[, 2L], peer) - test$y
  }))
  c(bias = mean(held[, 1L]), brier_ratio = mean(held[, 1L]^2) / mean(held[, 2L]^2))
}

probabilities <- function(name) {
  folds <- read_folded(name, option("rows", 1500L))
  scores <- do.call(cbind, lapply(list(kernel_rbf(), kernel_linear()), function(kernel) {
    vapply(losses, calibration, double(2L), folds = folds, kernel = kernel)
  }))
  default <- scores[, c(1L, length(losses) + 1L)]
  c(
    largest_bias = max(abs(scores["bias", ])), biased = sum(abs(scores["bias", ]) > 0.02),
    mean_ratio = mean(scores["brier_ratio", ]), largest_ratio = max(scores["brier_ratio", ]),
    worse = sum(scores["brier_ratio", ] > 1.02),
    default_bias = max(abs(default["bias", ])), default_ratio = max(default["brier_ratio", ])
  )
}

usual_sets <- setdiff(
  c(data_names("classification"), data_names("tables")),
  c("dry_bean", "letter", "ames", "diamonds")
)
parts <- list(ranking = ranking, probabilities = probabilities)
for (part in option("parts", names(parts))) {
  results <- do.call(rbind, sapply(option("sets", usual_sets), parts[[part]], simplify = FALSE))
  print(round(rbind(results, mean = colMeans(results)), 4L))
}
