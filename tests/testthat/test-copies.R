originals_of <- function(x, y) original_rows(xy_design(x, y))

test_that("equal rows are found exactly, in dense and sparse matrices", {
  withr::local_seed(1)
  for (columns in c(1, 3, 12)) {
    x <- matrix(sample(c(0, 0, 0, 1, 2.5), 200 * columns, TRUE), 200)
    text <- apply(x, 1L, toString)
    expect_identical(equal_rows(x)$first, match(text, text))
    sparse <- xy_design(Matrix::Matrix(x, sparse = TRUE), 1:200)$x
    expect_identical(equal_rows(sparse), equal_rows(x))
  }
})

test_that("upsampled copies share a fold with their original", {
  withr::local_seed(2)
  x <- matrix(rnorm(600), 200)
  y <- factor(seq_len(200) <= 20)
  rows <- c(1:200, sample(20, 160, TRUE))
  expect_identical(originals_of(x[rows, ], y[rows]), rows)
  folds <- make_folds(xy_design(x[rows, ], y[rows]), 5L)
  expect_identical(folds, folds[rows])
  expect_identical(tabulate(folds[1:20]), rep(4L, 5))
})

test_that("rows that repeat by chance, or with another response, are not copies", {
  withr::local_seed(3)
  table <- data.frame(a = sample(letters[1:8], 500, TRUE), b = sample(5, 500, TRUE))
  expect_identical(originals_of(table, table$a > "d"), 1:500)
  replicates <- matrix(rnorm(100), 20)[rep(1:20, 3), ]
  expect_identical(originals_of(replicates, rnorm(60)), 1:60)
})
