# Large enough for every kind of fit to start its threads.
threaded_fits <- function() {
  list(
    sturdy_svm = function(x, y) sturdy_svm(x, y, threads = 2),
    tune_svm = function(x, y) tune_svm(x, y, grid = list(cost = 1:2), folds = 2, threads = 2),
    online_svm = function(x, y) online_svm(x, y, budget = 300, threads = 2),
    twin_svm = function(x, y) twin_svm(x, y, lambda = c(0.1, 0.01), folds = 2, threads = 2),
    track_index = function(x, y) track_index(x / 100, y / 100, k = 2:3, threads = 2)
  )
}

threaded_answer <- function(name) {
  withr::local_seed(1, .rng_kind = "Mersenne-Twister")
  x <- matrix(stats::rnorm(2000 * 8), 2000, dimnames = list(NULL, letters[1:8]))
  fit <- threaded_fits()[[name]](x, rowMeans(x) + stats::rnorm(2000, sd = 0.05))
  stats::predict(fit, x / 100)
}

test_that("forked children and future workers repeat the threaded fits of their parent", {
  skip_on_cran()
  kinds <- names(threaded_fits())
  expected <- lapply(kinds, threaded_answer)
  local_workers()
  on_worker <- function(kind) future::future(threaded_answer(kind), packages = "sturdysvm")
  expect_identical(future::value(lapply(kinds, on_worker)), expected)
  skip_on_os("windows")
  future::plan(future::sequential)
  expect_identical(parallel::mclapply(kinds, threaded_answer, mc.cores = 2), expected)
})

# Each would run for many seconds.
long_jobs <- rlang::exprs(
  smo = sturdy_svm(x, y, loss = loss_epsilon(), cost = 1e4, threads = 2),
  newton = sturdy_svm(x, y, cost = 1e4, threads = 2),
  linear = sturdy_svm(x, cut(y, 30), kernel = kernel_linear(), probability = TRUE, threads = 2),
  rank = sturdy_svm(x, y, rank = 2000, threads = 2),
  adam = sturdy_svm(x, y, solver = "adam", threads = 1),
  classes = sturdy_svm(x, cut(y, 3), cost = 1e4, probability = TRUE, threads = 2),
  tune_svm = tune_svm(x, y, threads = 2),
  online_svm = online_svm(x, y, budget = 3000, threads = 1),
  twin_svm = twin_svm(x, y, kernel = kernel_rbf(), threads = 2),
  bias_scores = bias_scores(x, reference = nrow(x), threads = 1),
  track_index = track_index(returns, rowMeans(returns), k = 200:300, threads = 2),
  backtest_index = backtest_index(returns, rowMeans(returns), 100, 300, 1, threads = 1)
)

test_that("Ctrl-C stops a long job of each kind within a second, and R carries on", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$kill())
  session$run(function() {
    library(sturdysvm)
    set.seed(1)
    x <- matrix(stats::rnorm(1e6), 1e5)
    returns <- (matrix(stats::rnorm(6e5), 600) + stats::rnorm(600)) / 100
    colnames(returns) <- paste0("s", 1:1000)
    list2env(list(x = x, y = x[, 1] + stats::rnorm(1e5), returns = returns), globalenv())
    invisible(tune_svm(cars[1], cars$dist, grid = list(cost = 1), threads = 1)$best)
  })
  # The child's processor time, which a busy machine does not stretch.
  work <- function() sum(session$get_cpu_times()[c("user", "system")])
  wait <- function(seconds) {
    limit <- work() + seconds
    while (work() < limit) if (session$poll_process(20) == "ready") return("returned")
    "running"
  }
  for (name in names(long_jobs)) {
    session$call(
      function(job) tryCatch(class(eval(job, globalenv())), interrupt = function(signal) "stopped"),
      list(long_jobs[[name]])
    )
    expect_identical(wait(0.5), "running", label = name)
    session$interrupt()
    threads <- long_jobs[[name]]$threads
    if (wait(threads) == "running") rlang::abort(paste(name, "did not stop."))
    expect_identical(session$read()$result, "stopped", label = name)
  }
  after <- session$run(function() stats::fitted(sturdy_svm(dist ~ speed, cars, threads = 2)))
  expect_identical(after, fitted(sturdy_svm(dist ~ speed, cars)))
})
