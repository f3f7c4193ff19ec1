# Shared by the benchmarks. Each takes the data folder as its first argument. That folder has
# regression/, classification/ and tracking/, with a gzipped CSV per data set and the target in `y`.

library(sturdysvm)

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 0L) stop("Give the data folder as the first argument.")
data_folder <- arguments[1L]

# The value of an argument such as --threads=2.
option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), arguments, value = TRUE)
  if (length(given) == 0L) {
    return(default)
  }
  methods::as(strsplit(sub("^[^=]*=", "", given[1L]), ",")[[1L]], class(default))
}

data_names <- function(task) {
  names <- sub("[.]csv[.]gz$", "", list.files(file.path(data_folder, task), "[.]csv[.]gz$"))
  setdiff(names, "spy_daily_1993_2020")
}

# The complete rows of a data set as list(x, y), with factors coded as e1071 codes them.
read_set <- function(name) {
  task <- if (name %in% data_names("regression")) "regression" else "classification"
  path <- file.path(data_folder, task, paste0(name, ".csv.gz"))
  frame <- stats::na.omit(utils::read.csv(path, stringsAsFactors = TRUE))
  x <- stats::model.matrix(y ~ . - 1, frame)
  rownames(x) <- NULL
  list(x = x, y = if (task == "regression") frame$y else factor(frame$y))
}

# Shuffles a set into 80% of the rows, or at most `rows`, for training, and at most `test_rows` of
# the rest. Columns that are constant in training go, since one would switch e1071's scaling off.
split_set <- function(set, rows = Inf, test_rows = Inf, seed = 1) {
  set.seed(seed)
  order <- sample(nrow(set$x))
  train <- utils::head(order, min(rows, floor(0.8 * length(order))))
  test <- utils::head(order[-seq_along(train)], min(test_rows, length(order)))
  varies <- apply(set$x[train, , drop = FALSE], 2L, function(column) any(column != column[1L]))
  list(
    x = set$x[train, varies, drop = FALSE], y = set$y[train],
    test_x = set$x[test, varies, drop = FALSE], test_y = set$y[test]
  )
}

# Scales the columns, and a numeric y, by the training rows' mean and sd.
standardise <- function(split) {
  x <- scale(split$x)
  split$test_x <- scale(split$test_x, attr(x, "scaled:center"), attr(x, "scaled:scale"))[, ]
  split$x <- x[, ]
  if (is.numeric(split$y)) {
    split$test_y <- (split$test_y - mean(split$y)) / stats::sd(split$y)
    split$y <- (split$y - mean(split$y)) / stats::sd(split$y)
  }
  split
}

# The RMSE, or for classes the share misclassified.
test_error <- function(predicted, truth) {
  if (is.factor(truth)) mean(as.character(predicted) != truth) else sqrt(mean((predicted - truth)^2))
}

# The value of `run()` and its median time over as many runs as fit in `budget` seconds.
timed <- function(run, budget = 1) {
  times <- numeric()
  while (sum(times) < budget && length(times) < 200L) {
    start <- Sys.time()
    value <- run()
    times <- c(times, as.double(Sys.time() - start, units = "secs"))
  }
  list(value = value, seconds = stats::median(times))
}

geometric_mean <- function(values) exp(mean(log(values)))
