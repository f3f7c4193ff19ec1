cores_seen <- new.env(parent = emptyenv())

resolve_threads <- function(threads) {
  check_count(threads, null = TRUE) %||% default_threads()
}

# RcppParallel::setThreadOptions() leaves its count in this variable.
default_threads <- function() {
  asked <- strtoi(Sys.getenv("RCPP_PARALLEL_NUM_THREADS"), 10L)
  min(available_cores(), if (isTRUE(asked >= 1L)) asked)
}

# availableCores() takes 2 ms, longer than a small fit. Its answer is kept for a second, unless one
# of the settings that a script would change does so.
available_cores <- function() {
  setting <- list(
    Sys.getpid(), Sys.getenv(core_variables, names = FALSE), lapply(core_options, getOption)
  )
  now <- unclass(Sys.time())
  if (!identical(setting, cores_seen$setting) || abs(now - cores_seen$time) > 1) {
    cores_seen$count <- if (is_worker()) 1L else as.integer(parallelly::availableCores())
    cores_seen$setting <- setting
    cores_seen$time <- now
  }
  cores_seen$count
}

core_options <- c("mc.cores", paste0(
  "parallelly.availableCores.",
  c("methods", "custom", "fallback", "system", "logical", "omit", "min", "max")
))

core_variables <- c(
  "_R_CHECK_LIMIT_CORES_", "BIOCPARALLEL_WORKER_NUMBER", "SLURM_CPUS_PER_TASK", "PBS_NUM_PPN",
  "NCPUS", "NSLOTS", "LSB_DJOB_NUMPROC"
)

# Whether this process is a fork, a node of a socket cluster or a mirai daemon. Its siblings then
# have the other cores.
is_worker <- function() {
  started_as <- "parallel:::\\.(work|slave)RSOCK|mirai::daemon\\("
  parallelly::isForkedChild() || any(grepl(started_as, commandArgs()))
}
