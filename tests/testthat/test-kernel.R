test_that("an open gamma follows the number of features, and a given one stays", {
  expect_equal(resolve_kernel(kernel_rbf(), 4)$parameters, c(gamma = 0.25))
  expect_equal(resolve_kernel(kernel_laplace(), 4)$parameters, c(gamma = 0.5))
  expect_equal(
    resolve_kernel(kernel_polynomial(), 4)$parameters, c(degree = 3, gamma = 0.25, coef0 = 0)
  )
  for (kernel in list(kernel_rbf(2), kernel_linear(), kernel_precomputed())) {
    expect_identical(resolve_kernel(kernel, 4), kernel)
  }
})

test_that("a kernel given as a string gets the call to write", {
  expect_error(check_kernel("radial"), "kernel = kernel_rbf()", fixed = TRUE)
  expect_error(check_kernel("sigmoid"), "kernel_laplace", class = "sturdysvm_error_argument")
  expect_error(check_kernel(kernel_rbf), "add brackets")
})

test_that("kernel parameters are checked, set and printed", {
  expect_error(kernel_rbf(0), "gamma", class = "sturdysvm_error_argument")
  expect_error(kernel_polynomial(2.5), "degree")
  expect_identical(set_kernel_parameters(kernel_laplace(), c(gamma = 3)), kernel_laplace(3))
  expect_error(set_kernel_parameters(kernel_linear(), c(gamma = 3)), "no parameter")
  expect_identical(format(kernel_rbf(1 / 3)), "kernel_rbf(gamma = 0.333)")
  expect_identical(format(kernel_linear()), "kernel_linear()")
  expect_output(print(kernel_rbf()), "Chosen from the data: gamma")
})
