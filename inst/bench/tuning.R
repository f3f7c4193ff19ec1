# Measures tune_svm() on four counts.
#   Rscript inst/bench/tuning.R DATA [--parts=speed,outliers,bayes,screen]
#     [--sets=a,b] [--rows=N]
#
# speed     a 10 by 10 grid with 5 folds beside e1071::tune.svm, which takes minutes.
#           --cache=FOLDER keeps the peer's results for later runs.
# outliers  the test RMSE of the default tuning, with a fifth of the training responses raised, over
#           that of the candidate that is best on the clean test rows.
# bayes     the best score of 30 Bayesian rounds over that of a full grid of three parameters.
# screen    the default search beside the same grid in full: processor time and test error.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

threads <- option("threads", 2L)


peer_tuning <- function(name, split, grid) {
  path <- file.path(option("cache", tempdir()), sprintf("%s-%d.rds", name, nrow(split$x)))
  if (!file.exists(path)) {
    set.seed(1)
    time <- system.time(peer <- e1071::tune.svm(split$x, split$y,
      cost = grid$cost, gamma = grid$gamma, tunecontrol = e1071::tune.control(cross = 5)
    ))
    saveRDS(c(peer[c("performances", "train.ind")], seconds = time[["user.self"]]), path)
  }
  readRDS(path)
}

speed <- function(name) {
  split <- split_set(read_set(name), option("rows", 2000L))
  grid <- list(cost = 2^(-2:7), gamma = 2^(-7:2))
  peer <- peer_tuning(name, split, grid)
  classes <- is.factor(split$y)
  ours <- timed(function() {
    tune_svm(split$x, split$y,
      loss = if (classes) loss_hinge() else loss_epsilon(0.1), scale = "sd", grid = grid,
      folds = lapply(peer$train.ind, setdiff, x = seq_along(split$y)), threads = threads,
      probability = FALSE
    )
  }, budget = 4)
  both <- merge(ours$value$results, peer$performances)
  errors <- if (classes) 1 - both$accuracy else both$rmse^2
  c(
    e1071 = peer$seconds, sturdysvm = ours$seconds, times_faster = peer$seconds / ours$seconds,
    largest_relative_difference = max(abs(errors / both$error - 1))
  )
}

outliers_regret <- function(name) {
  split <- split_set(read_set(name), option("rows", 1000L), 3000L)
  dirty <- seq_len(length(split$y) / 5)
  split$y[dirty] <- split$y[dirty] + stats::runif(length(dirty), 3, 10) * stats::sd(split$y)
  tuned <- tune_svm(split$x, split$y, threads = threads)
  # The same candidates, trained on all the training rows and scored on the test rows.
  train <- seq_along(split$y)
  oracle <- tune_svm(rbind(split$x, split$test_x), c(split$y, split$test_y),
    grid = tuned$results[names(tuned$best)], metric = "rmse", threads = threads,
    folds = list(length(train) + seq_along(split$test_y))
  )$results$rmse
  c(
    default = test_error(predict(tuned, split$test_x), split$test_y),
    by_mae = oracle[which.min(tuned$results$mae)], by_rmse = oracle[which.min(tuned$results$rmse)]
  ) / min(oracle)
}

bayes_regret <- function(name) {
  split <- split_set(read_set(name), option("rows", 500L))
  folds <- rep_len(1:5, length(split$y))
  best_score <- function(search) {
    min(tune_svm(split$x, split$y,
      loss = loss_epsilon(), folds = folds, metric = "rmse", search = search, threads = threads,
      grid = list(cost = 2^(-2:7), gamma = 2^(-7:2), epsilon = c(0.01, 0.03, 0.1, 0.3, 1))
    )$results$rmse)
  }
  seeds <- c(seed_1 = 1, seed_2 = 2, seed_3 = 3)
  vapply(seeds, function(seed) withr::with_seed(seed, best_score("bayes")), 0) / best_score("grid")
}

screening <- function(name) {
  split <- split_set(read_set(name), option("rows", 1100L), 3000L)
  search <- function(grid) {
    set.seed(1)
    time <- system.time(tuned <- tune_svm(split$x, split$y, grid = grid, threads = threads))
    list(
      grid = tuned$results[names(tuned$best)], seconds = sum(time[1:2]),
      error = test_error(predict(tuned, split$test_x), split$test_y)
    )
  }
  screened <- search(NULL)
  full <- suppressWarnings(search(screened$grid))
  c(times_faster = full$seconds / screened$seconds, error_ratio = screened$error / full$error)
}

usual_sets <- c(
  "parkinsons_telemonitoring", "grid_stability", "wine_quality_red", "2dplanes", "protein_casp",
  "concrete", "airfoil", "ccpp"
)
parts <- list(speed = speed, outliers = outliers_regret, bayes = bayes_regret, screen = screening)
for (part in option("parts", names(parts))) {
  sets <- option("sets", if (part == "speed") "ccpp" else usual_sets)
  cat("\n", part, "\n", sep = "")
  print(do.call(rbind, sapply(sets, parts[[part]], simplify = FALSE)), digits = 4L)
}
