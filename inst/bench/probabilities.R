# Log loss and Brier score on test rows, beside e1071's.
#   Rscript inst/bench/probabilities.R <data folder> [--sets=pima,sonar] [--rows=700] [--seeds=3,4]
#     [--kernels=linear,radial] [--loss=loss_hinge]

source(file.path("inst", "bench", "common.R"))

large <- c("adult", "a9a", "cod_rna", "dry_bean", "letter")
sets <- option("sets", setdiff(data_names("classification"), large))
kernels <- list(linear = kernel_linear(), radial = kernel_rbf())
loss <- if (nzchar(option("loss", ""))) match.fun(option("loss", ""))()

score <- function(probabilities, truth) {
  is_truth <- outer(as.character(truth), colnames(probabilities), "==")
  c(
    log_loss = -mean(log(pmax(rowSums(probabilities * is_truth), 1e-7))),
    brier = mean(rowSums((probabilities - is_truth)^2)) / 2
  )
}

compare <- function(split, kernel) {
  ours <- sturdy_svm(
    split$x, split$y,
    loss = loss, kernel = kernels[[kernel]], probability = TRUE, threads = 1
  )
  peer <- e1071::svm(split$x, split$y, kernel = kernel, probability = TRUE)
  theirs <- attr(predict(peer, split$test_x, probability = TRUE), "probabilities")
  c(
    sturdy = score(predict(ours, split$test_x, type = "prob", threads = 1), split$test_y),
    e1071 = score(theirs, split$test_y)
  )
}

runs <- expand.grid(
  kernel = option("kernels", names(kernels)), seed = option("seeds", c(3, 4)), set = sets,
  stringsAsFactors = FALSE
)
data <- lapply(stats::setNames(nm = sets), read_set)
results <- do.call(rbind, Map(function(kernel, seed, set) {
  split <- split_set(data[[set]], min(option("rows", 700), 0.65 * nrow(data[[set]]$x)), 2000, seed)
  data.frame(kernel = kernel, t(compare(split, kernel)))
}, runs$kernel, runs$seed, runs$set))

means <- stats::aggregate(results[-1L], results[1L], mean)
means$log_loss_ratio <- means$sturdy.log_loss / means$e1071.log_loss
means$brier_ratio <- means$sturdy.brier / means$e1071.brier
print(means, digits = 3L, row.names = FALSE, width = 120L)
