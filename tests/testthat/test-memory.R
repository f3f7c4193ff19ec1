test_that("the tightest limit of a control group and its parents is found", {
  root <- withr::local_tempdir()
  set_limit <- function(path, text) {
    dir.create(dirname(file.path(root, path)), recursive = TRUE, showWarnings = FALSE)
    writeLines(text, file.path(root, path))
  }
  expect_identical(cgroup_limit(character(), root), Inf)
  set_limit("jobs/one/memory.max", "max")
  expect_identical(cgroup_limit("0::/jobs/one", root), Inf)
  set_limit("jobs/memory.max", "4000000000")
  set_limit("jobs/two/memory.max", "1000")
  expect_identical(cgroup_limit("0::/jobs/one", root), 4e9)
  # A container sees its own group as the root, whatever the host calls it.
  set_limit("memory/memory.limit_in_bytes", "2000000000")
  expect_identical(cgroup_limit(c("5:cpu:/jobs/two", "4:memory:/docker/abc"), root), 2e9)
  set_limit("memory.max", "1000000000")
  expect_identical(cgroup_limit("0::/", root), 1e9)
})

test_that("jobs past a ulimit are refused with the estimate and the remedy", {
  skip_on_cran()
  skip_if_not(ps::ps_os_type()[["LINUX"]])
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(deparse(quote({
    library(sturdysvm)
    attempt <- function(job) {
      outcome <- tryCatch(class(job)[1L], sturdysvm_error_memory = conditionMessage)
      writeLines(gsub("\\s+", " ", outcome))
    }
    data <- data.frame(x = sin(1:40000), y = cos(1:40000))
    attempt(sturdy_svm(factor(rep(1:1000, 2)) ~ x, data[1:2000, ], threads = 1))
    attempt(sturdy_svm(y ~ ., cbind(data, shop = factor(rep(1:10000, 4))), threads = 1))
    attempt(tune_svm(y ~ x, data, grid = list(cost = 1), folds = 1e9, threads = 1))
    attempt(tune_svm(y ~ x, data, grid = list(cost = 1), folds = folds_by_time(count = 3e4)))
    attempt(tune_svm(y ~ x, data, grid = list(cost = 1), folds = folds_by_group(1:40000, 3e4)))
    attempt(tune_svm(y ~ x, data[1:10, ], grid = list(cost = 1), folds = 1e9, threads = 1))
  })), script)
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = ":"), OPENBLAS_NUM_THREADS = "1", R_TESTS = ""
  )
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  output <- system(paste("ulimit -v 2000000;", rscript, shQuote(script)), TRUE, timeout = 60)
  expect_length(output, 6L)
  expect_match(output[1:5], "needs about [0-9.]+ GB .* leaves")
  expect_match(output[1L], "Merge rare classes")
  expect_match(output[2L], "Group rare levels")
  expect_match(output[3:5], "folds")
  expect_identical(output[6L], "sturdy_tuning")
})
