# Builds the package into a temporary library and runs its tests, installing what they need. The
# tests of the modelling frameworks run where those are installed; --all installs them too.

source("inst/scripts/set-up.R")
suggested <- declared("Suggests")
heavy <- "^(caret|dials|knitr|mlr3.*|paradox|parsnip|rmarkdown|rsample|tune|workflows|yardstick)$"
if (!"--all" %in% commandArgs(TRUE)) suggested <- suggested[!grepl(heavy, names(suggested))]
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
quit(status = as.integer(any(failed)))
