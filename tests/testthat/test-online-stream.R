test_that("one batch and pieces of any size give the same model", {
  data <- eventful_stream()
  classes <- transform(data, y = ifelse(a > 1 & seq_along(a) > 2000, "A", ifelse(b > 0, "c", "b")))
  for (method in c("adaptive", "ogd")) {
    expect_same_in_pieces(data, method = method)
    expect_same_in_pieces(classes, method = method)
  }
  crossed <- y ~ a * group + flag:group + I(b^2)
  expect_same_in_pieces(data, formula = crossed, kernel = kernel_linear())
  expect_same_in_pieces(transform(classes, y = factor(y), group = ordered(group)))
  numbered <- transform(classes, y = c(A = 2, b = 10, c = 9)[y])
  expect_same_in_pieces(numbered, task = "classification")
})

test_that("rows with NA add no level, wherever the stream is cut", {
  data <- eventful_stream()
  data[c(25, 700, 1400), c("a", "group")] <- list(NA, c("a", "ghost", "a"))
  suppressMessages(expect_same_in_pieces(data))
})

test_that("matrices, vectors, data frames and sparse matrices give the same model", {
  data <- wave_stream(200)
  x <- as.matrix(data[1:2])
  state <- online_svm(y ~ ., data)$state
  first <- online_svm(x[1:100, ], data$y[1:100])
  rest <- 101:200
  expect_identical(learn(first, x[rest, ], data$y[rest])$state, state)
  expect_identical(learn(first, x[rest, 2:1], data$y[rest])$state, state)
  expect_identical(learn(first, data[rest, 3:1], data$y[rest])$state, state)
  for (i in rest) first <- learn(first, if (i %% 2) x[i, 2:1] else unname(x[i, ]), data$y[i])
  expect_identical(first$state, state)

  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  fit <- learn(online_svm(sparse[1:100, ], data$y[1:100]), sparse[rest, ], data$y[rest])
  expect_identical(fit$state, state)
  expect_identical(predict(fit, sparse), predict(fit, x))
})

test_that("learning leaves the old model as it was, also when the batch fails", {
  data <- wave_stream(3000)
  fit <- start_online(data[1:1500, ])
  before <- serialize(fit, NULL)
  learn(fit, data[1501:3000, ])
  data$y[2900] <- Inf
  expect_error(learn(fit, data[1501:3000, ]), "`y` holds Inf", class = "sturdysvm_error_nonfinite")
  expect_identical(serialize(fit, NULL), before)
})

test_that("a model goes on learning in a new process", {
  skip_if_not_installed("callr")
  data <- eventful_stream()
  path <- withr::local_tempfile()
  saveRDS(start_online(data[1:1333, ]), path)
  resumed <- callr::r(
    function(path, rows) sturdysvm::learn(readRDS(path), rows, threads = 1),
    list(path, data[1334:5000, ])
  )
  expect_identical(resumed$state, start_online(data)$state)
})

test_that("the saved models go on learning", {
  paths <- list.files(test_path("fixtures"), "^online.*[.]rds$", full.names = TRUE)
  expect_gte(length(paths), 2L)
  for (saved in lapply(paths, readRDS)) {
    expect_equal(fitted(learn(saved$fit, saved$newdata)), saved$learnt, tolerance = 1e-5)
  }
})

test_that("threads and instruction sets do not change the model", {
  data <- wave_stream(1500)
  fit <- function(threads) {
    online_svm(y ~ ., data, kernel = kernel_laplace(), budget = 300, threads = threads)
  }
  expect_identical(fit(1)$state, fit(2)$state)
  expected <- predict(start_online(data), data)
  sets <- native_instruction_sets()
  withr::defer(native_use_instruction_set(sets[length(sets)]))
  for (set in sets) {
    native_use_instruction_set(set)
    expect_equal(predict(start_online(data), data), expected, tolerance = 0.01)
  }
})
