# What parsnip, caret and mlr3 add to a fit and a prediction, and how each compares with its own
# kernlab engine. mlr3's SVM is in mlr3learners, so there the peer is the direct call to e1071.
# All fit the same model on one thread: the ordinary loss, cost 1 and gamma 1 / d.
#
#   Rscript frameworks.R DATA [--sets=concrete,phoneme,ccpp]

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

# Each route takes a problem and returns functions that fit, and that predict from a fit.
direct <- function(problem) {
  list(
    fit = function() sturdy_svm(y ~ ., problem$train, loss = problem$loss, cost = 1, threads = 1),
    predict = function(fit) predict(fit, problem$test, threads = 1)
  )
}

direct_e1071 <- function(problem) {
  list(
    fit = function() e1071::svm(y ~ ., problem$train, fitted = FALSE),
    predict = function(fit) predict(fit, problem$test)
  )
}

through_parsnip <- function(problem, ...) {
  model <- parsnip::svm_rbf(problem$mode, cost = 1, rbf_sigma = !!problem$gamma)
  model <- parsnip::set_engine(model, ...)
  list(
    fit = function() parsnip::fit(model, y ~ ., problem$train),
    predict = function(fit) predict(fit, problem$test)[[1L]]
  )
}

through_caret <- function(problem, method, grid, ...) {
  x <- problem$train[names(problem$train) != "y"]
  control <- caret::trainControl("none")
  list(
    fit = function() {
      caret::train(x, problem$train$y, method = method, tuneGrid = grid, trControl = control, ...)
    },
    predict = function(fit) predict(fit, problem$test)
  )
}

through_mlr3 <- function(problem) {
  classifies <- problem$mode == "classification"
  as_task <- if (classifies) mlr3::as_task_classif else mlr3::as_task_regr
  task <- as_task(problem$train, target = "y", id = "train")
  key <- if (classifies) "classif.sturdysvm" else "regr.sturdysvm"
  learner <- mlr3::lrn(key, loss = problem$loss, cost = 1)
  list(
    fit = function() learner$train(task),
    predict = function(fit) fit$predict_newdata(problem$test)$response
  )
}

measure <- function(route, problem) {
  fit <- timed(route$fit, 0.3)
  predicted <- timed(function() route$predict(fit$value), 0.1)
  error <- test_error(predicted$value, problem$truth)
  c(fit = fit$seconds, predict = predicted$seconds, error = error)
}

compare <- function(name, rows = Inf) {
  split <- split_set(read_set(name), rows, rows)
  classifies <- is.factor(split$y)
  problem <- list(
    train = data.frame(split$x, y = split$y),
    test = data.frame(split$test_x), truth = split$test_y,
    mode = if (classifies) "classification" else "regression", gamma = 1 / ncol(split$x),
    loss = if (classifies) loss_hinge() else loss_epsilon(0.1)
  )
  grid <- data.frame(cost = 1, gamma = problem$gamma)
  ours <- list(
    direct = direct(problem),
    parsnip = through_parsnip(
      problem, "sturdysvm",
      loss = !!problem$loss, probability = FALSE, threads = 1
    ),
    caret = through_caret(problem, caret_svm(), grid, loss = problem$loss, threads = 1),
    mlr3 = through_mlr3(problem)
  )
  peers <- list(
    e1071 = direct_e1071(problem),
    parsnip = through_parsnip(problem, "kernlab", prob.model = FALSE),
    caret = through_caret(problem, "svmRadial", stats::setNames(grid, c("C", "sigma")))
  )
  ours <- t(vapply(ours, measure, numeric(3L), problem))
  peers <- t(vapply(peers, measure, numeric(3L), problem))[c(1:3, 1L), ]
  data.frame(
    set = name, rows = nrow(split$x), route = rownames(ours),
    fit_ms = 1000 * ours[, "fit"], fit_added = 1000 * (ours[, "fit"] - ours[1L, "fit"]),
    peer_fit_ratio = peers[, "fit"] / ours[, "fit"],
    predict_ms = 1000 * ours[, "predict"],
    predict_added = 1000 * (ours[, "predict"] - ours[1L, "predict"]),
    peer_predict_ratio = peers[, "predict"] / ours[, "predict"],
    error = ours[, "error"], peer_error = peers[, "error"]
  )
}

sets <- option("sets", c("concrete", "phoneme", "ccpp"))
# A first, small round loads the packages.
invisible(compare(sets[1L], rows = 50))
options(width = 140)
print(do.call(rbind, lapply(sets, compare)), digits = 3L, row.names = FALSE)
