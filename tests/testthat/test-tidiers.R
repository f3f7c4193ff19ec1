test_that("tidy gives the slopes of a linear fit and the support vectors of another", {
  linear <- sturdy_svm(mpg ~ wt + hp, mtcars, kernel = kernel_linear())
  expect_identical(tidy(linear), tibble::enframe(coef(linear), "term", "estimate"))
  curved <- sturdy_svm(mpg ~ wt + hp, mtcars, loss = loss_epsilon())
  expect_identical(tidy(curved)$term, rownames(mtcars)[curved$support])
  flowers <- tidy(sturdy_svm(Species ~ ., iris, loss = loss_hinge()))
  expect_named(flowers, c("pair", "term", "estimate"))
  expect_equal(as.vector(tapply(flowers$estimate, flowers$pair, sum)), c(0, 0, 0), tolerance = 1e-5)
  flat <- tidy(sturdy_svm(mpg ~ wt, mtcars, loss = loss_epsilon(100)))
  expect_identical(flat, tibble::tibble(term = character(), estimate = double()))
})

test_that("glance and augment describe the rows used and set aside", {
  dirty <- within(cars, {
    dist[5] <- 900
    speed[2] <- NA
  })
  fit <- suppressMessages(sturdy_svm(dist ~ speed, dirty))
  rows <- augment(fit, dirty)
  expect_equal(rows$.fitted, unname(predict(fit, dirty)))
  expect_identical(which(rows$.weight < 0.1), sort(outliers(fit, 0.1)$row))
  expect_identical(glance(fit)$set_aside, nrow(outliers(fit)))
  expect_equal(glance(fit)$rmse, sqrt(mean(rows$.resid^2, na.rm = TRUE)))
})

test_that("augment adds each class's probability", {
  withr::local_seed(1)
  fit <- sturdy_svm(Species ~ ., iris, probability = TRUE)
  rows <- augment(fit, iris)
  columns <- paste0(".prob_", levels(iris$Species))
  expect_equal(as.matrix(rows[columns]), predict(fit, iris, "prob"), ignore_attr = TRUE)
  expect_equal(augment(fit, newdata = iris), rows[names(rows) != ".weight"])
  expect_equal(glance(fit)$error_rate, mean(fitted(fit) != iris$Species))
})

for (task in c("regression", "classification")) {
  test_inputs(paste("tidiers keep to one convention in", task), interfaces = "formula", \(model) {
    data <- within(input_data(80, task), b[80] <- NA)
    fit <- suppressMessages(model$fit(data))
    expect_s3_class(tidy(fit), "tbl_df")
    expect_equal(glance(fit)$nobs, 79)
    rows <- augment(fit, data)
    expect_identical(names(rows)[1:6], c(names(data), ".fitted", ".resid"))
    expect_true(is.na(rows$.fitted[80]))
    expect_refusal(augment(fit, data[-1, ]), "length")
    expect_refusal(augment(fit, rbind(data, data)), "length")
    expect_refusal(augment(fit, new_data = data), "argument", "newdata")

    new <- input_data(9, task)
    rows <- augment(fit, newdata = new)
    expect_identical(rows$.fitted, unname(predict(fit, new)))
    expect_equal(rows$.resid, with(rows, if (is.factor(y)) 0 + (y != .fitted) else y - .fitted))
    added <- grep("^[.]prob_", names(rows), value = TRUE)
    expect_true(length(added) %in% c(0L, nlevels(new$y)))
    expect_named(augment(fit, newdata = new[0, 1:3]), c("a", "b", "c", ".fitted", added))
  })
}

test_inputs("augment refuses other rows", needs = "batch", interfaces = "formula", \(model) {
  data <- model$data()
  expect_refusal(augment(model$fit(data), data[80:1, ]), "argument", "newdata")
})
