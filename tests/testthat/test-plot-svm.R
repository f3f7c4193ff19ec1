layers_of <- function(code) lapply(drawn(code, "C_plotXY"), `[[`, 1L)

test_that("one variable's curve is the prediction, among the rows, with crosses for outliers", {
  dirty <- cars
  dirty$dist[c(5, 20)] <- 900
  fit <- sturdy_svm(dist ~ speed, dirty, kernel = kernel_rbf())
  layers <- layers_of(plot(fit))
  expect_equal(layers[[2L]]$y, dirty$dist[-outliers(fit)$row], tolerance = 1e-3)
  expect_setequal(layers[[3L]]$x, dirty$speed[outliers(fit)$row])
  expect_equal(layers[[4L]]$y, predict(fit, data.frame(speed = layers[[4L]]$x)))
})

test_that("the rows scatter around an effect by their held-out residuals alone", {
  fit <- sturdy_svm(mpg ~ wt + hp + qsec, mtcars, kernel = kernel_linear(), loss = loss_squared())
  dots <- layers_of(plot(fit, mtcars, along = "hp"))[[2L]]
  others <- colMeans(mtcars[c("wt", "qsec")])
  line <- predict(fit, data.frame(hp = dots$x, as.list(others)))
  expect_equal(dots$y, line + mtcars$mpg - held_out_values(fit)$fitted, tolerance = 1e-5)
})

test_that("a slice holds the other variables at typical values, and shows no rows", {
  data <- transform(mtcars, cyl = factor(cyl))
  fit <- sturdy_svm(mpg ~ wt + hp + qsec + cyl, data)
  slice <- function() plot(fit, along = c("wt", "hp"))
  map <- drawn(slice(), "C_contour")[[1L]]
  at <- data.frame(wt = map[[1L]], hp = map[[2L]][9L], qsec = sort(data$qsec)[16], cyl = "8")
  expect_equal(map[[3L]][, 9L], predict(fit, at))
  expect_length(layers_of(slice()), 1L)
  regions <- drawn(plot(sturdy_svm(iris[3:4], iris$Species)), "C_image")
  expect_setequal(regions[[1L]][[3L]], 0:2)
})

test_that("each kind of fit gets a default plot, and leaves the device as it was", {
  panels <- function(...) length(drawn(plot(...), "C_plot_new"))
  expect_identical(panels(sturdy_svm(mpg ~ ., mtcars)), 6L)
  expect_identical(panels(sturdy_svm(Sepal.Width ~ ., iris), main = "a"), 4L)
  expect_identical(panels(sturdy_svm(am > 0 ~ wt, mtcars, loss = loss_hinge())), 1L)
  expect_identical(panels(sturdy_svm(diag(5), 1:5, kernel = kernel_precomputed())), 1L)
  isolated <- sturdy_svm(dist ~ speed, cars, downweight = bias_term())
  all <- c("importance", "residuals", "weights", "bias", "objective")
  expect_identical(panels(isolated, which = all), 5L)
  withr::local_pdf(NULL)
  before <- graphics::par(c("mfrow", "mar", "oma", "mgp"))
  plot(sturdy_svm(Species ~ ., iris))
  expect_identical(graphics::par(names(before)), before)
})

test_that("axes are written out, and levels and marks are named", {
  data <- transform(iris, price = 1e5 * Sepal.Length, year = 1900 + 40 * Petal.Width)
  data$price[3] <- 9e6
  fit <- sturdy_svm(price ~ year + Species, data)
  labels <- unlist(lapply(drawn(plot(fit), "C_axis"), `[[`, 3L))
  expect_true(all(c("600,000", "1920") %in% labels))
  text <- trimws(unlist(lapply(drawn(plot(fit), "C_text"), `[[`, 2L)))
  expect_true(all(c("versicolor", "Effect", "Outlier") %in% text))
})

test_that("the reliability plot compares held-out probabilities with observed rates", {
  probability <- rep(1:10 / 11, each = 11)
  y <- factor(rep(1:11, 10) <= 11 * probability + 0.5)
  held <- list(y = y, weights = rep(3, 110), probabilities = cbind(1 - probability, probability))
  groups <- reliability_groups(held)
  expect_equal(groups$rate, 1:10 / 11)
  expect_equal(groups$probability, 1:10 / 11)
  expect_equal(groups$upper[1], qbeta(0.975, 1.5, 10.5))
  flowers <- sturdy_svm(Species ~ ., iris, probability = TRUE)
  expect_gt(min(layers_of(plot(flowers, which = "reliability"))[[2L]]$y), 0.5)
})

test_that("a panel that cannot be drawn says what it needs", {
  withr::local_pdf(NULL)
  flowers <- sturdy_svm(Species ~ ., iris)
  refused <- function(text, ...) {
    expect_error(plot(flowers, ...), text, class = "sturdysvm_error_argument")
  }
  refused("not a variable", along = "petals")
  refused("bias_term", which = "bias")
  refused("two classes", which = "residuals")
  refused("objective", which = "trace")
  refused("one or two", which = "fit", along = names(iris)[1:3])
  refused("lacks row 11", iris[1:10, ])
})
