# Returns lapply(items, job, ..., threads = <threads per job>), on the user's future plan if any.
#
# `job` and `...` are copied to the workers, so `job` should be a package function that takes its
# data through `...`. The workers share `threads` between them. Each item has its own random
# stream, which follows from set.seed() alone, and the caller's stream does not advance.
map_jobs <- function(items, job, ..., threads = NULL) {
  workers <- max(1L, min(planned_workers(), length(items)))
  shared <- list(..., threads = max(1L, as.integer(resolve_threads(threads) %/% workers)))
  withr::local_preserve_seed()
  seeds <- sample.int(.Machine$integer.max, length(items))
  with_job_progress(length(items), function(tick) {
    if (has_plan()) {
      run_on_workers(items, seeds, job, shared, tick, workers)
    } else {
      run_jobs(items, seeds, job, shared, tick)
    }
  })
}

# Without a plan the jobs stay clear of the future package, which in newer versions would turn
# Ctrl-C in this process into an error. A plan may also wait in an option or a variable.
has_plan <- function() {
  preset <- !is.null(getOption("future.plan")) || nzchar(Sys.getenv("R_FUTURE_PLAN"))
  (preset || isNamespaceLoaded("future")) && requireNamespace("future", quietly = TRUE) &&
    !inherits(future::plan(), "sequential")
}

planned_workers <- function() if (has_plan()) future::nbrOfWorkers() else 1L

run_jobs <- function(items, seeds, job, shared, tick) {
  run <- function(item, seed) {
    # A worker's kind of generator may not be the caller's.
    withr::local_seed(seed, .rng_kind = "default", .rng_sample_kind = "default")
    result <- rlang::exec(job, item, !!!shared)
    tick()
    result
  }
  Map(run, items, seeds)
}

# Neighbouring items take about as long as each other, so they are dealt to the workers in turn.
run_on_workers <- function(items, seeds, job, shared, tick, workers) {
  # Sending the data is the point here, so future's guard against doing it by accident is lifted.
  rlang::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  shares <- split(seq_along(items), seq_along(items) %% workers)
  futures <- list()
  # After an error or Ctrl-C, versions of future that can stop the other workers do so.
  cancel <- get0("cancel", asNamespace("future"), inherits = FALSE, ifnotfound = identity)
  on.exit(lapply(futures, cancel))
  start <- function(share) {
    arguments <- list(items[share], seeds[share], job, shared, tick)
    future::future(
      do.call(run_jobs, arguments, quote = TRUE),
      globals = list(run_jobs = run_jobs, arguments = arguments), seed = NULL
    )
  }
  for (share in shares) futures <- c(futures, list(start(share)))
  values <- future::value(futures)
  futures <- list()
  results <- vector("list", length(items))
  results[unlist(shares)] <- do.call(c, values)
  stats::setNames(results, names(items))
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
