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
  if (is.factor(truth)) {
    mean(as.character(predicted) != truth)
  } else {
    sqrt(mean((predicted - truth)^2))
  }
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

# The tracking files that are scored. The other two have bad ticks in their second halves.
scored_files <- c(
  indtrack1 = "indtrack1_hangseng_weekly_prices", indtrack2 = "indtrack2_dax100_weekly_prices",
  indtrack4 = "indtrack4_sp100_weekly_prices", indtrack6 = "indtrack6_sp500_weekly_prices",
  sp500_2010 = "sp500_2010_daily_returns", sp500_2013 = "sp500_2013_2018_daily_prices",
  sse50 = "sse50_2025_daily_returns"
)

# Returns, with the index in the first column.
read_returns <- function(file, folder) {
  frame <- utils::read.csv(file.path(folder, "tracking", paste0(file, ".csv.gz")))
  values <- as.matrix(frame[names(frame) != "date"])
  if (grepl("prices", file)) values[-1L, ] / values[-nrow(values), ] - 1 else values
}

# The periods in which some price is off by half or more for one period, and those that follow them.
bad_tick_periods <- function(returns) {
  logs <- log1p(returns)
  first <- logs[-nrow(logs), ]
  ticks <- rowSums(abs(first) > log(1.5) & abs(first + logs[-1L, ]) < abs(first) / 5) > 0
  c(ticks, FALSE) | c(FALSE, ticks)
}

split_returns <- function(returns, split) {
  half <- nrow(returns) %/% 2L
  last <- switch(split, test = c(half, nrow(returns)), validation = c(round(0.6 * half), half))
  list(train = returns[seq_len(last[1L]), ], test = returns[(last[1L] + 1L):last[2L], ])
}
