# The automatic fit beside cross-validated LightGBM, on clean and dirty tables.
#
#   Rscript inst/bench/accuracy.R DATA --python=PATH [--rows=300,1500,8000] [--splits=5]
#     [--parts=clean,large,million,errors,labels,linear]
#
# Every ratio is ours over the other's, so below 1 is better. tables.R has the other options. Times
# need an idle machine, two threads and an empty cache.

bench_folder <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(bench_folder, "common.R"))
source(file.path(bench_folder, "tables.R"))

options(width = 120L)
tables <- lapply(table_paths(), read_table)
has_classes <- vapply(tables, function(frame) is.factor(frame$y), NA)

automatic <- function(train) suppressMessages(sturdy_svm(y ~ ., train, threads = 2L))
test_score <- function(fit, split) score_of(predictions_of(fit, split$test), split$test$y)

# The sums of measure(split, key) over a table's splits, a row for each table.
measure_tables <- function(names, rows, measure, seeds = split_seeds) {
  t(sapply(names, function(name) {
    rowSums(sapply(seeds(tables[[name]]), function(seed) {
      split <- split_table(tables[[name]], rows, seed)
      measure(split, paste(name, nrow(split$train), seed, sep = "-"))
    }))
  }))
}

beside_reference <- function(split, key) {
  reference <- lightgbm_reference(split, key)
  run <- timed(function() automatic(split$train), budget = 1e-9)
  c(
    ours = test_score(run$value, split), theirs = score_of(reference$predicted, split$test$y),
    our_time = run$seconds, their_time = reference$seconds,
    listed = nrow(outliers(run$value)), rows = nrow(split$train)
  )
}

# Prints the tables, and their geometric means by task and half. Shares get plain means.
report <- function(title, results, shares = character()) {
  cat("\n==", title, "\n")
  print(round(results, 3L))
  names <- rownames(results)
  if (!all(names %in% names(tables))) {
    return(print(round(apply(results, 2L, geometric_mean), 3L)))
  }
  task <- ifelse(has_classes[names], "classes", "numbers")
  half <- ifelse(names %in% names(table_paths("develop")), "develop", "score")
  groups <- c(split(names, paste(task, half)), split(names, task), list(all = names))
  print(round(t(sapply(groups, function(own) {
    sapply(colnames(results), function(column) {
      (if (column %in% shares) mean else geometric_mean)(results[own, column])
    })
  })), 3L))
}

report_beside <- function(title, sums) {
  report(title, shares = "listed", cbind(
    error = sums[, "ours"] / sums[, "theirs"], time = sums[, "our_time"] / sums[, "their_time"],
    listed = sums[, "listed"] / sums[, "rows"]
  ))
}

parts <- list()

parts$clean <- function() {
  for (rows in option("rows", c(300, 1500, 8000))) {
    names <- names(Filter(function(frame) rows <= 1500 || 0.8 * nrow(frame) >= 8000, tables))
    seeds <- function(frame) utils::head(split_seeds(frame), option("splits", 5))
    title <- paste("Clean tables, at most", rows, "rows")
    report_beside(title, measure_tables(names, rows, beside_reference, seeds))
  }
}

# No shared table has 100,000 rows, so these are simulated.
parts$large <- function() {
  set.seed(1)
  size <- 105000
  x <- matrix(stats::runif(10 * size), size)
  friedman <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
  cells <- as.data.frame(lapply(c(a = 8, b = 5, c = 3), function(levels) {
    factor(sample(levels, size, TRUE))
  }))
  effect <- stats::rnorm(120)[interaction(cells)]
  frames <- list(
    numbers = data.frame(x, y = friedman + stats::rnorm(size)),
    classes = data.frame(x, y = factor(friedman + stats::rnorm(size) > 14)),
    few_distinct_numbers = data.frame(cells, y = effect + stats::rnorm(size)),
    few_distinct_classes = data.frame(cells, y = factor(effect + stats::rlogis(size) > 0))
  )
  sums <- t(sapply(names(frames), function(name) {
    frame <- frames[[name]]
    beside_reference(list(train = frame[1:1e5, ], test = frame[-(1:1e5), ]), name)
  }))
  report("100,000 rows", cbind(
    error = sums[, "ours"] / sums[, "theirs"], time = sums[, "our_time"] / sums[, "their_time"],
    seconds = sums[, "our_time"]
  ))
}

parts$million <- function() {
  cat("\n== A million rows by 10, in a process of its own\n")
  print(callr::r(function() {
    set.seed(1)
    x <- matrix(stats::runif(1e7), 1e6)
    y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + stats::rnorm(1e6)
    seconds <- system.time(sturdysvm::sturdy_svm(x, y, threads = 2L))[["elapsed"]]
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    c(seconds = seconds, peak_gb = as.double(gsub("\\D", "", peak)) * 1024 / 1e9)
  }))
}

