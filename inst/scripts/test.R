# Builds the package into a temporary library and runs its tests, installing what they need. The
# tests of the modelling frameworks run where those are installed; --all installs them too, and
# then a skipped test is a failure, except on Windows, which cannot fork or send signals.

source("inst/scripts/set-up.R")
suggested <- declared("Suggests")
heavy <- "^(caret|dials|knitr|mlr3.*|paradox|parsnip|rmarkdown|rsample|tune|workflows)$"
everything <- "--all" %in% commandArgs(TRUE)
if (!everything) suggested <- suggested[!grepl(heavy, names(suggested))]
install_lacking(c(declared(c("Imports", "LinkingTo")), suggested))

library_path <- tempfile("library")
dir.create(library_path)
install_checkout(library_path)

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "sturdysvm", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))
failed <- results$failed > 0L | results$error
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !results$skipped), sum(failed), sum(results$skipped)
))
may_skip <- !everything || .Platform$OS.type == "windows"
quit(status = as.integer(any(failed | (results$skipped & !may_skip))))
