# What wild cells in one feature cost a default fit, and what robust scaling costs on clean data.
# Rscript inst/bench/wild-cells.R DATA_FOLDER [--sets=ccpp,magic] [--sizes=10,100] [--seed=1]
#   [--peer=FALSE] [--convex=TRUE]
#
# Of 1,000 training rows, 5% get a cell moved by `size` sd in the feature that correlates most with
# the response: upwards (+), either way (+-), or times a normal draw (~). Figures are test errors
# over that of the clean fit, and under "clean", the clean fit's over that with scale = "sd". The
# last line is e1071's own ratio.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

sets <- option("sets", c(
  "ccpp", "concrete", "airfoil", "abalone", "grid_stability", "wine_quality_red", "ailerons", "pol",
  "kin8nm", "cpu_act", "california_housing", "protein_casp", "spambase", "magic", "phoneme"
))
cases <- expand.grid(kind = 1:3, size = option("sizes", c(10, 20, 50, 100, 1e4, 1e12)))
labels <- paste0(sprintf("%g", cases$size), c("+", "+-", "~")[cases$kind])

# With a convex loss, the figures show the scaling's effect alone.
convex <- option("convex", FALSE)
convex_loss <- function(y) if (is.factor(y)) loss_hinge() else loss_epsilon()

contaminate <- function(split, size, kind) {
  x <- split$x
  feature <- which.max(abs(stats::cor(x, as.numeric(split$y))))
  rows <- sample(nrow(x), nrow(x) / 20)
  draws <- stats::rnorm(length(rows))
  steps <- list(1, sign(draws), draws)[[kind]]
  x[rows, feature] <- x[rows, feature] + steps * size * stats::sd(x[, feature])
  x
}

results <- lapply(stats::setNames(nm = sets), function(name) {
  split <- split_set(read_set(name), rows = 1000, test_rows = 2000, seed = option("seed", 1))
  error <- function(x, fit, ...) {
    test_error(predict(fit(x, split$y, ...), split$test_x), split$test_y)
  }
  ours <- function(...) sturdy_svm(..., loss = if (convex) convex_loss(split$y), threads = 1)
  wild <- Map(contaminate, list(split), cases$size, cases$kind)
  clean <- error(split$x, ours)
  list(
    ours = c(
      clean = clean / error(split$x, ours, scale = "sd"),
      stats::setNames(vapply(wild, error, 0, ours) / clean, labels)
    ),
    peer = if (option("peer", TRUE)) {
      c(1, vapply(wild, error, 0, e1071::svm, fitted = FALSE) / error(split$x, e1071::svm))
    }
  )
})

ratios <- function(who) do.call(rbind, lapply(results, `[[`, who))
means <- function(table) if (!is.null(table)) apply(table, 2L, geometric_mean)
options(width = 160)
print(round(
  rbind(ratios("ours"), "geometric mean" = means(ratios("ours")), e1071 = means(ratios("peer"))), 2
))
