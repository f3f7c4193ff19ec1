test_that("a threshold cuts the second class's probability", {
  withr::local_seed(1)
  data <- transform(mtcars, am = factor(am, labels = c("auto", "manual")))
  fit <- sturdy_svm(am ~ wt + hp, data, probability = TRUE)
  data$wt[2] <- NA
  manual <- predict(fit, data, type = "prob")[, "manual"]
  for (cut in c(0, 0.2, 0.9)) {
    expected <- factor(manual >= cut, c(FALSE, TRUE), levels(data$am))
    expect_identical(predict(fit, data, threshold = cut), expected)
  }
  expect_identical(predict(fit, data, type = "class"), predict(fit, data))
  expect_identical(predict(fit, threshold = 0.2)[-2], predict(fit, data, threshold = 0.2)[-2])
})

test_that("a threshold needs two classes and probabilities", {
  hinge <- sturdy_svm(am > 0 ~ wt, mtcars, loss = loss_hinge())
  expect_refusal(predict(hinge, mtcars, threshold = 0.2), "argument", "probability = TRUE")
  expect_refusal(predict(hinge, mtcars, threshold = 20), "argument", "at most 1")
  flowers <- sturdy_svm(Species ~ ., iris, probability = TRUE)
  expect_refusal(predict(flowers, iris, threshold = 0.2), "argument", "two classes")
  expect_refusal(predict(sturdy_svm(dist ~ speed, cars), type = "class"), "argument", "type")
})
