scaling_of <- function(x, scale = TRUE, weights = NULL) {
  learn_scaling(xy_design(x, weights = weights, keep_constant = TRUE), scale)
}

test_that("weighted quantiles and moments are those of the repeated values", {
  withr::local_seed(1)
  for (size in c(2, 3, 8, 41, 200)) {
    values <- round(rnorm(size), 1)
    weights <- c(1, 2, sample(0:3, size - 2, replace = TRUE))
    repeated <- rep(values, weights)
    probs <- c(0, 0.125, 0.25, 0.5, 0.75, 1)
    expected <- unname(quantile(repeated, probs, type = 2))
    quantiles <- function(...) vapply(probs, function(p) native_weighted_quantile(..., p), 0)
    expect_equal(quantiles(repeated, NULL), expected)
    expect_identical(quantiles(values, weights), quantiles(repeated, NULL))
    expect_equal(quantiles(values, weights / 7), expected)
    expect_equal(native_weighted_moments(values, weights), c(mean(repeated), sd(repeated)))
  }
  expect_identical(native_weighted_moments(3, NULL), c(3, 0))
})

test_that("\"sd\" is scale(), in any units, and indicators stay unscaled", {
  expected <- list(center = unname(colMeans(iris[1:4])), scale = unname(sapply(iris[1:4], sd)))
  expect_equal(scaling_of(iris, "sd"), Map(c, expected, list(c(0, 0, 0), c(1, 1, 1))))
  for (unit in c(1e-200, 1e-9, 1e200)) {
    expect_equal(lapply(scaling_of(iris[1:4] * unit), `/`, unit), expected)
  }
  expect_equal(scaling_of(iris[1:4] + 1e9)$scale, expected$scale, tolerance = 1e-6)
  expect_identical(scaling_of(iris[1], FALSE), list(center = 0, scale = 1))
  expect_identical(scaling_of(c(4, 4)), list(center = 4, scale = 1))
  expect_refusal(scaling_of(iris, "mad"), "argument", "scale")
})

test_that("wild cells are left out of the scale", {
  withr::local_seed(1)
  clean <- rnorm(950)
  for (size in c(10, 20, 100, 1e4, 1e12, 1e200)) {
    for (signs in list(1, c(-1, 1))) {
      scaling <- scaling_of(c(clean, rnorm(50) + signs * size))
      expect_equal(scaling, list(center = mean(clean), scale = sd(clean)))
    }
  }
  expect_equal(scaling_of(c(clean, rnorm(50, 30), 1e12, 1e250))$scale, sd(clean))
  expect_equal(scaling_of(c(clean, rnorm(50, sd = 200)))$scale, 1, tolerance = 0.3)
  expect_equal(scaling_of(c(1:5, 1e12))$scale, sd(1:5))
  rare <- rep(0:1, c(95, 5))
  expect_equal(scaling_of(c(rare, 1e12))$scale, sd(rare))
})

test_that("heavy tails, sparse columns and real groups keep their sd", {
  withr::local_seed(1)
  x <- cbind(
    rlnorm(1000), rt(1000, 3), rexp(1000) * rbinom(1000, 1, 0.05), rbinom(1000, 2, 0.1),
    rpois(1000, 0.2)
  )
  expect_identical(scaling_of(x), scaling_of(x, "sd"))
  group <- rep(0:1, c(950, 50))
  x <- cbind(rnorm(1000, 50 * group), rnorm(1000, 2 * group))
  expect_identical(scaling_of(x), scaling_of(x, "sd"))
  x[1, 1] <- 1e12
  expect_equal(scaling_of(x)$scale[1], sd(x[-1, 1]))
  x <- cbind(x, rnorm(1000), rnorm(1000))
  x[2:40, 2] <- 1e4
  expect_equal(scaling_of(x)$scale[1:2], c(sd(x[-1, 1]), sd(x[-(2:40), 2])))
  x[951:1000, ] <- 100
  expect_lt(max(scaling_of(x)$scale), 1.2)
})

test_that("weights repeat rows, and sparse equals dense", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  x <- matrix(rnorm(2000) * rbinom(2000, 1, 0.5), 400)
  x[1:20, 1] <- 40
  x[, 2] <- c(rnorm(380, 100), rep(0, 20))
  x[7, 3] <- 1e12
  weights <- sample(0:3, 400, replace = TRUE)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  for (scale in list(TRUE, "sd")) {
    expected <- scaling_of(x[rep(1:400, weights), ], scale)
    expect_equal(scaling_of(x, scale, weights), expected)
    expect_equal(scaling_of(sparse, scale, weights), expected)
    expect_equal(scaling_of(sparse, scale), scaling_of(x, scale))
  }
  expect_lt(max(scaling_of(sparse)$scale), 1.2)
})
