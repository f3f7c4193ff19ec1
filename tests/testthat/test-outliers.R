test_that("outliers are the spoiled rows, numbered and named as in the data", {
  dirty <- mtcars[c("mpg", "wt")]
  dirty$mpg[c(2, 9, 20)] <- c(NA, 300, -900)
  fit <- suppressMessages(sturdy_svm(mpg ~ wt, dirty, kernel = kernel_rbf(), subset = -1))
  found <- outliers(fit, threshold = 0.001)
  expect_identical(found$row, c(20L, 9L))
  expect_identical(rownames(found), rownames(mtcars)[c(20, 9)])
  expect_identical(outliers(fit), found)
  expect_equal(found$fitted, unname(predict(fit, dirty[c(20, 9), ])), tolerance = 0.1)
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

test_that("all = TRUE ranks every row by its held-out residual in local standard deviations", {
  withr::local_seed(1)
  data <- data.frame(a = runif(600, 1, 10))
  data$y <- 3 * data$a + rnorm(600, sd = 0.2 * data$a)
  quiet <- which.min(abs(data$a - 2))
  data$y[quiet] <- 6 + 4.5
  found <- outliers(sturdy_svm(y ~ a, data), all = TRUE)
  expect_setequal(found$row, 1:600)
  expect_identical(found$row[1], quiet)
  expect_equal(found$residual, found$observed - found$fitted)
  expect_equal(sd(found$deviation[-1]), 1, tolerance = 0.15)
})

test_that("a label that the fit has learnt by heart is still found", {
  withr::local_seed(1)
  clouds <- simulate_clouds()
  wrong <- order(-abs(clouds$x1 + clouds$x2))[c(20, 60)]
  clouds$y[wrong] <- rev(levels(clouds$y))[clouds$y[wrong]]
  fit <- sturdy_svm(y ~ ., clouds, loss = loss_hinge(), kernel = kernel_laplace(), cost = 1e4)
  expect_identical(unname(fitted(fit)), clouds$y)
  found <- outliers(fit, all = TRUE)
  expect_setequal(found$row[1:2], wrong)
  expect_false(is.unsorted(found$probability))
})

test_that("many wrong labels are listed where the classes are well apart", {
  withr::local_seed(1)
  clouds <- simulate_clouds(400)
  clouds$y[1:40] <- rev(levels(clouds$y))[clouds$y[1:40]]
  found <- outliers(sturdy_svm(y ~ ., clouds))$row
  expect_gte(sum(found <= 40), 36)
  expect_lte(sum(found > 40), 2)
})

test_that("a rare class that the predictors hardly tell apart is not listed", {
  withr::local_seed(1)
  x <- matrix(rnorm(3000), 1000)
  y <- factor(runif(1000) < plogis(-3 + 0.7 * x[, 1]))
  for (fit in list(sturdy_svm(x, y), sturdy_svm(x, y, cost = 1))) {
    expect_lt(nrow(outliers(fit)), 0.1 * sum(y == "TRUE"))
  }
})

test_that("a class of one row, which cannot be held out, is ranked with the rest", {
  flowers <- iris[1:101, ]
  found <- outliers(sturdy_svm(Species ~ ., flowers, loss = loss_hinge()), all = TRUE)
  expect_setequal(found$row, 1:101)
  expect_false(anyNA(found$probability))
})
