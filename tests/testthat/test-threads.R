local_cores <- function(count, env = parent.frame()) {
  withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = NA, .local_envir = env)
  withr::local_options(
    parallelly.availableCores.methods = "custom",
    parallelly.availableCores.custom = function() count, .local_envir = env
  )
}

test_that("the default thread count follows parallelly's settings at once", {
  for (count in c(3L, 5L)) {
    local_cores(count)
    expect_identical(resolve_threads(NULL), count)
  }
  withr::local_options(parallelly.availableCores.omit = 1L)
  expect_identical(resolve_threads(NULL), 4L)
  expect_equal(resolve_threads(7), 7)
})

test_that("an old count of the cores is not used", {
  local_cores(3L)
  resolve_threads(NULL)
  cores_seen$count <- 99L
  cores_seen$time <- cores_seen$time - 2
  expect_identical(resolve_threads(NULL), 3L)
})

test_that("setThreadOptions() lowers the default thread count", {
  local_cores(6L)
  RcppParallel::setThreadOptions(2)
  expect_identical(resolve_threads(NULL), 2L)
  RcppParallel::setThreadOptions(12)
  expect_identical(resolve_threads(NULL), 6L)
  RcppParallel::setThreadOptions("auto")
  expect_identical(resolve_threads(NULL), 6L)
  withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = "many")
  expect_identical(resolve_threads(NULL), 6L)
})

test_that("workers use one thread unless they are given more", {
  skip_on_cran()
  ask <- quote({
    options(parallelly.availableCores.methods = "custom")
    options(parallelly.availableCores.custom = function() 4L)
    resolve <- utils::getFromNamespace("resolve_threads", "sturdysvm")
    c(resolve(NULL), resolve(2))
  })
  cluster <- parallel::makeCluster(1L)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  expect_equal(parallel::clusterCall(cluster, eval, ask)[[1L]], c(1, 2))
  skip_on_os("windows")
  expect_equal(parallel::mccollect(parallel::mcparallel(eval(ask)))[[1L]], c(1, 2))
})
