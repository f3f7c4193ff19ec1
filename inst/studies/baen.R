# "Robust support vector model based on bounded asymmetric elastic net loss for binary
# classification".
#   Rscript inst/studies/baen.R <data folder> [options of study.R]
#
# Parts
#   clouds       two Gaussian classes with three wrong labels in one, or in each
#   linear, rbf  14 data sets: as they are, with 25% of the labels flipped, and with feature noise
#   protocol     the paper's score, the best cross-validation mean, beside the test accuracy, when
#                BAEN-SVM tries ten times as many settings as Hinge-SVM (the paper: 105 times)
#
# Left out
#   Data: darwin. Baselines: none; LS-SVM is in the clouds only, as in the paper.
#   The models use the default solver, not clipDCD, on the same objective. The ranges of cost and
#   gamma are narrower than the paper's. It does not say where the clouds' wrong labels lie: here
#   they are the rows furthest from the boundary.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "..", "bench", "common.R"))
source(file.path(here, "study.R"))

settings <- study_settings(
  parts = c("clouds", "linear", "rbf", "protocol"),
  sets = c(
    "appendicitis", "australian", "blood_transfusion", "bupa", "diabetic_retinopathy", "fertility",
    "haberman", "pima", "plrx", "pop_failures", "qsar_biodeg", "raisin", "saheart", "sonar"
  ),
  rows = 150, seeds = 2, candidates = 12
)

# Each loss with the paper's values for its parameters. `lambda = NULL` keeps the slope at the
# margin the same for every eta, so that one range of costs serves all.
tau <- c(0, 0.1, 0.3, 0.6, 1)
eta <- 2^seq(-6, 6, by = 2)
losses <- list(
  Hinge = list(loss = loss_hinge()),
  Pin = list(loss = loss_pinball(), space = list(tau = tau[-1L])),
  ALS = list(loss = loss_als(), space = list(p = c(0.5, 0.7, 0.9, 0.99, 0.999))),
  EN = list(loss = loss_aen(tau = 0), space = list(p = c(0.1, 0.3, 0.5, 0.7, 0.9))),
  BQ = list(loss = loss_bq(lambda = NULL), space = list(eta = eta, tau = tau)),
  BALS = list(
    loss = loss_bals(lambda = NULL), space = list(eta = eta, p = c(0.3, 0.5, 0.7, 0.9, 0.99))
  ),
  BAEN = list(loss = loss_baen(), space = list(eta = eta, tau = tau, p = c(0.3, 0.5, 0.7)))
)
kernels <- list(
  linear = list(kernel = kernel_linear(), space = list(cost = log_steps(2^-6, 2^4))),
  rbf = list(
    kernel = kernel_rbf(), space = list(cost = log_steps(2^-2, 2^6), gamma = log_steps(1 / 16, 2))
  )
)

tuned_model <- function(model, kernel, ...) {
  tuned_svm(
    c(kernel$space, model$space),
    loss = model$loss, kernel = kernel$kernel, intercept = "penalised", ...
  )
}

with_validation <- function(result, split) {
  c(class_scores(result, split), validation = 100 * or_na(result$validation))
}

if ("clouds" %in% settings$parts) {
  mislabel <- function(side) {
    function(split) {
      split$y <- flip_labels(split$y, 3 / 150, confidence = side * rowSums(split$x))
      split
    }
  }
  clean <- list(simulated_case(simulate_clouds, 150))
  one <- changed(clean, mislabel(1))
  cases <- c(clean = clean, "one class" = one, "both classes" = changed(one, mislabel(-1)))
  all_losses <- c(losses, list(LS = list(loss = loss_squared())))
  angle <- function(result, split) {
    slopes <- coef(result$fit)[c("x1", "x2")]
    c(degrees = acos(min(1, sum(slopes) / sqrt(2 * sum(slopes^2)))) * 180 / pi)
  }
  fixed <- lapply(all_losses, function(model) {
    as_given(
      sturdy_svm,
      loss = model$loss, kernel = kernels$linear$kernel, cost = 1, intercept = "penalised"
    )
  })
  seeds <- settings$seeds[1L] - 1 + seq_len(5 * length(settings$seeds))
  cat("\n== Clouds: degrees between the boundary and the best one, x1 + x2 = 0\n")
  show("At cost 1", compare(cases, fixed, angle, seeds)$degrees, 1L)
  tuned <- lapply(all_losses, tuned_model, kernels$linear)
  show("Tuned", compare(cases, tuned, angle, seeds)$degrees, 1L)
}

clean <- file_cases()
noises <- list(
  "no noise" = clean, "25% label noise" = spoiled(clean, "y", flip_labels, 0.25),
  "25% feature noise" = spoiled(clean, "x", add_feature_noise, 0.25)
)

for (name in intersect(names(kernels), settings$parts)) {
  models <- c(
    lapply(losses, tuned_model, kernels[[name]]),
    list(untuned = as_given(sturdy_svm, kernel = kernels[[name]]$kernel)),
    if (name == "linear") glmnet_models
  )
  for (noise in names(noises)) {
    scores <- compare(noises[[noise]], models, class_scores)
    report(paste0("Kernel ", name, ", ", noise), scores, errors = FALSE, names(losses))
  }
}

if ("protocol" %in% settings$parts) {
  models <- list(
    Hinge = tuned_model(losses$Hinge, kernels$linear),
    BAEN = tuned_model(losses$BAEN, kernels$linear, count = 10 * settings$candidates)
  )
  scores <- compare(noises[["25% label noise"]], models, with_validation)
  report("Unequal budgets, linear, 25% label noise", scores, errors = FALSE, names(models))
  report_ranks(scores$validation, errors = FALSE, "Mean rank by the best cross-validation mean")
}
