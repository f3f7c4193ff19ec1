test_that("the search closes in on the minimum of a known function", {
  withr::local_seed(1)
  axes <- list(a = c(0, 1), b = c(0, 1), c = c(0, 1))
  distance <- function(points) sqrt(colSums((t(points) - c(0.8, 0.3, 0.55))^2))
  for (search in 1:3) {
    points <- spread_points(10, axes)
    for (round in 1:15) points <- rbind(points, next_point(points, distance(points)^2, axes))
    # Twenty-five random points come this close once in forty searches.
    expect_lt(min(distance(points)), 0.06)
  }
})

test_that("Bayesian rounds match a full grid and stay inside it", {
  withr::local_seed(1)
  data <- wavy_data()
  grid <- list(cost = 10^(-2:2), gamma = 10^(-2:1), epsilon = c(0, 0.1, 1))
  full <- tune_thirds(data, loss = loss_epsilon(), grid = grid)
  # The bound is a promise for the default 30 rounds. After 25, one search in four is still 4% off.
  bayes <- tune_thirds(data, loss = loss_epsilon(), grid = grid, search = "bayes")
  expect_identical(nrow(bayes$results), 30L)
  expect_lt(min(bayes$results$capped_rmse), 1.02 * min(full$results$capped_rmse))
  for (name in names(grid)) {
    expect_true(all(findInterval(bayes$results[[name]], range(grid[[name]]), TRUE) == 1))
  }
  best <- as.list(bayes$best)
  expect_equal(bayes$results$rmse[bayes$chosen], held_out_rmse(data,
    loss = loss_epsilon(best$epsilon), kernel = kernel_rbf(best$gamma), cost = best$cost
  ))
})

test_that("values follow the grid's spacing", {
  values <- point_values(matrix(c(0, 0.25, 0.75, 1)), list(epsilon = c(0, 1, 100)))
  expect_equal(values$epsilon, c(0, 0.5, 10, 100))
})

test_that("whole parameters stay whole, and a small space ends the search early", {
  withr::local_seed(1)
  tuned <- tune_thirds(wavy_data(30),
    kernel = kernel_polynomial(), grid = list(degree = c(1, 2, 5), cost = 1), search = "bayes"
  )
  expect_identical(sort(tuned$results$degree), c(1, 2, 5))
})

test_that("equal scores do not stop the search", {
  withr::local_seed(1)
  data <- data.frame(a = c(1:9, 101:109), y = rep(c("low", "high"), each = 9))
  tuned <- tune_thirds(data, grid = list(cost = c(1, 10)), search = "bayes", rounds = 8)
  expect_identical(tuned$results$accuracy, rep(1, 8))
})
