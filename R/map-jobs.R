# Returns lapply(items, job, ..., threads = <threads per job>), run on the user's future plan.
#
# `job` and `...` are copied to the workers, so `job` should be a package function that takes its
# data through `...`. The workers share `threads` between them. Each item has its own random
# stream, which follows from set.seed() alone, and the caller's stream does not advance.
map_jobs <- function(items, job, ..., threads = NULL) {
  workers <- max(1L, min(future::nbrOfWorkers(), length(items)))
  threads <- max(1L, as.integer(resolve_threads(threads) %/% workers))
  # Sending the data is the point here, so future's guard against doing it by accident is lifted.
  rlang::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  withr::local_preserve_seed()
  # With no seed to restore, the jobs' kind of generator would outlast them.
  kind <- RNGkind()[1L]
  withr::defer(RNGkind(kind))
  shared <- list(..., threads = threads)
  with_job_progress(length(items), function(tick) {
    future.apply::future_lapply(
      items, run_job,
      job = job, shared = shared, tick = tick,
      future.seed = TRUE, future.globals = FALSE, future.packages = "sturdysvm"
    )
  })
}

run_job <- function(item, job, shared, tick) {
  result <- rlang::exec(job, item, !!!shared)
  tick()
  result
}

# Returns work(tick), where `work` calls tick() after each of its `count` steps. A bar appears
# after two seconds in an interactive session, or with options(progressr.enable = TRUE).
with_job_progress <- function(count, work) {
  progressr::with_progress(
    work(progressr::progressor(count, on_exit = FALSE)),
    handlers = progressr::handlers(default = progressr::handler_cli(enable_after = 2)),
    enable = getOption("progressr.enable", interactive())
  )
}
