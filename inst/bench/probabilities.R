# Log loss and Brier score on clean test rows, beside e1071's, after training on clean labels, on
# 25% flipped at random, and on the 10% most confident flipped.
#   Rscript inst/bench/probabilities.R <data folder> [--sets=pima,sonar] [--rows=700] [--seeds=3,4]
#     [--kernels=linear,radial] [--loss=loss_hinge]

source(file.path("inst", "bench", "common.R"))

large <- c("adult", "a9a", "cod_rna", "dry_bean", "letter")
sets <- option("sets", setdiff(data_names("classification"), large))
kernels <- list(linear = kernel_linear(), radial = kernel_rbf())
loss <- match.fun(option("loss", "loss_baen"))()

score <- function(probabilities, truth) {
  is_truth <- outer(as.character(truth), colnames(probabilities), "==")
  c(
    log_loss = -mean(log(pmax(rowSums(probabilities * is_truth), 1e-7))),
    brier = mean(rowSums((probabilities - is_truth)^2)) / 2
  )
}

compare <- function(split, y, kernel) {
  ours <- sturdy_svm(
    split$x, y,
    loss = loss, kernel = kernels[[kernel]], probability = TRUE, threads = 1
  )
  peer <- e1071::svm(split$x, y, kernel = kernel, probability = TRUE)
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
  labels <- list(clean = split$y, random = flip_labels(split$y, 0.25))
  if (nlevels(split$y) == 2L) {
    hinge <- sturdy_svm(split$x, split$y, loss = loss_hinge(), kernel = kernels[[kernel]])
    labels$confident <- flip_labels(split$y, 0.1, abs(predict(hinge, type = "decision")))
  }
  scores <- t(vapply(labels, compare, double(4L), split = split, kernel = kernel))
  data.frame(kernel = kernel, labels = names(labels), scores)
}, runs$kernel, runs$seed, runs$set))

means <- stats::aggregate(results[-(1:2)], results[1:2], mean)
means$log_loss_ratio <- means$sturdy.log_loss / means$e1071.log_loss
means$brier_ratio <- means$sturdy.brier / means$e1071.brier
print(means, digits = 3L, row.names = FALSE, width = 120L)
