draw <- function(item, shift, threads) {
  list(value = item + shift + stats::runif(1), threads = threads, process = Sys.getpid())
}
environment(draw) <- baseenv()
field <- function(results, name) vapply(results, `[[`, numeric(1), name)

test_that("jobs keep their order and names, and a serial run has all the threads", {
  results <- map_jobs(c(a = 10, b = 20), draw, shift = 100, threads = 2)
  expect_equal(floor(field(results, "value")), c(a = 110, b = 120))
  expect_equal(unname(field(results, "threads")), c(2, 2))
  expect_identical(map_jobs(list(), draw, shift = 0), list())
})

test_that("the caller's random state is left alone", {
  withr::local_seed(1)
  before <- .Random.seed
  map_jobs(1:3, draw, shift = 0)
  expect_identical(.Random.seed, before)

  kind <- RNGkind()
  rm(".Random.seed", envir = globalenv())
  map_jobs(1:3, draw, shift = 0)
  expect_false(exists(".Random.seed", globalenv()))
  expect_identical(RNGkind(), kind)
})

test_that("workers give the serial results and share the threads", {
  skip_on_cran()
  withr::local_seed(1)
  serial <- map_jobs(1:4, draw, shift = 0, threads = 2)
  local_workers()
  parallel <- map_jobs(1:4, draw, shift = 0, threads = 2)
  expect_identical(field(parallel, "value"), field(serial, "value"))
  expect_equal(field(parallel, "threads"), rep(1, 4))
  expect_length(setdiff(field(parallel, "process"), Sys.getpid()), 2)
  fail <- function(item, threads) rlang::abort("No.", class = "refusal")
  environment(fail) <- baseenv()
  expect_error(map_jobs(1:2, fail), class = "refusal")
  expect_named(map_jobs(c(a = 1, b = 2, c = 3), draw, shift = 0), c("a", "b", "c"))
  expect_length(map_jobs(list(), draw, shift = 0), 0L)
})

test_that("a job's conditions keep their classes", {
  fail <- function(item, threads) stop_sturdy("argument", "Item {item} is wrong.")
  expect_error(map_jobs(1:2, fail), "Item 1", class = "sturdysvm_error_argument")
})

test_that("without a plan, an interrupt in a job reaches the caller as one", {
  interrupted <- function(item, threads) rlang::interrupt()
  expect_identical(tryCatch(map_jobs(1:2, interrupted), interrupt = function(e) "stop"), "stop")
})

test_that("each job reports progress", {
  withr::local_options(progressr.enable = TRUE, progressr.handlers = list(progressr::handler_void))
  steps <- 0
  withCallingHandlers(
    map_jobs(1:5, draw, shift = 0),
    progression = function(event) steps <<- steps + identical(event$type, "update")
  )
  expect_equal(steps, 5)
})

test_that("a session without a seed keeps its kind of generator", {
  set.seed(1)
  kind <- RNGkind()
  rm(".Random.seed", envir = globalenv())
  map_jobs(1:2, function(item, threads) item)
  expect_equal(RNGkind(), kind)
})
