# Shared by the studies, after ../bench/common.R.
#
# A case is a function of a seed that returns a split: list(x, y, test_x, test_y). A model is a
# function of a split that tunes and fits on x and y, and returns its predictions for test_x as
# `predicted`, beside any figures of its own. Noise goes into the training rows only.
#
# Every study takes these options, with its own defaults:
#   --parts=       the experiments to run
#   --sets=        the data sets to use
#   --rows=        the most training rows
#   --seeds=       how many random splits to average, from --first-seed=1
#   --candidates=  how many settings each model may try
#   --folds=       the folds that score them
#   --threads=     the threads for each fit, 1 unless given

options(width = 160L)

# Each study replaces this with its study_settings().
settings <- NULL

study_settings <- function(parts, sets, rows, seeds, candidates, folds = 3) {
  list(
    parts = match.arg(option("parts", parts), parts, several.ok = TRUE),
    sets = option("sets", sets), rows = option("rows", rows),
    seeds = option("first-seed", 1) - 1 + seq_len(option("seeds", seeds)),
    candidates = option("candidates", candidates), folds = option("folds", folds),
    threads = option("threads", 1)
  )
}

# Cases -------------------------------------------------------------------------------------------

named_cases <- function(names, make) lapply(stats::setNames(nm = names), make)

file_cases <- function(names = settings$sets, rows = settings$rows) {
  named_cases(names, function(name) {
    set <- read_set(name)
    function(seed) split_set(set, rows, test_rows = 2000, seed = seed)
  })
}

# `simulate(n)` returns a data frame with the response in `y`.
simulated_case <- function(simulate, rows = settings$rows) {
  force(simulate)
  function(seed) {
    set.seed(seed)
    train <- simulate(rows)
    test <- simulate(2000)
    features <- function(frame) as.matrix(frame[names(frame) != "y"])
    list(x = features(train), y = train$y, test_x = features(test), test_y = test$y)
  }
}

# The cases with `change(split)` applied.
changed <- function(cases, change) {
  force(change)
  lapply(cases, function(case) function(seed) change(case(seed)))
}

# The cases with `noise(values, ...)` applied to the training rows' "x" or "y".
spoiled <- function(cases, part, noise, ...) {
  arguments <- list(...)
  force(part)
  force(noise)
  changed(cases, function(split) {
    split[[part]] <- do.call(noise, c(split[part], arguments))
    split
  })
}

# Models ------------------------------------------------------------------------------------------

log_steps <- function(low, high) exp(seq(log(low), log(high), length.out = 200L))

# A Latin hypercube over the listed values. Every model gets as many candidates, however many
# parameters it has, and models that list the same parameters first get the same values for them.
draw_candidates <- function(space, count = settings$candidates) {
  drawn <- data.frame(lapply(space, function(values) {
    values[ceiling(length(values) * (sample.int(count) - stats::runif(count)) / count)]
  }))
  drawn[order(drawn[[1L]]), , drop = FALSE]
}

# Stratified by class.
random_folds <- function(split) {
  dealt <- sample.int(length(split$y))
  if (is.factor(split$y)) dealt <- dealt[order(split$y[dealt])]
  rep_len(seq_len(settings$folds), length(dealt))[order(dealt)]
}

# `...` goes to tune_svm(). In `space`, gamma is a multiple of one over the number of columns.
tuned_svm <- function(space, ..., count = settings$candidates, search = "grid") {
  arguments <- list(..., search = search, rounds = count, threads = settings$threads)
  force(space)
  function(split) {
    folds <- random_folds(split)
    if (!is.null(space$gamma)) space$gamma <- space$gamma / ncol(split$x)
    grid <- if (search == "grid") draw_candidates(space, count) else space
    data <- list(split$x, split$y, grid = grid, folds = folds, metric = split$metric)
    tuned <- do.call(tune_svm, c(data, arguments))
    list(
      predicted = predict(tuned, split$test_x), fit = tuned$fit,
      validation = tuned$results[[tuned$metric]][tuned$chosen], fold_scores = tuned$fold_scores
    )
  }
}

# A model with nothing chosen from outside: `fitter(x, y, ...)`.
as_given <- function(fitter, ...) {
  arguments <- list(..., threads = settings$threads)
  force(fitter)
  function(split) {
    fit <- do.call(fitter, c(list(split$x, split$y), arguments))
    list(predicted = predict(fit, split$test_x), fit = fit)
  }
}

