random_scores <- function(sets, models) {
  withr::local_seed(sets)
  scores <- matrix(stats::rnorm(sets * models), sets) + rep(0.5 * seq_len(models), each = sets)
  colnames(scores) <- letters[seq_len(models)]
  scores
}

test_that("the Friedman test is that of stats", {
  for (models in 2:6) {
    scores <- random_scores(10 + models, models)
    ranking <- rank_models(scores, higher_is_better = TRUE)
    peer <- stats::friedman.test(scores)
    expect_equal(ranking$friedman$statistic, unname(peer$statistic))
    expect_equal(ranking$friedman$p_value, peer$p.value)
  }
})

test_that("the Iman-Davenport test is the analysis of variance of the ranks", {
  ranking <- rank_models(random_scores(12, 4), higher_is_better = FALSE)
  ranks <- ranking$ranks
  peer <- stats::anova(stats::lm(c(ranks) ~ factor(col(ranks)) + factor(row(ranks))))
  expect_equal(ranking$iman_davenport$statistic, peer[["F value"]][1])
  expect_equal(ranking$iman_davenport$p_value, peer[["Pr(>F)"]][1])
})

test_that("critical differences are the published ones, and agree with the p-values", {
  ranking <- rank_models(random_scores(18, 4), TRUE)
  expect_equal(ranking$critical_difference, 1.1055, tolerance = 1e-4)
  ranking <- rank_models(random_scores(15, 7), TRUE, alpha = 0.1)
  expect_equal(ranking$critical_difference, 2.12, tolerance = 3e-3)
  apart <- abs(outer(ranking$mean_ranks, ranking$mean_ranks, `-`)) > ranking$critical_difference
  expect_identical(ranking$nemenyi < 0.1, apart)
  expect_true(any(apart))
})

test_that("direction, ties and unanimity are handled", {
  scores <- cbind(a = c(1, 0.3), b = c(2, 0.1 + 0.2), c = c(3, Inf))
  expect_equal(rank_models(scores, FALSE)$mean_ranks, c(a = 1.25, b = 1.75, c = 3))
  expect_equal(rank_models(scores, TRUE)$mean_ranks, c(a = 2.75, b = 2.25, c = 1))
  expect_lt(rank_models(cbind(1:9, 2:10, 3:11), TRUE)$iman_davenport$p_value, 1e-12)
  expect_equal(rank_models(matrix(1, 4, 3), TRUE)$friedman$p_value, 1)
})

test_that("scores are taken as users hold them, or refused", {
  scores <- random_scores(8, 3)
  frame <- data.frame(set = LETTERS[1:8], scores)
  expect_equal(rank_models(frame, TRUE)$mean_ranks, rank_models(scores, TRUE)$mean_ranks)
  expect_identical(rownames(rank_models(tibble::as_tibble(frame), TRUE)$ranks), frame$set)
  frame$a[2] <- NA
  expect_message(ranking <- rank_models(frame, TRUE), "1 data set")
  expect_equal(ranking$mean_ranks, rank_models(scores[-2, ], TRUE)$mean_ranks)
  expect_error(rank_models(transform(frame, b = "x"), TRUE), class = "sturdysvm_error_argument")
  percent <- transform(frame[-1], b = paste0(1:8, "%"))
  expect_error(rank_models(percent, TRUE), "`b`", class = "sturdysvm_error_text_numbers")
  expect_error(rank_models(scores), "higher_is_better", class = "sturdysvm_error_argument")
  expect_error(rank_models(scores[, 1], TRUE), "1 model", class = "sturdysvm_error_argument")
  expect_error(rank_models(scores, TRUE, alpha = 5), "alpha", class = "sturdysvm_error_argument")
})

test_that("a ranking prints, tidies and draws the groups that are alike", {
  ranking <- rank_models(cbind(a = 1:10, b = 2:11, c = 3:12, d = 4:13), FALSE)
  expect_output(print(ranking), "critical difference 1.483")
  expect_identical(tidy(ranking)$worse_than_best, c(FALSE, FALSE, TRUE, TRUE))
  expect_equal(glance(ranking)$friedman, 30)
  withr::local_pdf(NULL)
  expect_identical(plot(ranking), list(c("a", "b"), c("b", "c"), c("c", "d")))
})
