# "Robust Online Support Vector Regression with Truncated epsilon-Insensitive Pinball Loss".
#   Rscript inst/studies/tiposvr.R <data folder> [options of study.R] [--shares=0.2,0.6]
#
# Parts
#   surface     its test function under five kinds of noise, in each share of the rows
#   unbounded   that function as published, beside a constant
#   benchmarks  three data sets under its two kinds of symmetric noise
#
# Data is scaled to [0, 1] by the training rows before the noise is added. Each model learns in one
# pass. Its settings are chosen by the errors that it made before learning each row of the second
# half of that noisy stream, so --folds applies to glmnet only. "adaptive" is online_svm() untuned.
#
# Left out
#   Data: Dry Bean, whose target is a class, and gas consumption. Baselines: none.
#   The test function is unbounded near (5, 5), so "surface" caps it at 5. The costs go beyond the
#   paper's 0.1 and 0.5, with which the published update cannot predict more than 0.5.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "..", "bench", "common.R"))
source(file.path(here, "study.R"))

settings <- study_settings(
  parts = c("surface", "unbounded", "benchmarks"), sets = c("abalone", "ccpp", "grid_stability"),
  rows = 2000, seeds = 3, candidates = 24
)
shares <- option("shares", c(0.2, 0.6))

to_unit_range <- function(split) {
  low <- apply(split$x, 2L, min)
  width <- apply(split$x, 2L, max) - low
  features <- function(x) scale(x, low, width)[, ]
  response <- function(y) (y - min(split$y)) / diff(range(split$y))
  list(
    x = features(split$x), y = response(split$y),
    test_x = features(split$test_x), test_y = response(split$test_y)
  )
}

# `step` is the first row's move, rate times cost. Errors are capped so that noise does not choose.
tuned_ogd <- function(make_loss, own = NULL) {
  shared <- list(cost = log_steps(2, 500), step = log_steps(0.2, 2), gamma = log_steps(0.25, 32))
  function(split) {
    candidates <- draw_candidates(c(shared, own))
    fits <- lapply(seq_len(nrow(candidates)), function(k) {
      values <- as.list(candidates[k, ])
      online_svm(
        split$x, split$y,
        loss = do.call(make_loss, c(values[names(own)], epsilon = 0.04)),
        kernel = kernel_rbf(values$gamma), cost = values$cost, rate = values$step / values$cost,
        method = "ogd", budget = Inf, scale = FALSE, threads = settings$threads
      )
    })
    late <- seq_along(split$y) > length(split$y) / 2
    errors <- vapply(fits, function(fit) mean(pmin(abs(split$y - fitted(fit))[late], 0.25)), 0)
    list(predicted = predict(fits[[which.min(errors)]], split$test_x))
  }
}

tau <- list(tau = c(0.4, 0.8, 1, 1.2, 1.4))
delta <- list(delta = c(0.4, 0.8, 1.6))
paper_models <- list(
  SVR = tuned_ogd(loss_epsilon), SVQR = tuned_ogd(loss_pinball, tau),
  NROR = tuned_ogd(loss_canal, delta), TIPOSVR = tuned_ogd(loss_tipl, c(delta, tau))
)
models <- c(paper_models, list(
  adaptive = as_given(online_svm),
  constant = function(split) list(predicted = stats::median(split$y))
), glmnet_models)

noises <- list(
  I = function(split, share) add_response_noise(split$y, "gaussian", sqrt(2), share),
  II = function(split, share) add_response_noise(split$y, "mixed_gaussian", 1, share),
  III = function(split, share) add_response_noise(split$y, "chisq", 1, share),
  IV = function(split, share) add_response_noise(split$y, "mixed_chisq", 1, share),
  V = function(split, share) add_response_noise(split$y, "gaussian", sqrt(2) * split$x[, 1], share)
)

mae_first <- function(result, split) regression_scores(result, split)[c("mae", "rmse")]

run_shares <- function(title, cases, types) {
  cases <- changed(cases, to_unit_range)
  report(paste0(title, ", no noise"), compare(cases, models, mae_first), TRUE, names(paper_models))
  for (share in if (length(types) > 0L) shares) {
    noisy <- unlist(lapply(noises[types], function(noise) {
      changed(cases, function(split) replace(split, "y", list(noise(split, share))))
    }))
    scores <- compare(noisy, models, mae_first)
    report(sprintf("%s, %g%% noisy", title, 100 * share), scores, TRUE, names(paper_models))
  }
}

if ("surface" %in% settings$parts) {
  capped <- function(n) transform(simulate_surface(n), y = pmin(y, 5))
  run_shares("Capped surface", list(surface = simulated_case(capped)), names(noises))
}

if ("unbounded" %in% settings$parts) {
  run_shares("Unbounded surface", list(surface = simulated_case(simulate_surface)), NULL)
}

if ("benchmarks" %in% settings$parts) run_shares("Benchmarks", file_cases(), c("I", "II"))