# By default glmnet ends its path at 99.9% of the deviance, too early for an index or a price.
glmnet::glmnet.control(fdev = 0, devmax = 1)

# Validation rows are dirty too, so regressions are chosen by their absolute error.
tuned_glmnet <- function(alpha) {
  function(split) {
    classes <- is.factor(split$y)
    fit <- glmnet::cv.glmnet(
      split$x, split$y,
      family = if (classes) "binomial" else "gaussian", alpha = alpha,
      nlambda = settings$candidates, foldid = random_folds(split),
      type.measure = if (classes) "deviance" else "mae"
    )
    type <- if (classes) "class" else "response"
    list(
      predicted = drop(predict(fit, split$test_x, s = "lambda.min", type = type)),
      features = unname(fit$nzero[fit$lambda == fit$lambda.min])
    )
  }
}

glmnet_models <- list(lasso = tuned_glmnet(1), "elastic net" = tuned_glmnet(0.5))

# Scores ------------------------------------------------------------------------------------------

regression_scores <- function(result, split) {
  residuals <- split$test_y - result$predicted
  c(
    rmse = test_error(result$predicted, split$test_y), mae = mean(abs(residuals)),
    error_pos = mean(residuals[residuals >= 0]), error_neg = -mean(residuals[residuals < 0])
  )
}

# In percent. F1 is that of the second level.
class_scores <- function(result, split) {
  positive <- levels(split$y)[2L]
  called <- result$predicted == positive
  actual <- split$test_y == positive
  100 * c(
    accuracy = 1 - test_error(result$predicted, split$test_y),
    f1 = 2 * sum(called & actual) / max(1, sum(called) + sum(actual))
  )
}

or_na <- function(value) if (is.null(value)) NA_real_ else value

# For each score, a matrix of cases by models: the mean over the seeds. All models see the same
# rows and the same random stream. The score `warned` is the share of the runs that gave a warning.
compare <- function(cases, models, score, seeds = settings$seeds) {
  run <- function(model, split, seed) {
    warned <- FALSE
    set.seed(seed + 1e6)
    result <- withCallingHandlers(suppressMessages(model(split)), warning = function(condition) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    })
    c(score(result, split), warned = warned)
  }
  means <- lapply(cases, function(case) {
    runs <- lapply(seeds, function(seed) sapply(models, run, case(seed), seed))
    Reduce(`+`, runs) / length(runs)
  })
  named_cases(rownames(means[[1L]]), function(name) {
    do.call(rbind, lapply(means, function(scores) stats::setNames(scores[name, ], names(models))))
  })
}

# Reports -----------------------------------------------------------------------------------------

show <- function(title, table, digits = 3L) {
  cat("\n", title, "\n", sep = "")
  print(round(table, digits), na.print = "")
}

# Errors over the first model's, as geometric means; or accuracies, as means.
overall <- function(table, errors) {
  if (errors) apply(table / table[, 1L], 2L, geometric_mean) else colMeans(table)
}

# Prints the first score for each case and every score over all cases. With enough cases, it adds a
# rank test of the models named in `ranked`.
report <- function(title, scores, errors, ranked, others = character()) {
  table <- scores[[1L]]
  digits <- if (errors) 3L else 1L
  cat("\n== ", title, ": ", names(scores)[1L], "\n", sep = "")
  print(if (errors) signif(table, 3L) else round(table, 1L))
  averaged <- setdiff(names(scores), c(others, "warned"))
  show(
    if (errors) paste("Geometric mean, over that of", colnames(table)[1L]) else "Mean",
    do.call(rbind, lapply(scores[averaged], overall, errors)), digits
  )
  if (any(scores$warned > 0)) others <- c(others, "warned")
  if (length(others) > 0L) show("Mean", do.call(rbind, lapply(scores[others], colMeans)), 2L)
  report_ranks(table[, ranked, drop = FALSE], errors)
}

report_ranks <- function(table, errors, title = "Mean rank") {
  if (nrow(table) < 5L) {
    return(invisible())
  }
  ranking <- rank_models(table, higher_is_better = !errors)
  show(sprintf(
    "%s (Iman-Davenport p = %.2g; Nemenyi critical difference %.2f at 5%%)", title,
    ranking$iman_davenport$p_value, ranking$critical_difference
  ), ranking$mean_ranks, 2L)
}
