# The arguments of each call of a graphics routine, such as "C_plotXY", that drawing `code` makes.
drawn <- function(code, routine) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1L]], function(entry) as.list(entry[[2L]]))
  lapply(Filter(function(call) identical(call[[1L]]$name, routine), calls), `[`, -1L)
}

test_that("the curve is the prediction, and the crosses are the outliers", {
  dirty <- cars
  dirty$dist[c(5, 20)] <- 900
  fit <- sturdy_svm(dist ~ speed, dirty)
  layers <- lapply(drawn(plot(fit, which = "fit"), "C_plotXY"), `[[`, 1L)
  expect_setequal(layers[[3L]]$y, outliers(fit)$observed)
  expect_equal(layers[[4L]]$y, predict(fit, data.frame(speed = layers[[4L]]$x)))
})

test_that("a slice holds the other features at their medians", {
  fit <- sturdy_svm(mpg ~ wt + hp + qsec, mtcars)
  curve <- drawn(plot(fit, mtcars, along = "hp"), "C_plotXY")[[4L]][[1L]]
  at <- data.frame(wt = median(mtcars$wt), hp = curve$x, qsec = median(mtcars$qsec))
  expect_equal(curve$y, predict(fit, at))
  expect_length(drawn(plot(fit, mtcars, along = c("wt", "hp")), "C_contour"), 1L)
})

test_that("each kind of fit gets the panels that it can fill", {
  panels <- function(...) length(drawn(plot(...), "C_plot_new"))
  flowers <- sturdy_svm(Species ~ ., iris)
  expect_identical(panels(sturdy_svm(dist ~ speed, cars, downweight = bias_term())), 4L)
  expect_identical(panels(sturdy_svm(am > 0 ~ wt, mtcars, loss = loss_hinge()), main = "a"), 2L)
  expect_identical(panels(flowers), 2L)
  expect_identical(panels(flowers, iris), 3L)
  regions <- drawn(plot(flowers, iris, along = c("Petal.Length", "Petal.Width")), "C_image")
  expect_setequal(regions[[1L]][[3L]], 0:2)
})

test_that("a panel that cannot be drawn says what it needs", {
  withr::local_pdf(NULL)
  flowers <- sturdy_svm(Species ~ ., iris)
  refused <- function(text, ...) {
    expect_error(plot(flowers, ...), text, class = "sturdysvm_error_argument")
  }
  refused("`data`", which = "fit")
  refused("bias_term", which = "bias")
  refused("two classes", which = "residuals")
  refused("objective", which = "trace")
  refused("Petal.Width", iris, along = "petals")
  refused("one or two", iris, along = names(iris)[1:3])
  refused("lacks row 11", iris[1:10, ])
})
