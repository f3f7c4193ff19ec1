test_that("every instruction set computes each kernel as its formula does", {
  original <- native_use_instruction_set("baseline")
  withr::defer(native_use_instruction_set(original))
  distances <- function(x) as.matrix(dist(x))
  cases <- list(
    list(kernel_rbf(0.1), function(x) exp(-0.1 * distances(x)^2)),
    list(kernel_laplace(0.3), function(x) exp(-0.3 * distances(x))),
    list(kernel_polynomial(3, 0.05, 1), function(x) (0.05 * tcrossprod(x) + 1)^3),
    list(kernel_linear(), tcrossprod)
  )
  # Few columns, many, and many zeros each take another loop.
  sets <- list(surface_data(203), surface_data(203, columns = 21), surface_data(203, columns = 30))
  sets[[3]]$x[abs(sets[[3]]$x) < 1] <- 0
  for (data in sets) {
    for (case in cases) {
      gram <- case[[2]](data$x)
      for (loss in list(loss_epsilon(0.1), loss_huber(0.5))) {
        fit <- function(x, kernel, ...) {
          sturdy_svm(x, data$y, loss = loss, kernel = kernel, cost = 1, scale = FALSE, ...)
        }
        truth <- fitted(fit(gram, kernel_precomputed(), control = svm_control(1e-7)))
        for (set in native_instruction_sets()) {
          native_use_instruction_set(set)
          expect_within(decisions(fit(data$x, case[[1]]), data$x), unname(truth), 0.01, set)
        }
      }
    }
  }
})

test_that("single-precision predictions agree with the formula on every instruction set", {
  data <- surface_data(2500)
  fit <- sturdy_svm(data$x, data$y, kernel = kernel_rbf(), scale = FALSE, threads = 2)
  expect_gt(length(fit$support), 1024)
  newdata <- data$x[1:70, ] + 0.1
  expected <- apply(newdata, 1, function(row) {
    sum(coef(fit) * exp(-colSums((t(data$x[fit$support, ]) - row)^2) / 3))
  }) + fit$machines[[1]]$intercept
  original <- native_use_instruction_set("baseline")
  withr::defer(native_use_instruction_set(original))
  for (set in native_instruction_sets()) {
    native_use_instruction_set(set)
    expect_within(predict(fit, newdata), expected, 2e-4, set)
  }
  expect_error(native_use_instruction_set("none"), "cannot run")
})

test_that("results are identical for one and two threads", {
  for (classes in c(0, 2, 7)) {
    data <- surface_data(2500, classes)
    for (loss in list(NULL, convex_loss_for(data$y))) {
      one <- sturdy_svm(data$x, data$y, loss = loss, threads = 1)
      two <- sturdy_svm(data$x, data$y, loss = loss, threads = 2)
      expect_identical(one$machines, two$machines)
      expect_identical(
        predict(one, data$x, "decision", threads = 1), predict(two, data$x, "decision", threads = 2)
      )
    }
  }
})
