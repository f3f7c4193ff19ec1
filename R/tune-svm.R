#' Tune a support vector machine by cross-validation
#'
#' `tune_svm()` scores candidate values of the cost and of any kernel, loss or down-weighting
#' parameter on held-out rows, and refits the best candidate to all the rows.
#' `tune_svm(y ~ ., data)` is enough. Scaling and bias scores are learnt inside each fold.
#'
#' @section The search:
#' The default grid has the costs `3^(-1:5)`, by the kernel's default `gamma` times `2^(-4:3)`.
#' For a kernel other than [kernel_rbf()] and [kernel_laplace()], or when you set `gamma`, it has
#' the costs `3^(-4:4)` alone. A `cost` that you set stays fixed.
#'
#' Candidates that differ only in cost share their kernel. Under a convex loss each starts from the
#' one before. Under a robust loss each starts afresh, so that it finds the same local minimum as
#' [sturdy_svm()] would.
#'
#' `search = "grid"` scores every candidate of a `grid` that you give on every fold. Of equally good
#' ones, the first wins: the one with the smallest values, or the earliest row of a data frame.
#'
#' The default grid is first screened on one fold, if that validates at least 200 rows, 60 of them
#' outside the largest class. For each `gamma` the cost rises until the score worsens, and the ten
#' best candidates go on to all the folds. The others are dropped, and their scores are `NA`.
#'
#' `search = "bayes"` tries up to `rounds` candidates between the smallest and largest value that
#' `grid` lists for each parameter, so `c(low, high)` is enough. It starts with a Latin hypercube,
#' then picks each candidate by its expected improvement under a Gaussian process from
#' [DiceKriging::km()]. Between positive values the scale is logarithmic. Whole-number parameters,
#' such as `degree`, take only the listed values. It pays with three or more parameters.
#'
#' @section Metrics:
#' Every metric of the task is reported, and `metric` picks the one that decides. Rows count by
#' their `weights`.
#'
#' | Metric | Meaning |
#' | --- | --- |
#' | `"capped_rmse"` | The RMSE with each residual's size limited to a cap. Default in regression. |
#' | `"rmse"`, `"mae"` | The root mean squared error and the mean absolute error. |
#' | `"error_pos"`, `"error_neg"` | The MAE of the rows at or above, and below, their prediction. |
#' | `"pinball"` | The quantile loss. Only for [loss_quantile()], and the default there. |
#' | `"brier"` | Half the sum of the probabilities' squared errors. Default in classification. |
#' | `"log_loss"` | Minus the logarithm of the probability of the observed class. |
#' | `"accuracy"` | The share of rows classified correctly. |
#' | `"balanced_accuracy"` | Its mean over classes. |
#' | `"f1"` | F1 for the rarer of two classes, or its mean over more than two. |
#' | `"auc"` | The area under the ROC curve, or its mean over the pairs of classes. |
#'
#' With a rare class, a model that ignores the predictors has a high accuracy, so accuracy is not
#' the default. The result prints that model's score beside the best one.
#'
#' The probabilities of a candidate come from sigmoids fitted to its decision values on all the
#' validation rows. When `"brier"` or `"log_loss"` decides, `probability` is `TRUE` unless you set
#' it, so the final model is calibrated on the same folds and predicts the most probable class,
#' which need not follow the sign of its decision value. With `probability = FALSE` or
#' `class_weights = "balanced"`, the default is `"balanced_accuracy"`.
#'
#' Validation rows are as dirty as training rows, and their outliers would decide a plain RMSE.
#' The cap is the same for all candidates: 2.5 standard deviations of the responses that a fit
#' under the default loss keeps. On clean data few residuals reach it, if any.
#'
#' A score is the mean over the folds, weighted by their sizes. For an RMSE the mean is of squares.
#' A fold that leaves a metric undefined, such as the AUC of one class, does not count towards it.
#'
#' @section Threads, clusters and progress:
#' If you have set a [future::plan()], folds run on its workers, which share `threads`. After
#' [set.seed()], the result is the same on any plan and any number of threads.
#'
#' An interactive session shows a progress bar after two seconds. Turn it on or off with
#' `options(progressr.enable = )`, and restyle it with [progressr::handlers()].
#'
#' @inheritParams sturdy_svm
#' @param ... Other arguments of [sturdy_svm()], such as `loss` and `kernel`. They hold for every
#'   candidate, except where `grid` replaces a parameter.
#' @param grid A named list of numeric vectors, whose combinations are the candidates, or a data
#'   frame with a row for each candidate. The names are `cost`, `rank` and the arguments of the
#'   kernel, the loss and [bias_term()]. `NULL` is the default grid.
#' @param folds One of:
#'   * a whole number of random folds, stratified by class or by the deciles of the response.
#'     Exact copies of a row, as upsampling makes, share its fold;
#'   * [folds_by_group()] or [folds_by_time()];
#'   * a vector with the fold of each row;
#'   * a list with, for each fold, the numbers of its validation rows, or `list(train =, test =)`.
#' @param metric The name of a metric, or `NULL` for the default.
#' @param search `"grid"` or `"bayes"`.
#' @param rounds A whole number: the most candidates that `search = "bayes"` tries.
#' @return A list of class `sturdy_tuning`, with [methods][summary.sturdy_tuning] to print, plot and
#'   predict. Its elements include:
#'   \describe{
#'     \item{`fit`}{The best candidate, fitted to all the rows by [sturdy_svm()].}
#'     \item{`best`}{Its parameters, as a named vector.}
#'     \item{`results`}{A data frame with a row for each candidate: its parameters, its metrics, the
#'       `std_error` of the deciding metric over the folds, and whether every fit `converged`.}
#'     \item{`fold_scores`}{The deciding metric, as a matrix of candidates by folds.}
#'     \item{`folds`}{For each fold, the positions of its validation rows in the data.}
#'     \item{`metric`, `cap`}{The deciding metric, and the cap of `"capped_rmse"`.}
#'     \item{`constant`}{The deciding metric of a model that ignores the predictors.}
#'   }
#'   The best of many scores is a little optimistic. Judge the final model on other rows.
#' @examples
#' set.seed(1)
#' tuned <- tune_svm(mpg ~ wt + hp, mtcars)
#' tuned
#' plot(tuned)
#' predict(tuned, data.frame(wt = 3, hp = 120))
#'
#' tune_svm(iris[1:4], iris$Species,
#'   grid = list(cost = c(0.1, 100), gamma = c(0.01, 1), eta = c(0.25, 4)),
#'   search = "bayes", rounds = 12, metric = "auc"
#' )
#' @export
tune_svm <- function(x, ...) UseMethod("tune_svm")

