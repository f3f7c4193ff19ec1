for (path in list.files(test_path("fixtures"), "-format-[0-9]+[.]rds$", full.names = TRUE)) {
  test_that(paste(basename(path), "still predicts and prints"), {
    saved <- readRDS(path)
    expect_equal(predict(saved$fit, saved$newdata), saved$predictions, tolerance = 1e-5)
    expect_output(print(saved$fit))
  })

  test_that(paste(basename(path), "is refused if it comes from a later version"), {
    saved <- readRDS(path)
    saved$fit$format <- fit_format + 1L
    expect_error(predict(saved$fit, saved$newdata), class = "sturdysvm_error_format")
  })
}
