# Intervals, importance, missing values and wrong labels, beside ranger and LightGBM.
#
#   Rscript inst/bench/statistics.R DATA [--parts=intervals,importance,missing,labels] [--rows=1000]
#
# --fit=classical names the kernel, in place of the automatic fit. tables.R has the other options.

bench_folder <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(bench_folder, "common.R"))
source(file.path(bench_folder, "tables.R"))

options(mc.cores = 1L, na.action = "na.pass", width = 120L)
rows <- option("rows", 1000)

fit_table <- function(train, ...) {
  if (option("fit", "automatic") == "automatic") {
    sturdy_svm(y ~ ., train, ...)
  } else {
    sturdy_svm(y ~ ., train, kernel = kernel_rbf(), probability = is.factor(train$y), ...)
  }
}

forest <- function(train, ...) {
  ranger::ranger(y ~ ., train, ..., respect.unordered.factors = "order", num.threads = 1L, seed = 1)
}

cached <- function(key, value) {
  path <- file.path(option("cache", tempdir()), paste0(key, ".rds"))
  if (!file.exists(path)) saveRDS(value, path)
  readRDS(path)
}

# A row for each table that is `wanted`: the mean over its splits of measure(split, key).
over_tables <- function(wanted, measure) {
  paths <- table_paths()
  results <- Map(function(path, name) {
    frame <- read_table(path)
    if (wanted(frame$y)) {
      colMeans(do.call(rbind, lapply(split_seeds(frame), function(seed) {
        measure(split_table(frame, rows, seed), paste(name, rows, seed, sep = "-"))
      })))
    }
  }, paths, names(paths))
  do.call(rbind, stats::setNames(results, names(paths)))
}

# `ratios` names the columns to average geometrically.
report <- function(title, results, ratios = character()) {
  means <- colMeans(results)
  for (name in ratios) means[name] <- geometric_mean(results[, name])
  cat("\n", title, "\n", sep = "")
  print(round(rbind(results, mean = means), 3L))
}

# The width, plus 20 times the distance by which a 90% interval misses.
interval_score <- function(ends, y) {
  mean(ends[, 2L] - ends[, 1L] + 20 * pmax(ends[, 1L] - y, y - ends[, 2L], 0))
}

# The test rows are sound. "dirty" has 20% of the training responses shifted by 3 to 10 sd.
intervals <- function() {
  results <- over_tables(is.numeric, function(split, key) {
    y <- split$test$y
    dirty <- transform(split$train, y = add_outliers(y, 0.2, c(3, 10)))
    ours <- lapply(list(split$train, dirty), function(train) {
      fit <- fit_table(train)
      suppressWarnings(predict(fit, split$test, interval = "prediction", level = 0.9))[, -1L]
    })
    theirs <- cached(paste0("quantiles-", key), {
      fit <- forest(split$train, quantreg = TRUE)
      predict(fit, split$test, type = "quantiles", quantiles = c(0.05, 0.95), num.threads = 1L)
    })$predictions
    covers <- function(ends) mean(y >= ends[, 1L] & y <= ends[, 2L])
    c(
      test_rows = length(y), clean = covers(ours[[1L]]), dirty = covers(ours[[2L]]),
      ranger = covers(theirs), score = interval_score(ours[[1L]], y) / interval_score(theirs, y),
      dirty_score = interval_score(ours[[2L]], y) / interval_score(theirs, y)
    )
  })
  title <- "Coverage of 90% intervals, and their score over that of ranger on the clean rows"
  report(title, results, c("score", "dirty_score"))
}

# Friedman's first function, in which the last five of ten variables are idle.
importance <- function() {
  seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])
  results <- vapply(1:20, function(seed) {
    set.seed(seed)
    x <- matrix(stats::runif(10 * rows), rows)
    y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
    train <- data.frame(x, y = add_outliers(y + stats::rnorm(rows), 0.1, c(3, 10)))
    fitting <- seconds(fit <- fit_table(train))
    explaining <- seconds(partial_effects(fit, (ranked <- var_imp(fit)$variable)[1:6]))
    c(setequal(ranked[1:5], paste0("X", 1:5)), fitting, explaining)
  }, double(3L))
  cat(sprintf(
    "\nThe real variables lead in %d of 20 seeds. Importance and effects take %.2f of the fit.\n",
    sum(results[1L, ]), sum(results[3L, ]) / sum(results[2L, ])
  ))
}

with_gaps <- function(frame) {
  for (j in seq_len(ncol(frame) - 1L)) frame[stats::runif(nrow(frame)) < 0.2, j] <- NA
  frame
}

missing <- function() {
  compare <- function(split, key) {
    ours <- predictions_of(fit_table(split$train), split$test)
    theirs <- lightgbm_reference(split, key)$predicted
    c(ratio = score_of(ours, split$test$y) / score_of(theirs, split$test$y))
  }
  results <- over_tables(function(y) nlevels(y) <= 2L, function(split, key) {
    compare(lapply(split, with_gaps), paste0("gaps-", key))
  })
  report("RMSE or Brier score over LightGBM's, with 20% of the cells missing", results, "ratio")
  credit <- utils::read.csv(file.path(data_folder, "tables", "credit_data.csv.gz"),
    stringsAsFactors = TRUE
  )
  results <- lapply(1:3, function(seed) {
    compare(split_table(credit, rows, seed), paste("credit", rows, seed, sep = "-"))
  })
  report("The same on three splits of credit_data as it is", do.call(rbind, results), "ratio")
}

# The precision is among as many rows from the top as there are wrong labels.
labels <- function() {
  results <- over_tables(function(y) nlevels(y) == 2L, function(split, key) {
    train <- split$train
    wrong <- sample(nrow(train), round(0.05 * nrow(train)))
    train$y[wrong] <- rev(levels(train$y))[train$y[wrong]]
    precision <- function(ranking) mean(ranking[seq_along(wrong)] %in% wrong)
    votes <- cached(paste0("votes-", key), forest(train, probability = TRUE)$predictions)
    fit <- fit_table(train)
    listed <- outliers(fit)$row
    clean <- outliers(fit_table(split$train))$observed
    c(
      precision = precision(outliers(fit, all = TRUE)$row),
      ranger = precision(order(votes[cbind(seq_along(train$y), train$y)])),
      listed_wrong = mean(wrong %in% listed), listed_clean = length(clean) / nrow(train),
      of_one_class = max(table(clean) / table(split$train$y))
    )
  })
  report("5% wrong labels; and the shares that outliers() lists of them and of clean rows", results)
}

parts <- list(intervals = intervals, importance = importance, missing = missing, labels = labels)
for (part in parts[option("parts", names(parts))]) part()
