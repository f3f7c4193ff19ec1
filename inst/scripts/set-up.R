# Shared by the scripts in this folder, which run from the top of a checkout.

# The packages that some fields of DESCRIPTION name, with the lowest version allowed.
declared <- function(fields) {
  entries <- trimws(unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1L, ]), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=\\s*|\\)", "", entries), "0.0")
  stats::setNames(versions, sub("\\s*\\(.*", "", entries))
}

lacking <- function(needs) {
  is_met <- function(name, version) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  }
  names(needs)[!as.logical(mapply(is_met, names(needs), needs))]
}

writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  .libPaths()[1L]
}

cores <- max(1L, parallel::detectCores(), na.rm = TRUE)

install_lacking <- function(needs) {
  if (length(lacking(needs)) == 0L) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(graphics = FALSE, ind = 1L)
  utils::install.packages(lacking(needs), writable_library(), Ncpus = cores)
  if (length(lacking(needs)) > 0L) stop("Could not install ", toString(lacking(needs)), ".")
}

install_checkout <- function(library) {
  install_lacking(declared(c("Imports", "LinkingTo")))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", cores))
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  arguments <- c("CMD", "INSTALL", "--preclean", "--clean", "-l", shQuote(library), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) stop("The package did not build.")
}
