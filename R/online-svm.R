#' Learn from a stream, row by row
#'
#' `online_svm()` starts a kernel model for regression or classification on the first rows of a
#' stream, and [learn()][learn.online_svm] feeds it more. It predicts each row before it learns from
#' it, and its size and its time per row do not grow with the stream. By default it ignores
#' outliers and follows drift, with nothing to tune.
#'
#' The model depends on the rows and their order only: one batch, pieces of any size and a pause in
#' [saveRDS()] all give the same one. The first batch may be a single row.
#'
#' @section The adaptive method:
#' The default aims at the objective of [sturdy_svm()] over the rows that it remembers, with a
#' dictionary of at most `budget` support vectors. Rows enter by Newton steps, in blocks of a
#' sixth of the remembered rows and at most 1,024, so there is no step size, and the newest rows may
#' not show in the predictions yet.
#'
#' * **Warm-up.** Over the first `max(1024, 2 * budget)` rows, the scaling, the dictionary and the
#'   fit are redone each time that the rows have doubled. That many recent rows are always kept.
#' * **Refits.** The model fits those recent rows afresh, with new scales and a new dictionary, when
#'   a predictor has changed its level or spread, or the errors have grown. A sample of the older
#'   rows joins the fit unless it contradicts them. So a change of unit, or an outage that was
#'   coded as a number, is behind the model once the recent rows are free of it.
#' * **Outliers.** In regression, the recent rows' errors are measured against the noise at their
#'   predictions, as in [sturdy_svm()]. That sets the loss's open parameters, so that it lets go
#'   short of the errors and beyond a real tail. A row that is missed by far is set aside, unless
#'   the rows nearest to it are missed in the same way.
#' * **Abrupt change.** If most of the last 128 rows are missed by far more than usual, the change
#'   is taken to last; a burst of up to about 60 rows is not. If a new level of the response
#'   explains it, only the level moves. Otherwise the model starts again from the rows since the
#'   change. [summary()][summary.online_svm] lists these changes.
#' * **Gradual drift.** Old rows are forgotten faster while the model is found to trail the data.
#'   On steady data it remembers about 100,000 rows.
#' * **Wild predictors.** Under a linear or polynomial kernel, a row with a cell more than 50
#'   standard deviations out is not learnt, and is predicted within the range of the recent
#'   responses. Nearer rows are extrapolated to.
#'
#' @section The published method:
#' `method = "ogd"` is online gradient descent as in "Robust Online Support Vector Regression with
#' Truncated epsilon-Insensitive Pinball Loss". For row `k`, with `g = rate / sqrt(k)`,
#' \deqn{f \leftarrow (1 - g) f - g \, \mathrm{cost} \, L'(f(x) - y) \, K(x, \cdot).}{f <- (1 - g) f
#' - g * cost * L'(f(x) - y) * K(x, .).}
#' [loss_tipl()] makes it TIPOSVR, and [loss_epsilon()], [loss_pinball()] and [loss_canal()] that
#' paper's baselines. It is exactly this with `scale = FALSE` and `budget = Inf`. Past a finite
#' budget the oldest support vector is dropped. Scaling is taken from the first 1,024 rows and then
#' frozen. The method is the quicker one, but it has no intercept, needs `rate` and `cost` tuned,
#' and does not recover from a shift that its loss takes for outliers.
#'
#' @section Classes, levels and constant columns:
#' A class or a factor level may first appear at any time. Each class has its own function, and the
#' highest wins. Each level, also of an ordered factor, has its own unscaled indicator column. A
#' column that has been constant counts from when it begins to vary.
#'
#' The task is settled by the first batch. If classes are coded as numbers, set `task`.
#'
#' @inheritParams sturdy_svm
#' @param x The predictors: a numeric matrix, a data frame or a sparse `Matrix`, which is made
#'   dense.
#' @param loss A loss from [losses]. `NULL` is `loss_truncated(loss_hinge(2))` in classification. In
#'   regression it is [loss_tipl()] for `"ogd"`, and otherwise `loss_truncated(loss_squared())`,
#'   with each row also weighted by the probability that it is no error. The parameters refer to
#'   the response divided by its current scale.
#' @param kernel A kernel from [kernels], other than [kernel_precomputed()].
#' @param budget A whole number, the most support vectors to keep. The adaptive method's memory and
#'   time per row grow with its square. `"ogd"` also takes `Inf`.
#' @param method `"adaptive"` or `"ogd"`.
#' @param cost A positive number, the weight of the loss against smoothness. `NULL` is 3 in
#'   regression and 1 in classification, and 100 for `"ogd"`, where it weighs the mean loss and not
#'   the sum.
#' @param rate For `"ogd"`, the first step, above 0 and at most 1. `NULL` is `5 / cost`, or less
#'   where a steep loss or an unbounded kernel would make such steps diverge.
#' @return A list of class `online_svm`, which [saveRDS()] stores whole. Use it through
#'   [learn()][learn.online_svm], [predict()][predict.online_svm], [fitted()][fitted.online_svm],
#'   [outliers()][outliers.online_svm], [var_imp()],
#'   [summary()][summary.online_svm], [plot()][plot.online_svm] and [tidy()][tidy.online_svm]. Its
#'   elements `loss`, `kernel` and `cost` hold the model with the parameters now in use.
#' @seealso `vignette("online", package = "sturdysvm")`
#' @examples
#' set.seed(1)
#' stream <- data.frame(x = runif(3000, -3, 3))
#' stream$y <- sin(stream$x) + rnorm(3000, sd = 0.2) + 10 * (seq_len(3000) > 2000)
#'
#' fit <- online_svm(y ~ x, stream[1:100, ])
#' fit <- learn(fit, stream[101:3000, ])
#' summary(fit)
#' predict(fit, data.frame(x = c(0, pi / 2)))
#' @export
online_svm <- function(x, ...) UseMethod("online_svm")

