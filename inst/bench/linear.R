# Times linear fits beside LiblineaR, to the same objective.
#   Rscript inst/bench/linear.R DATA [--sets=a9a,dense,sparse] [--threads=2]
#     [--losses=hinge,squared,epsilon,robust] [--dual=TRUE]
# LiblineaR runs at its default tolerance. `matched` is this package's time at the loosest tolerance
# that reaches LiblineaR's objective, and `default` its time at its own default. Where LiblineaR has
# two solvers for a loss, the quicker counts; --dual=FALSE leaves out the dual one.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "common.R"))

with_targets <- function(x) {
  signal <- as.vector(scale(as.vector(x %*% stats::rnorm(ncol(x)))))
  y <- signal + stats::rnorm(nrow(x), sd = 0.5)
  list(x = x, y = y, class = factor(y > 0.3))
}

sets <- list(
  a9a = function() {
    set <- read_set("a9a")
    list(x = Matrix::Matrix(set$x, sparse = TRUE), y = 2 * as.integer(set$y) - 3, class = set$y)
  },
  dense = function() with_targets(matrix(stats::rnorm(5e7), 1e6) + stats::rnorm(1e6, sd = 0.5)),
  # Like text: 50 words a row, with Zipf's frequencies, and rows of length 1.
  sparse = function() {
    words <- sample.int(1e5, 1e7, replace = TRUE, prob = 1 / (10 + 1:1e5))
    x <- Matrix::sparseMatrix(rep(1:2e5, each = 50), words,
      x = stats::rexp(1e7), dims = c(2e5, 1e5)
    )
    with_targets(x / sqrt(Matrix::rowSums(x^2)))
  }
)

cases <- list(
  hinge = list(loss = loss_hinge(), types = 3, value = function(f, y) pmax(1 - y * f, 0)),
  squared = list(
    loss = loss_hinge(2), types = c(2, if (option("dual", TRUE)) 1),
    value = function(f, y) pmax(1 - y * f, 0)^2
  ),
  epsilon = list(
    loss = loss_epsilon(0.1), types = 13, value = function(f, y) pmax(abs(f - y) - 0.1, 0)
  )
)

# `w` holds the intercept, which both packages penalise here, and then the slopes.
objective <- function(w, x, y, case) {
  if (is.factor(y)) y <- 2 * as.integer(y) - 3
  sum(w^2) / 2 + sum(case$value(as.vector(x %*% w[-1L]) + w[1L], y))
}

run_peer <- function(type, x, y, case) {
  # LiblineaR would make any other sparse class dense.
  by_rows <- if (isS4(x)) methods::as(x, "RsparseMatrix") else x
  run <- timed(function() LiblineaR::LiblineaR(by_rows, y, type, svr_eps = if (type > 10) 0.1))
  w <- drop(run$value$W)
  if (is.factor(y) && run$value$ClassNames[1L] == levels(y)[1L]) w <- -w
  c(seconds = run$seconds, objective = objective(c(w[length(w)], w[-length(w)]), x, y, case))
}

run_ours <- function(x, y, ...) {
  timed(function() {
    sturdy_svm(x, y,
      kernel = kernel_linear(), scale = FALSE, threads = option("threads", 2L),
      task = if (is.numeric(y)) "regression", ...
    )
  })
}

compare <- function(set, case) {
  y <- if ("classification" %in% case$loss$tasks) set$class else set$y
  peers <- vapply(case$types, run_peer, c(seconds = 0, objective = 0), set$x, y, case)
  peer <- peers[, which.min(peers["seconds", ])]
  at <- function(tolerance) {
    run <- run_ours(set$x, y,
      loss = case$loss, cost = 1, intercept = "penalised", control = svm_control(tolerance)
    )
    c(seconds = run$seconds, objective = objective(coef(run$value), set$x, y, case))
  }
  default <- at(0.001)
  for (tolerance in 10^(1:-3)) {
    matched <- at(tolerance)
    if (matched[["objective"]] <= peer[["objective"]]) break
  }
  sprintf(
    "LiblineaR %.3f s (objective +%.1e)  matched %.3f s (%.1fx)  default %.3f s (%.1fx)",
    peer[1L], peer[2L] / default[2L] - 1, matched[1L], peer[1L] / matched[1L],
    default[1L], peer[1L] / default[1L]
  )
}

for (name in option("sets", names(sets))) {
  set.seed(1)
  set <- sets[[name]]()
  for (loss in option("losses", c(names(cases), "robust"))) {
    result <- if (loss == "robust") {
      seconds <- vapply(set[c("class", "y")], function(y) run_ours(set$x, y)$seconds, 0)
      sprintf("classification %.3f s  regression %.3f s", seconds[1L], seconds[2L])
    } else {
      compare(set, cases[[loss]])
    }
    cat(sprintf("%-7s%-8s %s\n", name, loss, result))
  }
}
