skip_if_not_installed("e1071")

# Within 0.005, or three times e1071's own spread. That comes from the order of the rows and, at a
# huge cost, from rounding its kernel values to single precision, which a tiny jitter redraws.
expect_like_e1071 <- function(data, ours, theirs) {
  newdata <- data$x[1:100, ] + 0.05
  peer <- function(rows, jitter = 0) {
    x <- data$x[rows, ] * (1 + jitter * sin(seq_along(data$x)))
    do.call(e1071_decisions, c(list(x, data$y[rows], newdata), theirs))
  }
  reference <- peer(seq_along(data$y))
  spread <- max(abs(peer(rev(seq_along(data$y)), jitter = 1e-7) - reference))
  fit <- do.call(sturdy_svm, c(list(data$x, data$y, loss = convex_loss_for(data$y)), ours))
  expect_true(fit$converged)
  expect_within(decisions(fit, newdata), reference, max(0.005, 3 * spread))
}

test_that("decision values are e1071's from a tiny cost to a huge one", {
  for (classes in c(0, 2)) {
    for (cost in c(0.01, 1, 100, 1e4)) {
      data <- surface_data(if (cost > 1) 200 else 900, classes)
      expect_like_e1071(data, list(cost = cost, threads = 2), list(cost = cost))
    }
  }
})

test_that("so are those of other kernels, scalings, class weights and many classes", {
  expect_like_e1071(
    surface_data(300), list(cost = 1, kernel = kernel_polynomial(2, 0.3, 1), scale = "sd"),
    list(kernel = "polynomial", degree = 2, gamma = 0.3, coef0 = 1)
  )
  expect_like_e1071(
    surface_data(300, columns = 40), list(cost = 5, kernel = kernel_rbf(0.02), scale = FALSE),
    list(cost = 5, gamma = 0.02, scale = FALSE)
  )
  expect_like_e1071(
    surface_data(300, 2), list(class_weights = c(a = 4, b = 0.5)),
    list(class.weights = c(a = 4, b = 0.5))
  )
  expect_like_e1071(surface_data(600, 6), list(cost = 3), list(cost = 3))
  expect_like_e1071(surface_data(300, 3, columns = 200), list(), list())
})

test_that("factors are coded and support vectors found as in e1071", {
  data <- transform(mtcars, cyl = factor(cyl), gear = factor(gear))
  fit <- sturdy_svm(mpg ~ ., data,
    loss = loss_epsilon(0.1), cost = 1, scale = "sd", control = svm_control(1e-6)
  )
  peer <- e1071::svm(mpg ~ ., data, tolerance = 1e-6)
  expect_equal(fitted(fit), fitted(peer), tolerance = 1e-4)
  expect_equal(coef(fit), setNames(drop(peer$coefs), rownames(peer$SV)), tolerance = 1e-3)
})
