# "Enhancing Efficiency and Robustness in Support Vector Regression with HawkEye Loss".
#   Rscript inst/studies/hawkeye.R <data folder> [options of study.R]
#
# Parts
#   benchmarks  ten of the paper's data sets, as they are
#   outliers    the same with 10% of the responses off by 5 to 20 sd, which the paper does not try
#   curves      its five functions under three kinds of noise, scored against the noiseless curve
#   adam        its solver beside the default one, and beside a fit to one batch of 32 rows
#
# Left out
#   Data: CSM, cpu_pref, chickenpox, Istanbul, mcs, daily demand, bodyfat and machine, and the 11
#   NNGC1 time series. Baselines: none.
#   HE-LSSVR is tuned with the default solver, and its lambda is left to the cost, which it only
#   multiplies.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "..", "bench", "common.R"))
source(file.path(here, "study.R"))

settings <- study_settings(
  parts = c("benchmarks", "outliers", "curves", "adam"),
  sets = c(
    "2dplanes", "ailerons", "airfoil", "concrete_slump", "delta_ailerons", "forest_fires",
    "parkinsons_telemonitoring", "pol", "qsar_aquatic_toxicity", "yacht"
  ),
  rows = 300, seeds = 3, candidates = 24
)

paper_models <- function(gamma) {
  shared <- list(cost = log_steps(0.1, 300), gamma = gamma)
  epsilon <- list(epsilon = c(0.001, 0.005, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25))
  tuned <- function(loss, own) tuned_svm(c(shared, own), loss = loss, intercept = "penalised")
  list(
    SVR = tuned(loss_epsilon(), epsilon),
    "LS-SVR" = tuned(loss_squared(), NULL),
    BLSSVR = tuned(loss_bls(lambda = NULL), list(eta = log_steps(0.05, 5))),
    "HE-LSSVR" = tuned(loss_hawkeye(), c(epsilon, list(a = log_steps(0.5, 5))))
  )
}

tabular <- paper_models(gamma = log_steps(0.03, 4))
models <- c(tabular, list(untuned = as_given(sturdy_svm)), glmnet_models)

if ("benchmarks" %in% settings$parts) {
  by_rmse <- changed(file_cases(), function(split) c(split, metric = "rmse"))
  scores <- compare(by_rmse, models, function(result, split) {
    errors <- regression_scores(result, split)
    # The paper reports the best fold of the best candidate.
    c(errors, "best fold / test" = min(or_na(result$fold_scores)) / errors[["rmse"]])
  })
  report("Benchmarks", scores, errors = TRUE, names(tabular), others = "best fold / test")
}

if ("outliers" %in% settings$parts) {
  scores <- compare(spoiled(file_cases(), "y", add_outliers, 0.1), models, regression_scores)
  report("Benchmarks with 10% outliers", scores, errors = TRUE, names(tabular))
}

if ("curves" %in% settings$parts) {
  curves <- named_cases(c("sine", "sinc", "chirp", "wave", "bumps"), function(curve) {
    simulated_case(function(n) simulate_curve(n, curve))
  })
  cases <- c(
    gaussian = spoiled(curves, "y", add_response_noise, "gaussian", 0.2),
    uniform = spoiled(curves, "y", add_response_noise, "uniform", 0.2),
    student = spoiled(curves, "y", add_response_noise, "student")
  )
  scores <- compare(cases, paper_models(gamma = log_steps(0.3, 100)), regression_scores)
  report("Curves", scores, errors = TRUE, names(tabular))
}

if ("adam" %in% settings$parts) {
  fit_by <- function(solver, rows = Inf) {
    model <- as_given(sturdy_svm, loss = loss_hawkeye(), intercept = "penalised", solver = solver)
    function(split) {
      kept <- seq_len(min(rows, length(split$y)))
      split[c("x", "y")] <- list(split$x[kept, ], split$y[kept])
      seconds <- system.time(result <- model(split), gcFirst = FALSE)[["user.self"]]
      c(result, seconds = seconds)
    }
  }
  solvers <- list(auto = fit_by("auto"), adam = fit_by("adam"), "32 rows" = fit_by("adam", 32))
  scores <- compare(file_cases(rows = 3 * settings$rows), solvers, function(result, split) {
    c(regression_scores(result, split)["rmse"], "CPU seconds" = result$seconds)
  }, settings$seeds[1L])
  report("Solvers, untuned", scores, errors = TRUE, names(solvers), others = "CPU seconds")
}
