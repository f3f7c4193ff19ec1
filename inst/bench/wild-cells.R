# What wild cells in one feature cost a default fit, and what robust scaling costs on clean data.
# Rscript inst/bench/wild-cells.R DATA_FOLDER [--sets=ccpp,magic] [--sizes=10,100] [--seed=1]
#   [--peer=FALSE]
#
# Of 1,000 training rows, 5% get a cell moved by `size` sd, upwards or either way, in the feature
# that correlates most with the response. Figures are test errors over that of the clean fit, and
# under "clean", the clean fit's over that with scale = "sd". The last line is e1071's own ratio.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

sets <- option("sets", c(
  "ccpp", "concrete", "airfoil", "abalone", "grid_stability", "wine_quality_red", "ailerons", "pol",
  "kin8nm", "cpu_act", "california_housing", "protein_casp", "spambase", "magic", "phoneme"
))
cases <- expand.grid(sides = 1:2, size = option("sizes", c(10, 20, 50, 100, 1e4, 1e12)))
labels <- paste0(sprintf("%g", cases$size), c("+", "+-")[cases$sides])

contaminate <- function(split, size, sides) {
  x <- split$x
  feature <- which.max(abs(stats::cor(x, as.numeric(split$y))))
  rows <- sample(nrow(x), nrow(x) / 20)
  signs <- sample(c(1, -1)[seq_len(sides)], length(rows), replace = TRUE)
  x[rows, feature] <- x[rows, feature] + signs * size * stats::sd(x[, feature])
  x
}

measure <- function(name) {
  split <- split_set(read_set(name), rows = 1000, test_rows = 2000, seed = option("seed", 1))
  error <- function(x, fit, ...) {
    test_error(predict(fit(x, split$y, ...), split$test_x), split$test_y)
  }
  wild <- Map(contaminate, list(split), cases$size, cases$sides)
  clean <- error(split$x, sturdy_svm, threads = 1)
  list(
    ours = c(
      clean = clean / error(split$x, sturdy_svm, threads = 1, scale = "sd"),
      stats::setNames(vapply(wild, error, 0, sturdy_svm, threads = 1) / clean, labels)
    ),
    peer = if (option("peer", TRUE)) {
      c(1, vapply(wild, error, 0, e1071::svm, fitted = FALSE) / error(split$x, e1071::svm))
    }
  )
}

results <- lapply(stats::setNames(nm = sets), measure)
ratios <- function(who) do.call(rbind, lapply(results, `[[`, who))
means <- function(table) if (!is.null(table)) apply(table, 2L, geometric_mean)
options(width = 120)
print(round(
  rbind(ratios("ours"), "geometric mean" = means(ratios("ours")), e1071 = means(ratios("peer"))), 2
))
