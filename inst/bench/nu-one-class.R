# One-class and nu fits beside e1071: the ratio of processor times, and how far the decision values
# differ, as a share of their sd. The hinge and epsilon losses are there for comparison.
#
#   Rscript inst/bench/nu-one-class.R DATA [--rows=10000] [--sets=magic,ailerons] [--threads=1]

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

threads <- option("threads", 1)

compare <- function(name, model, split, ours, ...) {
  seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])
  y <- if (model != "one-class") split$y
  peer_seconds <- seconds(peer <- e1071::svm(split$x, y, ..., scale = FALSE, fitted = FALSE))
  fit <- ours()
  own_seconds <- seconds(for (run in 1:5) ours()) / 5
  expected <- predict(peer, split$test_x, decision.values = TRUE)
  expected <- drop(if (is.numeric(y)) expected else attr(expected, "decision.values"))
  found <- predict(fit, split$test_x, type = "decision")
  difference <- min(max(abs(found - expected)), max(abs(found + expected)))
  data.frame(
    set = name, model = model, rows = nrow(split$x), e1071 = peer_seconds, sturdysvm = own_seconds,
    ratio = peer_seconds / own_seconds, difference = difference / stats::sd(expected)
  )
}

results <- lapply(option("sets", c("magic", "cod_rna", "ailerons", "california_housing")), \(name) {
  split <- standardise(split_set(read_set(name), option("rows", 10000), 500))
  with_loss <- function(loss) {
    \() sturdy_svm(split$x, split$y, loss = loss, cost = 1, scale = FALSE, threads = threads)
  }
  one_class <- function(nu) {
    fit <- \() one_class_svm(split$x, nu, scale = FALSE, threads = threads)
    compare(name, "one-class", split, fit, type = "one-classification", nu = nu)
  }
  if (is.factor(split$y)) {
    rbind(
      compare(name, "hinge", split, with_loss(loss_hinge())),
      compare(name, "nu", split, with_loss(loss_nu()), type = "nu-classification"),
      one_class(0.5)
    )
  } else {
    rbind(
      compare(name, "epsilon", split, with_loss(loss_epsilon(0.1))),
      compare(name, "nu", split, with_loss(loss_nu()), type = "nu-regression"),
      one_class(0.05)
    )
  }
})
print(do.call(rbind, results), digits = 3L, row.names = FALSE)
