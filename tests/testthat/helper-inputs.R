# The fitting functions that test-inputs-*.R run awkward input through. To add one, add an entry.
#   fit        takes (formula, data, ...) or (x, y, ...)
#   tasks      "regression", "classification" or both
#   traits     which of these promises it makes:
#     batch       the order of the rows does not matter
#     weights     it takes frequency weights
#     subset      it takes `subset` and `na.action`
#     robust      one wild value does not move it
#     sparse      it takes sparse matrices
#     wide        it takes thousands of columns
#     kernel      it takes `kernel` and `cost`, and gives decision values
#     precomputed it takes kernel_precomputed()
#     probability it takes `probability`
#   tolerance  within which two fits of equivalent data agree
every_trait <- c(
  "batch", "weights", "subset", "robust", "sparse", "wide", "kernel", "precomputed", "probability"
)

input_fitters <- list(
  sturdy_svm = list(
    fit = function(..., threads = 1) sturdy_svm(..., threads = threads),
    tasks = c("regression", "classification"),
    traits = every_trait,
    uncalibrated = list(kernel = kernel_rbf()),
    tolerance = 0.01
  ),
  # Naming the solver turns the automatic fit off.
  classical_svm = list(
    fit = function(..., threads = 1) sturdy_svm(..., solver = "auto", threads = threads),
    tasks = c("regression", "classification"),
    traits = every_trait,
    tolerance = 0.01
  ),
  tune_svm = list(
    # The small cost loses clearly, so the choice does not hang on which rows share a fold.
    fit = function(..., cost = 3, threads = 1) {
      tune_svm(..., grid = list(cost = cost * c(1e-5, 1)), folds = 2, threads = threads)
    },
    tasks = c("regression", "classification"),
    traits = every_trait,
    tolerance = 0.01
  ),
  online_svm = list(
    fit = function(..., threads = 1) online_svm(..., threads = threads),
    tasks = c("regression", "classification"),
    traits = c("subset", "robust", "sparse", "wide", "kernel"),
    tolerance = 0.01
  ),
  twin_svm = list(
    fit = function(...) quiet_twin(..., lambda = 0.01),
    tasks = c("regression", "classification"),
    traits = c("batch", "weights", "subset", "robust", "sparse", "wide", "precomputed"),
    tolerance = 0.01
  )
)

predictors_of <- function(data) data[names(data) != "y"]

# How each interface passes a data frame whose response is `y`.
input_interfaces <- list(
  formula = list(arguments = function(data) list(y ~ ., data), newdata = identity),
  frame = list(arguments = function(data) list(predictors_of(data), data$y), newdata = identity),
  matrix = list(
    arguments = function(data) list(data.matrix(predictors_of(data)), data$y),
    newdata = function(data) data.matrix(predictors_of(data))
  )
)

# Runs `check(model)` as a test for every interface of every fitter that has `needs` (traits or
# tasks). `model$data()` makes data for a task that it can do.
test_inputs <- function(what, check, needs = NULL, interfaces = names(input_interfaces)) {
  for (name in names(input_fitters)) {
    fitter <- input_fitters[[name]]
    if (!all(needs %in% c(fitter$tasks, fitter$traits))) next
    task <- c(intersect(needs, fitter$tasks), fitter$tasks)[1L]
    for (interface in interfaces) {
      model <- input_model(fitter, input_interfaces[[interface]], task)
      testthat::test_that(sprintf("%s, %s: %s", name, interface, what), {
        withr::local_seed(1)
        check(model)
      })
    }
  }
}

input_model <- function(fitter, interface, task) {
  # The seed gives fitters that draw folds the same ones each time.
  call <- function(...) withr::with_seed(2, do.call(fitter$fit, list(...)))
  fit <- function(data, ...) do.call(call, c(interface$arguments(data), list(...)))
  apply_fit <- function(fitted, data, ...) predict(fitted, interface$newdata(data), ...)
  list(
    call = call, fit = fit, predict = apply_fit,
    fixed_cost = if ("kernel" %in% fitter$traits) list(cost = 3),
    uncalibrated = c(
      fitter$uncalibrated, if ("probability" %in% fitter$traits) list(probability = FALSE)
    ),
    data = function(rows = 80) input_data(rows, task),
    answers = function(data, newdata, ...) unname(apply_fit(fit(data, ...), newdata)),
    expect_same = function(a, b) testthat::expect_equal(a, b, tolerance = fitter$tolerance)
  )
}

input_data <- function(rows, task = "regression") {
  data <- data.frame(a = stats::runif(rows, -2, 2), b = stats::rnorm(rows), c = stats::rnorm(rows))
  signal <- data$a + 0.5 * data$b + 0.1 * stats::rnorm(rows)
  data$y <- if (task == "regression") signal else factor(ifelse(signal > 0, "up", "down"))
  data
}

with_groups <- function(data) {
  data$group <- factor(rep_len(c("north", "south", "west"), nrow(data)))
  data
}

named_interfaces <- c("formula", "frame")
