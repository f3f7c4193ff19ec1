#' Kernels
#'
#' A kernel measures how alike two rows `u` and `v` are, after scaling.
#'
#' | Kernel | Definition | Default `gamma`, with `d` features |
#' | --- | --- | --- |
#' | `kernel_rbf()` | `exp(-gamma * sum((u - v)^2))` | `1 / d` |
#' | `kernel_laplace()` | `exp(-gamma * sqrt(sum((u - v)^2)))` | `1 / sqrt(d)` |
#' | `kernel_polynomial()` | `(gamma * sum(u * v) + coef0)^degree` | `1 / d` |
#' | `kernel_linear()` | `sum(u * v)` | |
#'
#' [kernel_learned()] learns a mixture of such kernels from the data.
#'
#' With `kernel_precomputed()`, `x` is itself the kernel matrix: square for fitting, and new rows by
#' all training rows for prediction.
#'
#' `gamma` means what it does in e1071, and is kernlab's `sigma`. A Gaussian of bandwidth `s` has
#' `gamma = 1 / (2 * s^2)`.
#'
#' @param gamma A positive number, or `NULL` for the default. Larger gives a more flexible fit.
#' @param degree A whole number, at least 1.
#' @param coef0 A number, at least 0. (A negative one does not give a valid kernel.)
#' @return A kernel, of class `sturdy_kernel`.
#' @examples
#' kernel_rbf()
#' kernel_polynomial(degree = 2, coef0 = 1)
#' @name kernels
NULL

#' @rdname kernels
#' @export
kernel_rbf <- function(gamma = NULL) {
  new_kernel("rbf", gamma = check_positive(gamma, null = TRUE))
}

#' @rdname kernels
#' @export
kernel_linear <- function() new_kernel("linear")

#' @rdname kernels
#' @export
kernel_polynomial <- function(degree = 3, gamma = NULL, coef0 = 0) {
  new_kernel(
    "polynomial",
    degree = check_count(degree), gamma = check_positive(gamma, null = TRUE),
    coef0 = check_number(coef0, min = 0)
  )
}

#' @rdname kernels
#' @export
kernel_laplace <- function(gamma = NULL) {
  new_kernel("laplace", gamma = check_positive(gamma, null = TRUE))
}

#' @rdname kernels
#' @export
kernel_precomputed <- function() new_kernel("precomputed")

new_kernel <- function(name, ...) {
  structure(list(name = name, parameters = as_parameters(list(...))), class = "sturdy_kernel")
}

kernel_label <- function(kernel) paste0("kernel_", kernel$name)

check_kernel <- function(kernel, learnable = FALSE) {
  if (rlang::is_string(kernel)) {
    meant <- names(Filter(function(traits) tolower(kernel) %in% traits$aliases, kernel_traits))
    stop_sturdy("argument", c(
      "{.arg kernel} must be a kernel object, not the string {.val {kernel}}.",
      i = if (length(meant) == 1L) {
        "Write {.code kernel = kernel_{meant}()}."
      } else {
        "The kernels are {.fn {kernel_labels()}}."
      }
    ))
  }
  check_class(kernel, "sturdy_kernel", "a kernel such as kernel_rbf() or kernel_linear()")
  if (is_learned(kernel) && !learnable) {
    stop_sturdy("argument", c(
      "{.arg kernel} cannot be {.fn kernel_learned} here: only {.fn sturdy_svm} learns a kernel.",
      i = "Use a fixed kernel, such as {.fn kernel_rbf}."
    ))
  }
  # One taken from a fit suits only that fit's columns, so it is learnt afresh.
  if (is_learned(kernel)) kernel_learned() else kernel
}

resolve_kernel <- function(kernel, n_features) {
  if (anyNA(kernel$parameters)) {
    kernel$parameters[["gamma"]] <- traits_of(kernel)$gamma(max(n_features, 1))
  }
  kernel
}

# `values` is a named list or vector, checked as the constructor checks.
set_kernel_parameters <- function(kernel, values) {
  label <- kernel_label(kernel)
  do.call(label, update_parameters(kernel$parameters, values, label))
}

#' @export
format.sturdy_kernel <- function(x, digits = 3L, ...) {
  format_call(kernel_label(x), x$parameters, digits)
}

#' @export
print.sturdy_kernel <- function(x, digits = 3L, ...) {
  writeLines(c(format(x, digits), describe_open(x$parameters)))
  invisible(x)
}
