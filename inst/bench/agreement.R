# The largest difference from e1071's decision values on held-out rows, over what is allowed: 0.005,
# or three times e1071's own difference after reordering the rows. At most 1 is agreement.
#
#   Rscript inst/bench/agreement.R DATA [--kernel=radial] [--costs=0.01,1,100,10000] [--rows=400]

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

kernel <- option("kernel", "radial")
costs <- option("costs", c(0.01, 1, 100, 1e4))

peer_decisions <- function(split, rows, cost) {
  fit <- e1071::svm(split$x[rows, ], split$y[rows],
    kernel = kernel, cost = cost, scale = FALSE, fitted = FALSE
  )
  values <- attr(predict(fit, split$test_x, decision.values = TRUE), "decision.values")
  # e1071's positive class is the first that it meets.
  drop(values) * if (is.factor(split$y) && as.integer(split$y[rows[1L]]) == 1L) -1 else 1
}

disagreement <- function(cost, split) {
  fit <- sturdy_svm(split$x, split$y,
    loss = if (is.factor(split$y)) loss_hinge() else loss_epsilon(0.1), cost = cost, scale = FALSE,
    kernel = if (kernel == "linear") kernel_linear() else kernel_rbf()
  )
  reference <- peer_decisions(split, seq_along(split$y), cost)
  spread <- max(abs(peer_decisions(split, sample(length(split$y)), cost) - reference))
  max(abs(predict(fit, split$test_x, type = "decision") - reference)) / max(0.005, 3 * spread)
}

sets <- option("sets", c(
  "concrete", "cpu_act", "kin8nm", "yacht", "magic", "pima", "qsar_biodeg", "spambase"
))
results <- vapply(sets, function(name) {
  split <- standardise(split_set(read_set(name), option("rows", 400), 200))
  vapply(costs, disagreement, 0, split)
}, stats::setNames(costs, costs))
print(round(t(results), 2L))
