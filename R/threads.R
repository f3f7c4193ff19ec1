cores_seen <- new.env(parent = emptyenv())

resolve_threads <- function(threads) {
  check_count(threads, null = TRUE) %||% available_cores()
}

# availableCores() takes longer than a small fit, so ask again only when its inputs change.
available_cores <- function() {
  setting <- list(Sys.getpid(), getOption("mc.cores"), Sys.getenv("_R_CHECK_LIMIT_CORES_"))
  if (!identical(setting, cores_seen$setting)) {
    cores_seen$count <- as.integer(parallelly::availableCores())
    cores_seen$setting <- setting
  }
  cores_seen$count
}
