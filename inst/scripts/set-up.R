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

# Compilers say a great deal, so their output is shown only when a build fails.
show_end_of <- function(output) writeLines(utils::tail(output, 40L))

install_lacking <- function(needs) {
  wanted <- unique(lacking(needs))
  if (length(wanted) == 0L) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(graphics = FALSE, ind = 1L)
  # testthat needs fs, which otherwise builds only where the system has libuv's headers.
  if (!nzchar(Sys.getenv("USE_BUNDLED_LIBUV"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")
  writeLines(strwrap(paste0("Installing ", toString(wanted), ". This can take some minutes.")))
  logs <- tempfile("logs")
  utils::install.packages(
    wanted, writable_library(),
    Ncpus = cores, quiet = TRUE, keep_outputs = logs
  )
  if (length(lacking(needs)) > 0L) {
    for (log in list.files(logs, full.names = TRUE)) {
      output <- readLines(log, warn = FALSE)
      if (!any(startsWith(output, "* DONE"))) show_end_of(output)
    }
    stop("Could not install ", toString(lacking(needs)), ".", call. = FALSE)
  }
}

# Runs R with `arguments`, and names each file as its compilation starts.
build_with_progress <- function(arguments) {
  command <- paste(shQuote(file.path(R.home("bin"), "R")), paste(arguments, collapse = " "), "2>&1")
  # The shell of Windows strips the outermost quotes.
  if (.Platform$OS.type == "windows") command <- shQuote(command, "cmd2")
  build <- pipe(command, "r")
  output <- character()
  while (length(line <- readLines(build, 1L, warn = FALSE)) > 0L) {
    output[length(output) + 1L] <- line
    compiled <- regmatches(line, regexec(" -c (\\S+[.]cpp) ", line))[[1L]]
    if (length(compiled) > 0L) writeLines(paste("  compiling", compiled[2L]))
  }
  if (!any(close(build) != 0L)) {
    return(invisible())
  }
  errors <- grep("error:", output, fixed = TRUE, value = TRUE)
  show_end_of(c(output, utils::head(unique(errors), 10L)))
  stop("The package did not build.", call. = FALSE)
}

install_checkout <- function(library) {
  install_lacking(declared(c("Imports", "LinkingTo")))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", cores))
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  writeLines("Building sturdysvm.")
  build_with_progress(c("CMD", "INSTALL", "--preclean", "--clean", "-l", shQuote(library), "."))
  writeLines(paste0("Installed sturdysvm in ", library, "."))
}
