test_that("regression metrics follow their definitions", {
  data <- wavy_data()
  data$y[1:9] <- 50
  tuned <- tune_thirds(data, grid = list(cost = 2))
  residuals <- data$y - held_out(data, cost = 2)
  by_fold <- function(score) unname(vapply(split(residuals, thirds(data)), score, 0))
  capped <- function(r) sqrt(mean(pmin(abs(r), tuned$cap)^2))
  expect_equal(as.list(tuned$results[2:7]), list(
    capped_rmse = capped(residuals), rmse = sqrt(mean(residuals^2)), mae = mean(abs(residuals)),
    error_pos = mean(by_fold(function(r) mean(r[r >= 0]))),
    error_neg = mean(by_fold(function(r) -mean(r[r < 0]))),
    std_error = sd(by_fold(capped)) / sqrt(3)
  ), tolerance = 1e-5)
  expect_equal(drop(tuned$fold_scores), by_fold(capped), tolerance = 1e-5)
  expect_lt(tuned$cap, 5)
})

test_that("the cap is positive when y is mostly or wholly one value", {
  data <- data.frame(a = 1:60, y = pmax(1:60 - 45, 0))
  tuned <- tune_thirds(data, grid = list(cost = c(0.001, 30), gamma = 1))
  expect_equal(tuned$best[["cost"]], 30)
  data$y <- 7
  expect_equal(unname(predict(tune_thirds(data, grid = list(cost = 1:2)), data)), data$y)
})

test_that("a quantile regression is tuned by the quantile loss", {
  data <- wavy_data()
  tuned <- tune_thirds(data, loss = loss_quantile(0.9), grid = list(cost = 2))
  residuals <- data$y - held_out(data, loss = loss_quantile(0.9), cost = 2)
  expect_identical(tuned$metric, "pinball")
  expect_equal(tuned$results$pinball, mean(pmax(0.9 * residuals, -0.1 * residuals)))
  median <- tune_thirds(data, loss = loss_quantile(), grid = list(cost = 2))
  expect_equal(median$results$pinball, median$results$mae / 2)
})

test_that("two-class metrics follow their definitions", {
  data <- wavy_data(90, 2)
  data$decision <- held_out(data, cost = 0.3, type = "decision")
  by_fold <- vapply(split(data, thirds(data)), function(fold) {
    counts <- table(fold$y, fold$decision > 0)
    sides <- split(fold$decision, fold$y)
    c(
      accuracy = sum(diag(counts)) / sum(counts),
      balanced_accuracy = mean(diag(counts) / rowSums(counts)),
      f1 = 2 / (sum(counts[2, ]) / counts[2, 2] + sum(counts[, 2]) / counts[2, 2]),
      auc = unname(wilcox.test(sides$b, sides$a)$statistic) / prod(lengths(sides))
    )
  }, double(4))
  tuned <- tune_thirds(data[1:3], grid = list(cost = 0.3), probability = FALSE)
  expect_equal(unlist(tuned$results[rownames(by_fold)]), rowMeans(by_fold))
  expect_identical(tuned$metric, "balanced_accuracy")
  balanced <- tune_thirds(data[1:3], grid = list(cost = 1), class_weights = "balanced")
  expect_identical(balanced$metric, "balanced_accuracy")
})

test_that("many-class metrics are means over classes and pairs, with weights and ties", {
  truth <- factor(c("a", "a", "b", "b", "c"))
  scores <- class_scores(truth, c(1, 2, 2, 2, 1), c(1, 1, 1, 1, 2))
  expect_equal(scores, c(accuracy = 3 / 6, balanced_accuracy = 1.5 / 3, f1 = (0.4 + 0.8 + 0) / 3))
  decisions <- cbind(c(0, 2, 2, 3, 9), c(0, 1, 9, 9, 2), c(9, 9, 0, 3, 1))
  expect_equal(
    pairwise_auc(as.integer(truth), decisions, 1:3, c(1, 1, 1, 3, 1)), (7.5 / 8 + 1 + 1 / 4) / 3
  )
})

test_that("the metric decides, in its own direction", {
  grid <- list(cost = c(0.01, 1, 100), gamma = c(0.01, 1))
  tuned <- tune_thirds(wavy_data(90, 3), grid = grid, metric = "f1")
  expect_identical(tuned$chosen, which.max(tuned$results$f1))
  tuned <- tune_thirds(wavy_data(), grid = grid, metric = "error_neg")
  expect_identical(tuned$chosen, which.min(tuned$results$error_neg))
})

test_that("the Brier score and log loss are those of the final model's calibration", {
  data <- wavy_data(90, 2)
  tuned <- tune_thirds(data, grid = list(cost = 2))
  decisions <- held_out(data, cost = 2, type = "decision")
  expect_equal(drop(tuned$fit$held_out$decision), decisions)
  sigmoid <- tuned$fit$calibration[, 1L]
  second <- plogis(sigmoid[["slope"]] * decisions + sigmoid[["offset"]])
  expect_identical(tuned$metric, "brier")
  expect_equal(as.list(tuned$results[c("brier", "log_loss", "accuracy")]), list(
    brier = mean((second - (data$y == "b"))^2),
    log_loss = -mean(dbinom(data$y == "b", 1, second, log = TRUE)),
    accuracy = mean((second > 0.5) == (data$y == "b"))
  ), tolerance = 1e-5)
  expect_null(tune_thirds(data, grid = list(cost = 2), metric = "auc")$fit$calibration)
})

test_that("the score of a constant is shown", {
  data <- wavy_data()
  tuned <- tune_thirds(data, grid = list(cost = 1), metric = "rmse")
  means <- vapply(1:3, function(k) mean(data$y[thirds(data) != k]), 0)
  expect_equal(tuned$constant, sqrt(mean((data$y - means[thirds(data)])^2)))
  data$y <- factor(rep(c("rare", "usual"), c(9, 81)))
  expect_equal(tune_thirds(data, grid = list(cost = 1))$constant, 0.1 * 0.9)
  by_accuracy <- tune_thirds(data, grid = list(cost = 1), metric = "accuracy")
  expect_output(print(by_accuracy), "Constant: +0.9 ")
})

test_that("F1 is that of the rarer class, whichever level it is", {
  data <- wavy_data()
  f1 <- function(levels) {
    data$y <- factor(ifelse(data$y > 0.8, "rare", "usual"), levels)
    tune_thirds(data, grid = list(cost = 1), metric = "f1")
  }
  first <- f1(c("rare", "usual"))
  expect_equal(first$results$f1, f1(c("usual", "rare"))$results$f1)
  expect_lt(first$results$f1, first$results$accuracy)
  expect_output(print(first), "for rare")
})