# Each error is over that of our own fit to the rows that were left sound.
with_errors <- function(split, key) {
  train <- split$train
  first <- function(share) seq_len(share * nrow(train))
  sound <- function(share) test_score(automatic(train[-first(share), ]), split)
  raised <- function(share, low, high) {
    rows <- first(share)
    train$y[rows] <- train$y[rows] + stats::runif(length(rows), low, high)
    automatic(train)
  }
  spread <- stats::sd(train$y)
  noise <- sound(0.2)
  slight <- raised(0.2, 6 * noise, 10 * noise)
  c(
    sound_20 = noise, sound_30 = sound(0.3), slight = test_score(slight, split),
    gross_20 = test_score(raised(0.2, 3 * spread, 10 * spread), split),
    gross_30 = test_score(raised(0.3, 3 * spread, 10 * spread), split),
    found = sum(first(0.2) %in% outliers(slight)$row), planted = length(first(0.2))
  )
}

parts$errors <- function() {
  for (rows in c(100, 1500)) {
    seeds <- function(frame) if (rows == 100) 1:3 else split_seeds(frame)
    sums <- measure_tables(names(which(!has_classes)), rows, with_errors, seeds)
    report(paste("Raised responses, at most", rows, "rows"), shares = "listed", cbind(
      `20% by 3-10 sd` = sums[, "gross_20"] / sums[, "sound_20"],
      `30% by 3-10 sd` = sums[, "gross_30"] / sums[, "sound_30"],
      `20% by 6-10 noise sd` = sums[, "slight"] / sums[, "sound_20"],
      listed = sums[, "found"] / sums[, "planted"]
    ))
  }
  # Under a convex loss the machine keeps every row.
  sums <- measure_tables(names(which(!has_classes)), 1500, function(split, key) {
    plain <- sturdy_svm(y ~ ., split$train, kernel = kernel_learned(), loss = loss_squared())
    fit <- automatic(split$train)
    c(test_score(fit, split), test_score(plain, split), sum(fitted(fit)), sum(split$train$y))
  })
  report("Clean tables", cbind(
    `over the squared loss` = sums[, 1L] / sums[, 2L], `fitted total` = abs(sums[, 3L] / sums[, 4L])
  ))
}

parts$labels <- function() {
  sums <- measure_tables(names(which(has_classes)), 1500, function(split, key) {
    split$train$y <- flip_labels(split$train$y, 0.2)
    theirs <- lightgbm_reference(split, paste0(key, "-flipped"))$predicted
    ours <- suppressWarnings(predict(automatic(split$train), split$test))
    c(test_error(ours, split$test$y), test_error(colnames(theirs)[max.col(theirs)], split$test$y))
  })
  report("20% of labels flipped", cbind(error = sums[, 1L] / sums[, 2L]))
}

textbook_sets <- list(
  starsCYG = log.light ~ log.Te, hbk = Y ~ ., wood = y ~ ., coleman = Y ~ ., salinity = Y ~ .,
  telef = Calls ~ Year, aircraft = Y ~ ., delivery = delTime ~ ., phosphor = plant ~ .,
  Animals2 = log(brain) ~ log(body), pension = Reserves ~ Income, education = Y ~ X1 + X2 + X3,
  pilot = Y ~ X, kootenay = Newgate ~ Libby
)

parts$linear <- function() {
  set.seed(1)
  cat("\n== Outliers of a linear fit\n")
  print(t(sapply(names(textbook_sets), function(name) {
    frame <- getExportedValue("robustbase", name)
    weights <- suppressWarnings(robustbase::lmrob(textbook_sets[[name]], frame))$rweights
    theirs <- which(weights < 0.1 / length(weights))
    ours <- outliers(sturdy_svm(textbook_sets[[name]], frame, kernel = kernel_linear()))$row
    c(lmrob = length(theirs), both = sum(theirs %in% ours), ours_only = sum(!ours %in% theirs))
  })))
  cat("\n== Test RMSE of diamonds' log price, with 20% of the prices tripled\n")
  formula <- log(y) ~ log(carat) + cut + color + clarity + depth + table
  print(sapply(c(`1,500 rows` = 1500, `8,000 rows` = 8000), function(rows) {
    split <- split_table(read_table(table_paths("all")[["diamonds"]]), rows, 1L)
    split$train$y <- split$train$y * ifelse(seq_len(rows) <= rows / 5, 3, 1)
    fits <- list(
      ours = sturdy_svm(formula, split$train, kernel = kernel_linear()),
      lmrob = robustbase::lmrob(formula, split$train)
    )
    sapply(fits, function(fit) score_of(predict(fit, split$test), log(split$test$y)))
  }))
}

for (part in option("parts", names(parts))) parts[[part]]()
