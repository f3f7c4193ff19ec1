# Class probabilities: a sigmoid for each pair of classes, on cross-validated decision values.

# The sigmoids for `fit`, a column of slope, offset and floor for each of its machines.
calibrate <- function(fit, design, spec) {
  folds <- make_folds(design, 5L)
  # The only row of a class stays in training, so its decision values come from the whole fit.
  folds[tabulate(design$y)[design$y] == 1L] <- 0L
  decisions <- matrix(0, length(folds), length(fit$machines))
  for (k in unique(folds)) {
    held <- which(folds == k)
    decisions[held, ] <- if (k == 0L) {
      decide(fit, take_rows(design$x, held), spec$threads)
    } else {
      fold <- fold_designs(list(train = which(folds != k), test = held), design)
      decide(train_machines(fold$train, spec)[[1L]], fold$test$x, spec$threads)
    }
  }
  sigmoids <- native_fit_sigmoids(
    decisions, as.integer(design$y) - 1L, nlevels(design$y),
    case_weights(design), spec$threads
  )
  dimnames(sigmoids) <- list(c("slope", "offset", "floor"), colnames(class_pairs(fit$levels)))
  sigmoids
}

probabilities_of <- function(fit, decisions, threads = 1L) {
  probabilities <- native_couple(decisions, fit$calibration, length(fit$levels), threads)
  colnames(probabilities) <- fit$levels
  probabilities
}

most_probable <- function(probabilities) {
  structure(max.col(probabilities, "first"), levels = colnames(probabilities), class = "factor")
}

check_probability_task <- function(task) {
  if (task != "classification") {
    stop_sturdy("argument", c(
      "Probabilities are for classification, and this is a regression.",
      i = "For a prediction band, fit {.fn loss_quantile} at two values of {.arg prob}."
    ))
  }
}

check_calibrated <- function(fit) {
  check_probability_task(fit$task)
  if (is.null(fit$calibration)) {
    stop_sturdy("argument", c(
      "{.code type = \"prob\"} needs a calibrated fit.",
      i = "Fit again with {.code probability = TRUE}."
    ))
  }
}
