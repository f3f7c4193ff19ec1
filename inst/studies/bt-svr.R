# "Bias Term for Outlier Detection and Robust Regression".
#   Rscript inst/studies/bt-svr.R <data folder> [options of study.R]
#
# Parts
#   toy   100 points, of which 10 are spread five times as widely: which ones are flagged
#   spy   the S&P 500 fund's close, with the close among the features as in the paper, and without
#   ccpp  the power plant with a quadratic kernel: as it is, and with wrong x or wrong y added
#
# The SVRs are tuned by Bayesian optimisation, with --candidates rounds. "BT-SVR" flags the lowest
# tenth of the rows, as in the paper, and "cutoff" is the default rule of bias_term().
#
# Left out
#   Data and baselines: none. The sensitivity plots of its section 5 are not redrawn, and the
#   degree stays at the 2 that it chose. It does not say whether its Huber regression is linear,
#   so both are here. --sets has no effect.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "..", "bench", "common.R"))
source(file.path(here, "study.R"))

settings <- study_settings(
  parts = c("toy", "spy", "ccpp"), sets = "ccpp", rows = 400, seeds = 3, candidates = 30
)

if ("toy" %in% settings$parts) {
  outcomes <- vapply(settings$seeds[1L] + 0:99, function(seed) {
    set.seed(seed)
    x <- simulate_leverage(100, d = 3, every = 10, spread = 5)
    # The paper gives no noise_sd, but its diagonal of -0.03 implies 0.1.
    scores <- bias_scores(x, sigma = 1, noise_sd = 0.1, scale = FALSE)
    threshold <- stats::quantile(scores, 0.1, names = FALSE)
    c(
      "spread rows among the lowest 10" = sum(order(scores)[1:10] %% 10 == 0),
      "10th percentile" = threshold, "highest score" = max(scores)
    )
  }, numeric(3L))
  show("== Toy example: means over 100 draws", rowMeans(outcomes), 4L)
}

bayes <- function(space, ...) tuned_svm(space, ..., search = "bayes")

svr_models <- function(space, kernel, sigma) {
  svr <- function(rule) {
    bayes(
      c(space, list(epsilon = c(0.001, 0.3))),
      loss = loss_epsilon(), kernel = kernel, downweight = rule
    )
  }
  list(
    SVR = svr(NULL), "BT-SVR" = svr(bias_term(sigma, percentile = 10)), cutoff = svr(bias_term())
  )
}

with_flagged <- function(result, split) {
  flagged <- if (!is.null(result$fit)) sum(outliers(result$fit)$reason == "isolated") else NA
  c(regression_scores(result, split)[1:2], "% flagged" = 100 * flagged / length(split$y))
}

if ("spy" %in% settings$parts) {
  spy <- utils::read.csv(file.path(data_folder, "regression", "spy_daily_1993_2020.csv.gz"))
  others <- c("open", "high", "low", "volume")
  cases <- lapply(list("with close" = c(others, "close"), without = others), function(columns) {
    set <- list(x = as.matrix(spy[columns]), y = spy$close)
    function(seed) split_set(set, settings$rows, 2000, seed)
  })
  svr <- svr_models(list(cost = c(1, 100), gamma = c(0.01, 1)), kernel_rbf(), sigma = 1)
  least_squares <- function(split) {
    list(predicted = cbind(1, split$test_x) %*% qr.solve(cbind(1, split$x), split$y))
  }
  scores <- compare(cases, c(svr, glmnet_models, "least squares" = least_squares), with_flagged)
  report("S&P 500 fund, in dollars", scores, errors = TRUE, names(svr), others = "% flagged")
}

if ("ccpp" %in% settings$parts) {
  clean <- file_cases("ccpp")
  cases <- c(
    clean = clean,
    "wrong x" = spoiled(clean, "x", add_wild_cells, share = 0.05, size = c(5, 20)),
    "wrong y" = spoiled(clean, "y", add_outliers, share = 0.1)
  )
  quadratic <- kernel_polynomial(degree = 2, coef0 = 1)
  cost <- list(cost = c(0.1, 10))
  huber <- function(kernel) {
    tuned_svm(
      list(cost = log_steps(0.1, 10), theta = log_steps(0.03, 3)),
      loss = loss_huber(), kernel = kernel
    )
  }
  svr <- svr_models(cost, quadratic, sigma = sqrt(5))
  models <- c(svr, list(
    Huber = huber(quadratic), "linear Huber" = huber(kernel_linear()),
    untuned = as_given(sturdy_svm, kernel = quadratic)
  ), glmnet_models)
  scores <- compare(cases, models, with_flagged)
  report("Power plant, in MW", scores, errors = TRUE, names(svr), others = "% flagged")
}
