test_that("outliers are the spoiled rows, numbered and named as in the data", {
  dirty <- mtcars[c("mpg", "wt")]
  dirty$mpg[c(2, 9, 20)] <- c(NA, 300, -900)
  fit <- suppressMessages(sturdy_svm(mpg ~ wt, dirty, subset = -1))
  found <- outliers(fit, threshold = 0.001)
  expect_identical(found$row, c(20L, 9L))
  expect_identical(rownames(found), rownames(mtcars)[c(20, 9)])
  expect_equal(found$residual, dirty$mpg[c(20, 9)] - unname(predict(fit, dirty[c(20, 9), ])))
  expect_identical(nrow(outliers(fit)), summary(fit)$set_aside)
  expect_identical(nrow(outliers(sturdy_svm(mpg ~ wt, mtcars, loss = loss_epsilon()))), 0L)
  expect_error(outliers(fit, treshold = 1), "threshold")
})

test_that("a classifier lists flipped labels, and no row that it gets right", {
  withr::local_seed(1)
  clouds <- simulate_clouds()
  y <- flip_labels(clouds$y, 0.04, abs(clouds$x1 + clouds$x2))
  for (loss in list(loss_baen(), loss_bls(eta = 5), loss_aroboss(a = 2, tau = 0.05))) {
    found <- outliers(sturdy_svm(clouds[1:2], y, loss = loss, kernel = kernel_linear()))
    expect_setequal(found$row, which(y != clouds$y))
    expect_identical(found$fitted, clouds$y[found$row])
  }
})

test_that("downweight is a fit with the flagged rows' weights lowered, which mends leverage", {
  withr::local_seed(2)
  data <- simulate_sparse(200, 2, 2, noise_sd = 0.1)
  data$x1[1:4] <- c(12, 15, 18, 21)
  fit_with <- function(...) {
    sturdy_svm(y ~ ., data, loss = loss_squared(), kernel = kernel_linear(), scale = FALSE, ...)
  }
  fit <- fit_with(downweight = bias_term())
  found <- outliers(fit)
  expect_setequal(found$row, 1:4)
  expect_identical(unique(found$reason), "isolated")
  expect_equal(found$bias_score, bias_scores(data[1:2], scale = FALSE)[found$row])
  lowered <- rep(c(0.001, 1), c(4, 196))
  by_hand <- sturdy_svm(
    data[1:2], data$y,
    loss = loss_squared(), kernel = kernel_linear(), cost = 3, scale = FALSE, weights = lowered
  )
  expect_equal(coef(fit), coef(by_hand))
  expect_equal(coef(fit)[["x1"]], 1, tolerance = 0.03)
  expect_lt(coef(fit_with())[["x1"]], 0.3)
  expect_output(print(fit), "sigma = 1.41.* flags 4 rows")
  expect_error(
    sturdy_svm(diag(3), 1:3, kernel = kernel_precomputed(), downweight = bias_term()), "bias_scores"
  )
})
