# The twin SVM beside glmnet: coefficient error with and without outliers, the time of a wide path,
# the default solver against iPiano, and the ranking of two classes. Only the last reads the folder.
# Rscript inst/bench/twin.R <data folder> [--parts=accuracy,speed,solvers,classes] [--first-seed=1]
#   [--threads=1] [--rows=2000], and the options of tables.R

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))
source(file.path(here, "tables.R"))

parts <- option("parts", c("accuracy", "speed", "solvers", "classes"))
seeds <- option("first-seed", 1) + 0:19
threads <- option("threads", 1)

# Five true slopes of size 1 to 2, noise of sd 0.5, and a share of y off by 15 to 30 either way.
simulate_sparse <- function(seed, rows, columns, share = 0) {
  set.seed(seed)
  signs <- function(count) sample(c(-1, 1), count, replace = TRUE)
  x <- matrix(rnorm(rows * columns), rows)
  slopes <- c(runif(5, 1, 2) * signs(5), numeric(columns - 5))
  y <- drop(x %*% slopes) + rnorm(rows, sd = 0.5)
  dirty <- sample(rows, share * rows)
  y[dirty] <- y[dirty] + runif(length(dirty), 15, 30) * signs(length(dirty))
  list(x = x, y = y, slopes = slopes)
}

if ("accuracy" %in% parts) {
  cat("Mean distance from the true slopes; 100 rows, 200 features, 20 seeds\n")
  for (share in c(0, 0.1)) {
    errors <- rowMeans(vapply(seeds, function(seed) {
      set <- simulate_sparse(seed, 100, 200, share)
      error <- function(...) sqrt(sum((as.vector(coef(...))[-1] - set$slopes)^2))
      lasso <- glmnet::cv.glmnet(set$x, set$y)
      twin <- twin_svm(set$x, set$y, threads = threads)
      c(error(twin), error(lasso, s = "lambda.min"), error(lasso, s = "lambda.1se"))
    }, numeric(3)))
    cat(sprintf(
      "%3.0f%% outliers: twin_svm %.3f, cv.glmnet %.3f at lambda.min (ratio %.2f), %.3f at %s\n",
      100 * share, errors[1], errors[2], errors[1] / errors[2], errors[3],
      sprintf("lambda.1se (ratio %.2f)", errors[1] / errors[3])
    ))
  }
}

# `twin` and `peer` come from timed().
compare <- function(what, twin, peer, peer_name) {
  cat(sprintf(
    "%-28s twin_svm %.3f s (%d values), %s %.3f s, ratio %.3g\n", what, twin$seconds,
    nrow(twin$value$path), peer_name, peer$seconds, twin$seconds / peer$seconds
  ))
  invisible(list(twin$value, peer$value))
}

if ("speed" %in% parts) {
  cat("200 rows, 20,000 features\n")
  loadNamespace("glmnet")
  set <- simulate_sparse(seeds[1], 200, 20000)
  cases <- list(
    "path" = set$y, "path, 10% outliers" = simulate_sparse(seeds[1], 200, 20000, 0.1)$y,
    "path, two classes" = factor(set$y > 0)
  )
  for (what in names(cases)) {
    y <- cases[[what]]
    compare(
      what, timed(function() twin_svm(set$x, y, select = "bic", threads = threads)),
      timed(function() glmnet::glmnet(set$x, y, if (is.factor(y)) "binomial" else "gaussian")),
      "glmnet"
    )
  }
  dirty <- cases[[2]]
  lambda <- twin_svm(set$x, dirty, features = 1)$path$lambda[1] * 0.01^(0:99 / 99)
  compare(
    "10% outliers, to the end",
    timed(function() twin_svm(set$x, dirty, lambda = lambda, select = "bic", threads = threads)),
    timed(function() glmnet::glmnet(set$x, dirty)), "glmnet"
  )
  compare(
    "5-fold cross-validation", timed(function() twin_svm(set$x, set$y, threads = threads)),
    timed(function() glmnet::cv.glmnet(set$x, set$y, nfolds = 5)), "cv.glmnet"
  )
}

if ("solvers" %in% parts) {
  set <- simulate_sparse(seeds[1], 100, 200, 0.1)
  fit_by <- function(solver) {
    function() twin_svm(set$x, set$y, lambda = 0.1, solver = solver, threads = threads)
  }
  fits <- compare("one lambda, 100 x 200", timed(fit_by("auto")), timed(fit_by("ipiano")), "iPiano")
  cat(sprintf("objectives %.7f and %.7f\n", fits[[1]]$path$objective, fits[[2]]$path$objective))
}

# The test AUC and Brier score of both, each with lambda from five folds.
two_classes <- function(split) {
  second <- as.integer(factor(split$test$y, sort(unique(split$train$y)))) == 2L
  x <- stats::model.matrix(y ~ ., rbind(split$train, split$test))[, -1L]
  train <- seq_len(nrow(split$train))
  lasso <- glmnet::cv.glmnet(x[train, ], factor(split$train$y), family = "binomial", nfolds = 5)
  twin <- twin_svm(y ~ ., split$train, threads = threads)
  chances <- cbind(
    twin = predict(twin, split$test, "prob")[, 2L],
    glmnet = drop(predict(lasso, x[-train, ], s = "lambda.min", type = "response"))
  )
  ranks <- apply(chances, 2L, rank)[second, , drop = FALSE]
  c(
    auc = (colMeans(ranks) - (sum(second) + 1) / 2) / sum(!second),
    brier = colMeans((chances - second)^2)
  )
}

if ("classes" %in% parts) {
  scores <- do.call(rbind, lapply(table_paths(), function(path) {
    frame <- read_table(path)
    if (nlevels(frame$y) == 2L) {
      splits <- lapply(split_seeds(frame), split_table, frame = frame, rows = option("rows", 2000))
      rowMeans(suppressMessages(suppressWarnings(sapply(splits, two_classes))), na.rm = TRUE)
    }
  }))
  scores <- cbind(
    scores,
    auc_gain = scores[, 1L] - scores[, 2L], brier_ratio = scores[, 3L] / scores[, 4L]
  )
  print(round(rbind(scores, mean = colMeans(scores)), 3L))
}
