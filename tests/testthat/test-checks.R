test_that("a bad argument is named with what it should be", {
  cost <- -1
  expect_error(check_positive(cost), "cost.*above 0, not -1", class = "sturdysvm_error_argument")
  expect_error(check_count(2.5), "whole number")
  expect_error(check_flag(NA), "TRUE or FALSE")
  expect_error(check_choice("c", c("a", "b")), "one of \"a\", \"b\"")
  expect_identical(check_count(3), 3L)
})

test_that("a stray argument gets a suggestion", {
  expect_error(check_dots_empty(cots = 1, known = c("cost", "loss")), "Did you mean `cost`")
  expect_error(check_dots_empty(C = 1, aliases = c(C = "cost")), "Did you mean `cost`")
  expect_error(check_dots_empty(1), "unnamed")
})
