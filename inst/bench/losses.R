# Times every loss against its baseline: a convex loss against loss_epsilon() or loss_hinge(), and a
# robust one against its convex base. Then quantile regression beside kernlab::kqr().
#   Rscript inst/bench/losses.R <data folder> [--sets=california_housing,magic] [--threads=2]
#     [--kqr_rows=2000, which takes kqr over a minute]

source(file.path("inst", "bench", "common.R"))

threads <- option("threads", 2)

# Each loss, and the one that it is compared with.
bases <- list(
  regression = c(
    "loss_squared()" = "loss_epsilon()", "loss_epsilon(power = 2)" = "loss_epsilon()",
    "loss_huber()" = "loss_epsilon()", "loss_pinball()" = "loss_epsilon()",
    "loss_quantile(0.9)" = "loss_epsilon()", "loss_als()" = "loss_epsilon()",
    "loss_aen()" = "loss_epsilon()", "loss_hawkeye()" = "loss_epsilon(power = 2)",
    "loss_qni()" = "loss_epsilon(power = 2)", "loss_canal()" = "loss_epsilon()",
    "loss_tipl(0.5)" = "loss_pinball()", "loss_baen()" = "loss_aen()",
    "loss_bq()" = "loss_pinball()", "loss_bals()" = "loss_als()", "loss_bls()" = "loss_squared()"
  ),
  classification = c(
    "loss_squared()" = "loss_hinge()", "loss_hinge(2)" = "loss_hinge()",
    "loss_pinball()" = "loss_hinge()", "loss_als()" = "loss_hinge()", "loss_aen()" = "loss_hinge()",
    "loss_baen()" = "loss_aen()", "loss_bq()" = "loss_pinball()", "loss_bals()" = "loss_als()",
    "loss_bls()" = "loss_squared()", "loss_ramp()" = "loss_hinge()",
    "loss_rescaled(loss_hinge())" = "loss_hinge()", "loss_roboss()" = "loss_hinge(2)",
    "loss_aroboss()" = "loss_hinge()"
  )
)

for (name in setdiff(option("sets", c("california_housing", "magic")), "none")) {
  split <- split_set(read_set(name))
  base <- bases[[if (is.factor(split$y)) "classification" else "regression"]]
  seconds <- vapply(union(base, names(base)), function(call) {
    loss <- eval(str2lang(call))
    timed(function() sturdy_svm(split$x, split$y, loss = loss, threads = threads), 0.3)$seconds
  }, 0)
  cat("\n", name, "\n", sep = "")
  times <- data.frame(seconds = seconds[names(base)], base = base)
  print(cbind(times, ratio = times$seconds / seconds[base]), digits = 2L)
}

rows <- option("kqr_rows", 2000)
if (rows > 0) {
  split <- standardise(split_set(read_set("california_housing"), rows))
  gamma <- 1 / ncol(split$x)
  ours <- timed(function() {
    sturdy_svm(
      split$x, split$y,
      loss = loss_quantile(0.9), kernel = kernel_rbf(gamma), cost = 1, scale = FALSE,
      threads = threads
    )
  })
  peer <- timed(function() {
    kernlab::kqr(split$x, split$y, tau = 0.9, C = 1, kpar = list(sigma = gamma), scaled = FALSE)
  })
  cat(sprintf(
    "\nQuantile, %d rows: kqr %.2f s, sturdy_svm %.4f s, %.0f times faster; coverage %.3f, %.3f\n",
    rows, peer$seconds, ours$seconds, peer$seconds / ours$seconds,
    mean(split$test_y <= kernlab::predict(peer$value, split$test_x)),
    mean(split$test_y <= predict(ours$value, split$test_x))
  ))
}
