test_that("folds are even, stratified and follow the seed", {
  y <- factor(rep(c("a", "b", "c"), c(50, 12, 1)))
  design <- xy_design(matrix(seq_along(y)), y)
  folds <- withr::with_seed(1, make_folds(design, 5L))
  expect_type(folds, "integer")
  expect_lte(diff(range(table(folds))), 1)
  expect_true(all(apply(table(y, folds), 1L, function(counts) diff(range(counts))) <= 1))
  expect_identical(folds, withr::with_seed(1, make_folds(design, 5L)))
  expect_false(identical(folds, withr::with_seed(2, make_folds(design, 5L))))
})

test_that("few rows get a fold each", {
  expect_setequal(make_folds(xy_design(matrix(1:3), c(1, 4, 2)), 10L), 1:3)
})