# nolint start: object_name_linter.

#' @rdname tune_svm
#' @export
tune_svm.formula <- function(formula, data = NULL, ..., grid = NULL, folds = 5, metric = NULL,
                             search = "grid", rounds = 30, weights = NULL, subset = NULL,
                             na.action = NULL) {
  spec <- tuning_spec(...)
  refuse_precomputed(spec$kernel)
  design <- formula_design(formula, data, rlang::enquo(weights), rlang::enquo(subset), na.action)
  tune_design(design, spec, grid, folds, metric, search, rounds, match.call())
}

#' @rdname tune_svm
#' @export
tune_svm.default <- function(x, y, ..., grid = NULL, folds = 5, metric = NULL, search = "grid",
                             rounds = 30, weights = NULL, subset = NULL, na.action = NULL) {
  spec <- tuning_spec(...)
  design <- xy_design(x, y, weights, subset, na.action, precomputed = is_precomputed(spec$kernel))
  tune_design(design, spec, grid, folds, metric, search, rounds, match.call())
}

# nolint end

tuning_aliases <- c(
  ranges = "grid", tuneGrid = "grid", param_grid = "grid", C = "grid = list(cost = )",
  gamma = "grid = list(gamma = )", sigma = "grid = list(gamma = )",
  epsilon = "grid = list(epsilon = )", degree = "grid = list(degree = )", cross = "folds",
  cv = "folds", nfolds = "folds", foldid = "folds", tunecontrol = "folds", scoring = "metric",
  groups = "folds = folds_by_group(groups)", n_iter = "rounds",
  data = "tune_svm(formula, data)", formula = "tune_svm(formula, data)"
)

