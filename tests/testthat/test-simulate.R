test_that("the curves and the surface follow their formulas", {
  withr::local_seed(1)
  with(simulate_curve(50), expect_equal(y, sin(x)))
  with(simulate_curve(50, "sinc"), expect_equal(3 * x * y, sin(3 * x)))
  with(simulate_curve(50, "chirp"), expect_equal(y, sin(x) * cos(x^2)))
  with(simulate_curve(50, "wave"), expect_equal(y / x, cos(x)))
  with(simulate_curve(50, "bumps"), expect_equal(y, (1 - x + 2 * x^2) * dnorm(x) * sqrt(2 * pi)))
  with(simulate_surface(50), expect_equal(y, 1 + (11 - 2 * x1) / ((5 - x1)^2 + (5 - x2)^2)))
  with(simulate_curve(5000, noise_sd = 0.2), expect_equal(sd(y - sin(x)), 0.2, tolerance = 0.05))
  expect_error(simulate_curve(10, "line"), "sinc", class = "sturdysvm_error_argument")
})

test_that("the clouds, leverage rows and sparse problem have their stated shape", {
  withr::local_seed(1)
  clouds <- simulate_clouds(2000)
  expect_equal(as.vector(table(clouds$y)), c(1000, 1000))
  expect_equal(as.vector(tapply(clouds$x2, clouds$y, mean)), c(-3, 3), tolerance = 0.05)
  spread <- tapply(simulate_leverage(5000)$x3, seq_len(5000) %% 10 == 0, sd)
  expect_equal(as.vector(spread), c(1, 5), tolerance = 0.1)
  with(simulate_sparse(20, 6, 3), expect_equal(y, x1 - x2 + x3))
  with(simulate_sparse(20, 6, 1, task = "classification"), expect_equal(y == "positive", x1 > 0))
  expect_error(simulate_sparse(20, 3, 4), "`k`")
})

test_that("flip_labels changes exactly its share, and keeps the type", {
  withr::local_seed(1)
  for (y in list(iris$Species, rep(c("a", "b"), 75), 1:150 > 50, rep(c(-1, 1), 75))) {
    flipped <- flip_labels(y, 0.2)
    expect_identical(sum(flipped != y), 30L)
    expect_setequal(flipped, y)
    expect_identical(class(flipped), class(y))
  }
  y <- c("a", "b", NA, "a", "b")
  expect_identical(flip_labels(y, 0.5, confidence = c(1, 5, 9, 4, 2)), c("a", "a", NA, "b", "b"))
  expect_error(flip_labels(rep("a", 3)), "two classes")
  expect_error(flip_labels(y, confidence = 1), "confidence")
  expect_error(flip_labels(iris), "vector of classes")
})

test_that("each kind of response noise has its distribution's mean and variance", {
  withr::local_seed(1)
  moments <- list(
    gaussian = c(0, 1), uniform = c(0, 1 / 3), student = c(0, 1.25), mixed_gaussian = c(0, 3),
    chisq = c(1, 2), mixed_chisq = c(2.5, 5.75)
  )
  for (type in names(moments)) {
    noise <- add_response_noise(numeric(5e4), type, scale = 2) / 2
    expect_equal(c(mean(noise), var(noise)), moments[[type]], tolerance = 0.06)
  }
  expect_identical(sum(add_response_noise(numeric(50), share = 0.2) != 0), 10L)
  expect_identical(add_response_noise(numeric(3), scale = c(0, 1, 0)) != 0, c(FALSE, TRUE, FALSE))
  expect_error(add_response_noise(letters), "numeric vector")
})

test_that("outliers, wild cells and feature noise are sized by the standard deviation", {
  withr::local_seed(1)
  y <- rnorm(1000, sd = 7)
  shifts <- (add_outliers(y, 0.1, c(3, 10), "up") - y) / sd(y)
  expect_identical(sum(shifts >= 3 & shifts <= 10), 100L)
  expect_identical(sum(shifts == 0), 900L)
  expect_setequal(sign(add_outliers(y) - y), -1:1)
  wild <- add_wild_cells(iris, 0.1, "Petal.Width")
  expect_equal(unname(colSums(wild != iris)), c(0, 0, 0, 15, 0))
  x <- cbind(rnorm(1e4), rnorm(1e4, sd = 10))
  expect_equal(apply(add_feature_noise(x) - x, 2, var), c(0.25, 25), tolerance = 0.05)
  expect_identical(add_feature_noise(iris)$Species, iris$Species)
  expect_error(add_wild_cells(iris, columns = 5), "columns")
  expect_error(add_outliers(y, size = 3), "size")
  expect_error(add_feature_noise(y), "matrix")
})
