# "Sparse and robust geometric twin support vector machine via asymmetric RoBoSS loss function".
#   Rscript inst/studies/twin.R <data folder> [options of study.R] [--split=validation] [--k=10]
#
# Parts
#   regression, classes  100 rows with 5 true features among 20, 100 or 200, clean and dirty
#   benchmarks           classification data sets, as they are and with 20% of the labels flipped
#   tracking             an index regressed on its stocks, and portfolios of k stocks
#
# All models are linear. "twin" is twin_svm()'s default. "published" penalises the intercepts and
# lets the c1 term grow without limit, as the paper does. The next four switch off one part each.
# Only lambda is tuned in these, and so nothing in "lambda = 0".
#
# Tracking fits and tunes on the end of the first half of each file, and scores on the second half.
# (The paper trains on 70%.) With --split=validation the second halves are not used at all.
#
# Left out
#   Baselines: 1-SVM, TPMSVM, Pin-TSVM, TSVR and Res-TSVR; the kernel forms; the timings.
#   Data: the paper's own simulations, UCI sets and six Chinese indices. The data here stands in for
#   them, with the SSE 50 for its market.

here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "..", "bench", "common.R"))
source(file.path(here, "study.R"))

settings <- study_settings(
  parts = c("regression", "classes", "benchmarks", "tracking"),
  sets = c(
    "australian", "bupa", "diabetic_retinopathy", "haberman", "pima", "pop_failures",
    "qsar_biodeg", "raisin", "saheart", "sonar"
  ),
  rows = 200, seeds = 3, candidates = 24
)

twin <- function(..., reach = 4) {
  control <- twin_control(path_length = settings$candidates, reach = reach)
  as_given(twin_svm, ..., folds = settings$folds, control = control)
}

twin_models <- function(...) {
  list(
    twin = twin(...), published = twin(..., intercept = "penalised", reach = Inf),
    "squared loss" = twin(..., loss = loss_squared()),
    "tau = 0" = twin(..., loss = loss_aroboss(tau = 0)),
    "c1 = 0" = twin(..., c1 = 0), "lambda = 0" = twin(..., lambda = 0)
  )
}

linear_svm <- function(loss, own = NULL) {
  tuned_svm(c(list(cost = log_steps(0.001, 3)), own), loss = loss, kernel = kernel_linear())
}

svr <- list(SVR = linear_svm(loss_epsilon(), list(epsilon = log_steps(0.01, 0.5))))
classifiers <- c(twin_models(), glmnet_models, list(
  hinge = linear_svm(loss_hinge()),
  rhinge = linear_svm(loss_rescaled(loss_hinge()), list(eta = log_steps(0.2, 3))),
  RoBoSS = linear_svm(loss_roboss(), list(a = log_steps(0.5, 5)))
))

feature_count <- function(result, split) {
  if (inherits(result$fit, "twin_svm")) {
    return(c(features = length(selected_features(result$fit))))
  }
  c(features = if (is.null(result$features)) ncol(split$x) else result$features)
}

accuracy <- function(result, split) c(class_scores(result, split)[1L], feature_count(result, split))

sparse_cases <- function(task) {
  lapply(c("d = 20" = 20, "d = 100" = 100, "d = 200" = 200), function(d) {
    simulated_case(function(n) simulate_sparse(n, d, k = 5, noise_sd = 0.5, task = task), 100)
  })
}

run <- function(title, cases, models, score, errors, ...) {
  report(title, compare(cases, models, score, ...), errors, names(models), others = "features")
}

if ("regression" %in% settings$parts) {
  models <- c(twin_models(), glmnet_models, svr)
  rmse <- function(result, split) {
    c(regression_scores(result, split)[1L], feature_count(result, split))
  }
  clean <- sparse_cases("regression")
  run("Sparse regression", clean, models, rmse, errors = TRUE)
  run("The same, 10% outliers", spoiled(clean, "y", add_outliers, 0.1), models, rmse, errors = TRUE)
}

run_classes <- function(title, clean, share) {
  run(title, clean, classifiers, accuracy, errors = FALSE)
  flipped <- spoiled(clean, "y", flip_labels, share)
  run(sprintf("The same, %g%% flipped", 100 * share), flipped, classifiers, accuracy, FALSE)
}

if ("classes" %in% settings$parts) {
  run_classes("Sparse classes", sparse_cases("classification"), 0.1)
}

if ("benchmarks" %in% settings$parts) run_classes("Benchmarks", file_cases(), 0.2)

if ("tracking" %in% settings$parts) {
  cases <- lapply(scored_files, function(file) {
    halves <- split_returns(read_returns(file, data_folder), option("split", "test"))
    train <- utils::tail(halves$train, settings$rows)
    rownames(train) <- NULL
    split <- list(
      x = train[, -1L], y = train[, 1L], test_x = halves$test[, -1L], test_y = halves$test[, 1L],
      metric = "mae", periods_per_year = if (grepl("weekly", file)) 52 else 252
    )
    function(seed) split
  })
  annual_error <- function(result, split) {
    error <- 100 * sqrt(split$periods_per_year) * stats::sd(split$test_y - result$predicted)
    c("% a year" = error, feature_count(result, split))
  }
  # The tube that track_index() uses.
  epsilon <- 0.1
  models <- c(twin_models(epsilon = epsilon), glmnet_models, svr)
  run("Tracking, any weights", cases, models, annual_error, TRUE, settings$seeds[1L])

  k <- option("k", 10)
  portfolio <- function(method) {
    function(split) {
      fit <- track_index(split$x, split$y, k, method = method, threads = settings$threads)
      list(predicted = predict(fit, split$test_x), features = sum(weights(fit) > 0))
    }
  }
  models <- list(twin = portfolio("twin"), swap = portfolio("swap"))
  title <- sprintf("Tracking, long-only with %d stocks", k)
  run(title, cases, models, annual_error, TRUE, settings$seeds[1L])
}
