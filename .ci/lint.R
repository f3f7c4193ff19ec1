# Lints the R files and vignettes that are named, or all of them. The package must be installed, so
# that its functions are known.

# The files whose definitions `file` gets without saying so in a way that lintr can follow.
providers <- function(file) {
  if (startsWith(file, "tests/")) {
    Sys.glob("tests/testthat/helper-*.R")
  } else if (startsWith(file, "inst/bench/")) {
    c("inst/bench/common.R", "inst/bench/tables.R")
  } else if (startsWith(file, "inst/studies/")) {
    c("inst/bench/common.R", "inst/studies/study.R")
  }
}

assigned_names <- function(file) {
  assignments <- Filter(function(code) inherits(code, "<-") && is.name(code[[2L]]), parse(file))
  vapply(assignments, function(code) as.character(code[[2L]]), "")
}

lint_file <- function(file) {
  known <- unlist(lapply(providers(file), assigned_names))
  if (startsWith(file, "tests/")) known <- c(known, getNamespaceExports("testthat"))
  # Each study defines this for the helpers that it sources.
  if (file == "inst/studies/study.R") known <- c(known, "settings")
  attach(sapply(known, function(name) function(...) NULL, simplify = FALSE),
    name = "provided", warn.conflicts = FALSE
  )
  on.exit(detach("provided"))
  lintr::lint(file)
}

invisible(loadNamespace("lintr")) # for its print method
files <- commandArgs(TRUE)
if (length(files) == 0L) {
  folders <- c("R", "tests", "inst", "vignettes", ".ci")
  files <- list.files(folders, "[.]R(md)?$", recursive = TRUE, full.names = TRUE)
}
lints <- parallel::mclapply(setdiff(files, "R/RcppExports.R"), lint_file)
for (found in Filter(length, lints)) print(found)
cat(sum(lengths(lints)), "lints in", length(lints), "files\n")
# R silently keeps the last of two definitions.
defined <- unlist(lapply(Sys.glob("R/*.R"), assigned_names))
for (name in defined[duplicated(defined)]) cat(name, "is defined twice in R/\n")
quit(status = as.integer(any(lengths(lints) > 0L) || anyDuplicated(defined) > 0L))