# nolint start: object_name_linter.

#' @rdname online_svm
#' @export
online_svm.formula <- function(formula, data = NULL, ..., subset = NULL, na.action = NULL) {
  spec <- online_spec(...)
  design <- formula_design(formula, data, NULL, rlang::enquo(subset), na.action, TRUE)
  start_stream(design, spec, na.action, light_call(match.call(), "online_svm"))
}

#' @rdname online_svm
#' @export
online_svm.default <- function(x, y, ..., loss = NULL, kernel = kernel_rbf(), budget = 1000,
                               method = "adaptive", cost = NULL, rate = NULL, scale = TRUE,
                               threads = NULL, task = NULL, subset = NULL, na.action = NULL) {
  check_online_dots(...)
  spec <- do.call(online_spec, mget(online_options(), environment()))
  design <- xy_design(x, if (!missing(y)) y, NULL, subset, na.action, keep_constant = TRUE)
  start_stream(design, spec, na.action, light_call(match.call(), "online_svm"))
}

# nolint end

start_stream <- function(design, spec, na_action, call) {
  task <- stream_task(design$y, spec$loss, spec$task, design$blueprint$response)
  settings <- stream_settings(spec, task, length(design$blueprint$inputs))
  settings$na_action <- na_action_kind(na_action)
  batch <- first_batch(design)
  fit <- structure(
    list(
      format = fit_format, call = call, task = task, cost = settings$cost, settings = settings,
      state = list(), classes = character(), levels = character(), left_out = 0
    ),
    class = "online_svm"
  )
  fit <- learn_batch(fit, batch, spec$threads)
  sample <- fit$blueprint$sample
  recent <- max(sum(sample$rows > fit$state$rows - length(fit$state$window_y)), fewest_sample_rows)
  rows <- utils::tail(seq_along(sample$rows), recent)
  fit$blueprint$sample <- list(table = take_rows(sample$table, rows))
  fit$sampled <- fit$state$rows
  fit
}

# Format 1 also kept running statistics of the columns, and more of its alarm.
#' @export
from_format_1.online_svm <- function(fit) { # nolint: object_name_linter.
  fit$state[c("mean", "sd")] <- fit$state[c("adopted_mean", "adopted_sd")]
  unused <- c("recent_mean", "adopted_mean", "adopted_sd", "alarm_middle", "alarm_above_middle")
  fit$state[unused] <- NULL
  fit$settings$default_loss <- FALSE
  fit
}