tuning_spec <- function(...) {
  given <- list(...)
  rlang::exec(
    check_dots_empty, !!!given[!rlang::names2(given) %in% svm_options()],
    known = c(svm_options(), names(formals(tune_svm.default))),
    aliases = c(tuning_aliases, svm_aliases)
  )
  spec <- svm_spec(...)
  check_kernel(spec$kernel)
  # Left open, it follows the metric.
  spec$probability <- given[["probability"]]
  spec
}

tune_design <- function(design, spec, grid, folds, metric, search, rounds, call) {
  search <- check_choice(search, c("grid", "bayes"))
  rounds <- check_number(rounds, min = 1, max = 1000, whole = TRUE)
  design <- with_task(design, spec$loss, spec$task)
  spec$loss <- spec$loss %||% default_loss(design$task)
  given_grid <- !is.null(grid)
  if (is.null(spec$cost) && !"cost" %in% names(grid)) design <- with_relative_weights(design)
  grid <- check_grid(grid %||% default_grid(spec, design), spec)
  folds <- resolve_folds(folds, design)
  # What is judged before the search goes by the largest rank that it will try.
  largest <- set_parameters(spec, lapply(grid[names(grid) == "rank"], max))
  count <- if (search == "bayes") rounds else nrow(grid_candidates(grid))
  screen <- search == "grid" && !given_grid && can_screen(count, design$y, folds$splits)
  fits <- if (screen) count + finalists * length(folds$splits) else count * length(folds$splits)
  announce_long_fit(design, largest, fits)
  scoring <- resolve_scoring(metric, design, largest, names(grid))
  spec$probability <- spec$probability %||% (scoring$metric %in% probability_metrics)
  study <- list(design = design, spec = spec, splits = folds$splits, scoring = scoring)
  trials <- if (search == "bayes") {
    search_bayes(study, grid, rounds)
  } else {
    search_grid(study, grid, screen)
  }
  results <- tabulate_trials(trials, study)
  chosen <- which.min(candidate_errors(trials$scores, study))
  # The default grid reaches past what is sensible on purpose, so print() is enough for its losers.
  if (given_grid || !results$converged[chosen]) warn_unconverged_candidates(results$converged)
  best <- lapply(trials$candidates, `[`, chosen)
  call <- light_call(call, "tune_svm")
  # Calibration must keep to the groups or the order in time that the folds do.
  spec$splits <- folds$splits
  structure(
    list(
      format = fit_format, fit = fit_machine(design, set_parameters(spec, best), call),
      best = unlist(best), chosen = chosen, results = results,
      fold_scores = split_scores(study$scoring$metric, trials$scores),
      folds = lapply(folds$splits, function(split) design$rows[split$test]),
      fold_kind = folds$kind, metric = scoring$metric, cap = scoring$cap,
      constant = constant_score(study), rare_class = levels(design$y)[scoring$rare],
      search = search, call = call
    ),
    class = "sturdy_tuning"
  )
}

tabulate_trials <- function(trials, study) {
  scores <- trials$scores
  metrics <- rlang::set_names(setdiff(colnames(scores), "converged"))
  deciding <- split_scores(study$scoring$metric, scores)
  data.frame(
    trials$candidates, lapply(metrics, pool_scores, scores, study),
    std_error = apply(deciding, 1L, stats::sd, na.rm = TRUE) / sqrt(rowSums(!is.na(deciding))),
    converged = rowSums(split_scores("converged", scores) == 0, na.rm = TRUE) == 0,
    row.names = NULL
  )
}

warn_unconverged_candidates <- function(converged) {
  if (!all(converged)) {
    warn_sturdy("convergence", c(
      "The solver stopped short of its tolerance for {sum(!converged)} of the {length(converged)}
       candidate{?s}. See {.field converged} in the results.",
      i = "Try lower costs, scale the data, or raise the limits in {.fn svm_control}."
    ))
  }
}
