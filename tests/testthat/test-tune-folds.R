splits_of <- function(folds, y, ...) {
  resolve_folds(folds, suppressMessages(xy_design(seq_along(y), y, ...)))$splits
}
part_of <- function(splits, part) lapply(splits, `[[`, part)

test_that("random folds cover the rows once, and spread the largest responses", {
  withr::local_seed(1)
  splits <- splits_of(5, as.double(1:100))
  expect_identical(sort(unlist(part_of(splits, "test"))), 1:100)
  for (split in splits) {
    expect_identical(split$train, setdiff(1:100, split$test))
    expect_identical(sum(split$test > 90), 2L)
  }
  expect_length(splits_of(50, as.double(1:7)), 7)
})

test_that("grouped folds never split a group, and balance rows and classes", {
  withr::local_seed(1)
  groups <- sample(rep(sprintf("%03d", 1:30), rep(2:4, 10)))
  y <- factor(as.integer(groups) <= 6)
  splits <- splits_of(folds_by_group(groups, 3), y)
  for (split in splits) expect_length(intersect(groups[split$train], groups[split$test]), 0)
  counts <- vapply(splits, function(split) tabulate(y[split$test]), integer(2))
  expect_equal(counts, matrix(c(24, 6), 2, 3))
  expect_length(splits_of(folds_by_group(as.Date("2020-01-01") + rep(1:3, 30)), y), 3)
  expect_output(print(folds_by_group(groups)), "5 grouped folds")
})

test_that("time-ordered folds train on the past only", {
  y <- as.double(1:14)
  splits <- splits_of(folds_by_time(count = 2, gap = 2, window = 5), y)
  expect_identical(part_of(splits, "train"), list(1:4, 4:8))
  expect_identical(part_of(splits, "test"), list(7:10, 11:14))
  dates <- as.Date("2020-01-01") + withr::with_seed(1, sample(rep(1:7, 2)))
  for (split in splits_of(folds_by_time(dates, 3), y)) {
    expect_identical(split$train, which(dates < min(dates[split$test])))
  }
})

test_that("given folds count the user's rows, whichever are left out", {
  data <- wavy_data(12)
  data$a[2] <- NA
  used <- list(c(4L, 7L, 10L), c(5L, 8L, 11L), c(3L, 6L, 9L, 12L))
  rows <- split(1:12, thirds(data))
  pairs <- lapply(rows, function(test) list(train = setdiff(1:12, test), test = test))
  for (folds in list(thirds(data), letters[thirds(data)], factor(thirds(data)), rows, pairs)) {
    expect_message(
      tuned <- tune_svm(y ~ ., data, folds = folds, grid = list(cost = 1), subset = -1),
      class = "sturdysvm_message_missing_values"
    )
    expect_identical(tuned$folds, used)
  }
})

test_that("folds that cannot work are refused", {
  refuses <- function(folds, pattern) {
    expect_error(splits_of(folds, as.double(1:6)), pattern, class = "sturdysvm_error")
  }
  refuses(1, "at least 2")
  refuses(1:5, "6 rows")
  refuses(c(1:5, NA), "row 6")
  refuses(rep(1, 6), "no row left")
  refuses(list(1:3, 5:7), "from 1 to 6")
  refuses(list(list(train = 1:3, test = 3:6)), "row 3 in both")
  refuses(folds_by_group(rep("a", 6)), "no row left")
  refuses(folds_by_group(list(1, 2)), "groups")
  refuses(folds_by_time(count = 6), "too few")
  refuses(folds_by_time("2020-01-01"), "as.Date")
})
