test_that("without tibble a tidy table is the same as a data frame", {
  tables <- list(
    list(a = 1:3, `b c` = factor("u"), day = as.Date("2020-01-01"), wide = diag(3)),
    list(a = double(), b = "all"),
    list(a = 1, b = list(1:2))
  )
  for (columns in tables) {
    expect_identical(as_plain_frame(columns), as.data.frame(tibble::as_tibble(columns)))
  }
})
