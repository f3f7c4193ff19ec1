# Runs the rest of the calling test on two local worker processes.
local_workers <- function(env = parent.frame()) {
  testthat::skip_if_not_installed("future")
  previous <- future::plan(future::multisession, workers = I(2))
  withr::defer(future::plan(previous), env)
}
