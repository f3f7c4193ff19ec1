test_that("the default search drops hopeless candidates, and scores the rest in full", {
  data <- wavy_data(600, 2)
  screened <- tune_thirds(data)
  kept <- which(!is.na(screened$results$brier))
  expect_length(kept, 10L)
  expect_output(print(screened), "56 candidates, 46 dropped early")
  full <- tune_thirds(data, grid = screened$results[c("cost", "gamma")])
  expect_false(anyNA(full$results$brier))
  expect_equal(screened$results[kept, ], full$results[kept, ])
  expect_lt(screened$results$brier[screened$chosen], 1.02 * min(full$results$brier))
  expect_identical(nrow(summary(screened, top = 20)$leaders), 10L)
  withr::local_pdf(NULL)
  expect_identical(nrow(plot(screened)), 10L)
})

test_that("a class too rare to rank candidates on one fold keeps them all", {
  screens <- function(y) can_screen(56, y, rep(list(list(test = seq_along(y))), 2))
  expect_true(screens(factor(rep(1:2, c(60, 140)))))
  expect_false(screens(factor(rep(1:2, c(59, 500)))))
  expect_false(screens(double(199)))
})

test_that("with the cost left to the search, the total of the weights does not matter", {
  data <- wavy_data(60)
  scores <- function(total) {
    shares <- total * prop.table(rep(1:3, each = 20))
    tune_svm(data[1:2], data$y, kernel = kernel_rbf(1), weights = shares, folds = thirds(data))
  }
  expect_equal(scores(1)$results, scores(1e8)$results, tolerance = 1e-3)
})

test_that("upsampled copies do not make the search overfit", {
  withr::local_seed(1)
  draw <- function(rows) {
    x <- matrix(rnorm(rows * 5), rows)
    data.frame(x, y = runif(rows) < plogis(1.5 * x[, 1] + 0.75 * x[, 2] - 2.5))
  }
  train <- draw(300)
  test <- draw(3000)
  train <- train[c(which(!train$y), rep_len(which(train$y), sum(!train$y))), ]
  tuned <- tune_svm(y ~ ., train, threads = 1)
  achieved <- mean(tapply(predict(tuned, test) == test$y, test$y, mean))
  expect_gt(achieved, 0.7)
  expect_lt(tuned$results$balanced_accuracy[tuned$chosen], achieved + 0.1)
})
