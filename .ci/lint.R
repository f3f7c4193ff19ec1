# Lints every R file and vignette. The package must be installed, so that its functions are known.

library(testthat)
invisible(source_test_helpers("tests/testthat", env = globalenv()))
files <- c(
  list.files(c("R", "tests", "inst", "vignettes", ".ci"), "[.]R(md)?$",
    recursive = TRUE, full.names = TRUE
  )
)
lints <- parallel::mclapply(setdiff(files, "R/RcppExports.R"), lintr::lint)
for (found in Filter(length, lints)) print(found)
cat(sum(lengths(lints)), "lints in", length(lints), "files\n")
quit(status = as.integer(any(lengths(lints) > 0L)))
