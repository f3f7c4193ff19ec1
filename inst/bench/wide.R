# Hinge fits on wide dense data, such as embeddings, beside oneDAL. Both use one thread, and the
# seconds are CPU time. Give a Python with scikit-learn-intelex, or none to time this package alone.
#
#   Rscript inst/bench/wide.R DATA --python=PYTHON --rows=9000 --features=150,512 --classes=2,10

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

# Overlapping classes of three clusters each in 32 dimensions, which noisy features mix.
simulate_embeddings <- function(rows, features, classes) {
  set.seed(1)
  normal <- function(rows, columns) matrix(stats::rnorm(rows * columns), rows)
  size <- rows + 1000L
  cluster <- sample(3L * classes, size, replace = TRUE)
  hidden <- 0.6 * normal(3L * classes, 32L)[cluster, ] + normal(size, 32L)
  x <- scale(hidden %*% normal(32L, features) + 4 * normal(size, features))[, ]
  y <- factor(cluster %% classes)
  train <- seq_len(rows)
  list(x = x[train, ], y = y[train], test_x = x[-train, ], test_y = y[-train])
}

time_onedal <- function(split, python) {
  path <- withr::local_tempfile()
  writeBin(c(rbind(split$x, split$test_x), as.integer(c(split$y, split$test_y))), path)
  script <- file.path(here, "onedal_svm.py")
  printed <- system2(python, c(script, path, dim(split$x), 1, TRUE, 1, "--cpu"), stdout = TRUE)
  scan(text = printed[length(printed)], quiet = TRUE)
}

compare <- function(rows, features, classes) {
  split <- simulate_embeddings(rows, features, classes)
  start <- proc.time()
  runs <- 0
  fit <- timed(function() {
    runs <<- runs + 1
    sturdy_svm(split$x, split$y,
      loss = loss_hinge(), kernel = kernel_rbf(1 / features), cost = 1, scale = FALSE, threads = 1
    )
  })
  seconds <- sum((proc.time() - start)[1:2]) / runs
  python <- option("python", "")
  theirs <- if (nzchar(python)) time_onedal(split, python) else rep(NA, 3L)
  data.frame(
    rows, features, classes,
    support = length(fit$value$support), seconds, onedal = theirs[1L],
    times = theirs[1L] / seconds,
    error = test_error(predict(fit$value, split$test_x), split$test_y), onedal_error = theirs[3L]
  )
}

cases <- expand.grid(
  features = option("features", c(150L, 512L, 1024L)), classes = option("classes", c(2L, 10L)),
  rows = option("rows", 9000L)
)
results <- Map(compare, cases$rows, cases$features, cases$classes)
print(do.call(rbind, results), digits = 3L, row.names = FALSE)
