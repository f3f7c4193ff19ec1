test_that("held-out values are those of fits to the other folds, on the whole fit's scale", {
  x <- as.matrix(mtcars[c("wt", "hp")])
  design <- with_task(xy_design(x, mtcars$mpg, NULL, NULL, NULL))
  spec <- settle_spec(svm_spec(loss = loss_squared(), threads = 1), design)
  held <- withr::with_seed(1, cross_validated_decisions(design, spec))
  first <- withr::with_seed(1, make_folds(design, 5L)) == 1L
  fit <- function(rows) sturdy_svm(x[rows, ], mtcars$mpg[rows], loss = loss_squared())
  expect_identical(held$rows, 1:32)
  expected <- predict(fit(!first), x[first, ])
  expect_within(decision_of(fit(1:32), held$decision)[first], expected, 0.05)
})

test_that("a calibrated fit keeps its held-out values, without the only row of a class", {
  fit <- sturdy_svm(Species ~ ., iris[1:101, ], loss = loss_hinge(), probability = TRUE)
  expect_identical(fit$held_out$rows, 1:100)
  expect_identical(dim(fit$held_out$decision), c(100L, 3L))
})
