# The shared tables as a user holds them, and the LightGBM reference. Source common.R first.
#
# --half=develop|score|all  defaults were chosen on "develop", every second table by name
# --sets=a,b                only these tables
# --python=PATH             a Python with lightgbm
# --cache=FOLDER            keeps the reference's results between runs

# The files of one `half`, or of the tables that the options ask for.
table_paths <- function(half = NULL) {
  folders <- file.path(data_folder, c("regression", "classification", "tables"))
  paths <- lapply(folders, list.files, "[.]csv[.]gz$", full.names = TRUE)
  paths <- lapply(paths, function(found) sort(found[!grepl("spy_daily", found)], method = "radix"))
  develops <- unlist(lapply(paths, function(found) seq_along(found) %% 2L == 1L))
  paths <- stats::setNames(unlist(paths), sub("[.]csv[.]gz$", "", basename(unlist(paths))))
  halves <- list(develop = develops, score = !develops, all = TRUE)
  wanted <- halves[[c(half, option("half", "all"))[1L]]]
  if (is.null(half)) paths[option("sets", names(paths)[wanted])] else paths[wanted]
}

read_table <- function(path) {
  frame <- stats::na.omit(utils::read.csv(path, stringsAsFactors = TRUE))
  # The response comes last, and diamonds has a predictor that is also called y.
  names(frame) <- c(sub("^y$", "width", names(frame)[-ncol(frame)]), "y")
  if (basename(dirname(path)) == "classification") frame$y <- factor(frame$y)
  frame
}

# 80% of the rows, or at most `rows`, for training, and at most 5,000 of the rest for testing.
split_table <- function(frame, rows, seed) {
  set.seed(seed)
  order <- sample(nrow(frame))
  train <- utils::head(order, min(rows, floor(0.8 * length(order))))
  list(train = frame[train, ], test = frame[utils::head(order[-seq_along(train)], 5000L), ])
}

# Small tables are split several times, for about 1,000 test rows in all.
split_seeds <- function(frame) seq_len(min(5, ceiling(1000 / (0.2 * nrow(frame)))))

# The RMSE of numbers, or the Brier score of a matrix with a column for each class.
score_of <- function(predicted, truth) {
  if (!is.factor(truth)) {
    return(sqrt(mean((predicted - truth)^2)))
  }
  predicted <- predicted[, match(levels(truth), colnames(predicted)), drop = FALSE]
  predicted[is.na(predicted)] <- 0
  mean(rowSums((predicted - outer(truth, levels(truth), `==`))^2))
}

predictions_of <- function(fit, test) {
  suppressWarnings(predict(fit, test, type = if (is.factor(test$y)) "prob" else "response"))
}

# list(predicted, seconds). `key` names the split in the cache.
lightgbm_reference <- function(split, key) {
  kept <- file.path(option("cache", tempdir()), paste0(key, ".rds"))
  if (file.exists(kept)) {
    return(readRDS(kept))
  }
  files <- tempfile(c("train", "test", "out"), fileext = ".csv")
  y <- split$train$y
  coded <- function(frame) stats::model.matrix(y ~ . - 1, frame)
  target <- if (is.factor(y)) as.integer(y) - 1L else y
  utils::write.csv(cbind(coded(split$train), target), files[1L], row.names = FALSE, na = "nan")
  utils::write.csv(coded(split$test), files[2L], row.names = FALSE, na = "nan")
  task <- if (is.factor(y)) "classification" else "regression"
  script <- system.file("bench", "lightgbm_reference.py", package = "sturdysvm")
  seconds <- system2(option("python", "python3"), c(script, files, task), stdout = TRUE)
  predicted <- as.matrix(utils::read.csv(files[3L], header = FALSE))
  if (is.factor(y)) colnames(predicted) <- levels(y)[seq_len(ncol(predicted))]
  result <- list(predicted = drop(predicted), seconds = as.double(seconds))
  saveRDS(result, kept)
  result
}
