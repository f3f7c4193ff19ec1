# Times fitting and predicting beside e1071 and, given a Python with scikit-learn-intelex, oneDAL.
#
#   Rscript inst/bench/speed.R DATA [--python=PATH] [--sets=a,b] [--costs=1,32] [--threads=2]
#
# All three get the same standardised rows, gamma = 1/d, epsilon = 0.1 and tolerance 0.001. The
# peers get a 2 GB kernel cache, and e1071 is spared its fitted values.

here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "common.R"))

sets <- option("sets", c(
  "ccpp", "grid_stability", "pol", "magic", "california_housing", "adult", "protein_casp", "cod_rna"
))
threads <- option("threads", 2L)
python <- option("python", NA_character_)

time_model <- function(fit, split, ...) {
  fitting <- timed(fit)
  predicting <- timed(function() predict(fitting$value, split$test_x, ...), budget = 0.3)
  error <- test_error(predicting$value, split$test_y)
  c(fit = fitting$seconds, predict = predicting$seconds, error = error)
}

time_onedal <- function(split, cost) {
  if (is.na(python)) {
    return(c(fit = NA, predict = NA, error = NA))
  }
  path <- tempfile()
  writeBin(as.double(cbind(rbind(split$x, split$test_x), c(split$y, split$test_y))), path)
  settings <- c(path, dim(split$x), cost, is.factor(split$y), threads)
  output <- system2(python, c(file.path(here, "onedal_svm.py"), settings), stdout = TRUE)
  stats::setNames(scan(text = output, quiet = TRUE), c("fit", "predict", "error"))
}

compare <- function(name, split, cost) {
  loss <- if (is.factor(split$y)) loss_hinge() else loss_epsilon(0.1)
  ours <- time_model(function() {
    sturdy_svm(split$x, split$y, loss = loss, cost = cost, scale = FALSE, threads = threads)
  }, split, threads = threads)
  libsvm <- time_model(function() {
    e1071::svm(split$x, split$y, cost = cost, scale = FALSE, cachesize = 2000, fitted = FALSE)
  }, split)
  onedal <- time_onedal(split, cost)
  row <- data.frame(
    set = name, rows = nrow(split$x), cost = cost, seconds = ours[["fit"]],
    fit_e1071 = libsvm[["fit"]] / ours[["fit"]], fit_onedal = onedal[["fit"]] / ours[["fit"]],
    predict_e1071 = libsvm[["predict"]] / ours[["predict"]],
    predict_onedal = onedal[["predict"]] / ours[["predict"]],
    error = ours[["error"]], error_e1071 = libsvm[["error"]], error_onedal = onedal[["error"]]
  )
  message(paste(format(row, digits = 3L), collapse = " "))
  row
}

results <- do.call(rbind, lapply(sets, function(name) {
  split <- standardise(split_set(read_set(name)))
  do.call(rbind, lapply(option("costs", c(1, 32)), compare, name = name, split = split))
}))
cat("Times faster than each peer:\n")
print(results, digits = 3L, row.names = FALSE)
cat("\nGeometric means:\n")
print(vapply(results[grep("^(fit|predict)_", names(results))], geometric_mean, 0), digits = 3L)
