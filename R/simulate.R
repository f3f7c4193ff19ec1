#' Synthetic problems
#'
#' Test problems from the literature on robust support vector machines. By default the response is
#' free of noise, so that it can serve as the truth: spoil a copy with the functions in [noise].
#'
#' `simulate_curve()` draws `x` uniformly and evaluates one of the HawkEye paper's functions:
#'
#' | `curve` | `y` | Range of `x` |
#' | --- | --- | --- |
#' | `"sine"` | `sin(x)` | 0 to `2 * pi` |
#' | `"sinc"` | `sin(3 * x) / (3 * x)` | -4 to 4 |
#' | `"chirp"` | `sin(x) * cos(x^2)` | 0 to `2 * pi` |
#' | `"wave"` | `x * cos(x)` | -4 to 4 |
#' | `"bumps"` | `(1 - x + 2 * x^2) * exp(-x^2 / 2)` | -4 to 4 |
#'
#' `simulate_surface()` is the TIPOSVR paper's `((5 - x2)^2 + (6 - x1)^2) / ((5 - x1)^2 +
#' (5 - x2)^2)` on the square from 0 to 10. It is unbounded near (5, 5).
#'
#' `simulate_clouds()` is the BAEN paper's two Gaussian classes, of equal size and unit variance,
#' around `(center, center)` and its negative. The best rule is the sign of `x1 + x2`.
#'
#' `simulate_leverage()` is the BT-SVR paper's Gaussian cloud, in which every `every`-th row is
#' spread `spread` times as widely. It has no response.
#'
#' `simulate_sparse()` is a linear problem on Gaussian features, of which only the first `k` matter.
#' Their coefficients alternate between 1 and -1. The classes are the sign of the response.
#'
#' @param n A whole number of rows.
#' @param curve The name of a function, from the table.
#' @param noise_sd A number, at least 0: the standard deviation of Gaussian noise in the response.
#' @param center A positive number. Smaller makes the classes overlap more.
#' @param d,k Whole numbers: how many features there are, and how many of them matter.
#' @param every A whole number.
#' @param spread A positive number.
#' @param task `"regression"` or `"classification"`.
#' @return A data frame with the features `x`, or `x1`, `x2` and so on, and the response `y`. For
#'   classification `y` is a factor with the levels `"negative"` and `"positive"`.
#' @references
#' "Enhancing Efficiency and Robustness in Support Vector Regression with HawkEye Loss".
#'
#' "Robust Online Support Vector Regression with Truncated epsilon-Insensitive Pinball Loss".
#'
#' "Robust support vector model based on bounded asymmetric elastic net loss for binary
#' classification".
#'
#' "Bias Term for Outlier Detection and Robust Regression".
#' @examples
#' set.seed(1)
#' plot(simulate_curve(200, "sinc", noise_sd = 0.1))
#' clouds <- simulate_clouds()
#' plot(x2 ~ x1, clouds, col = y)
#' @name synthetic
NULL

curves <- list(
  sine = list(range = c(0, 2 * pi), f = function(x) sin(x)),
  sinc = list(range = c(-4, 4), f = function(x) ifelse(x == 0, 1, sin(3 * x) / (3 * x))),
  chirp = list(range = c(0, 2 * pi), f = function(x) sin(x) * cos(x^2)),
  wave = list(range = c(-4, 4), f = function(x) x * cos(x)),
  bumps = list(range = c(-4, 4), f = function(x) (1 - x + 2 * x^2) * exp(-x^2 / 2))
)

#' @rdname synthetic
#' @export
simulate_curve <- function(n = 500, curve = "sine", noise_sd = 0) {
  chosen <- curves[[check_choice(curve, names(curves))]]
  x <- stats::runif(check_count(n), chosen$range[1L], chosen$range[2L])
  data.frame(x = x, y = with_gaussian_noise(chosen$f(x), noise_sd))
}

#' @rdname synthetic
#' @export
simulate_surface <- function(n = 500, noise_sd = 0) {
  x1 <- stats::runif(check_count(n), 0, 10)
  x2 <- stats::runif(n, 0, 10)
  y <- ((5 - x2)^2 + (6 - x1)^2) / ((5 - x1)^2 + (5 - x2)^2)
  data.frame(x1 = x1, x2 = x2, y = with_gaussian_noise(y, noise_sd))
}

#' @rdname synthetic
#' @export
simulate_clouds <- function(n = 150, center = 3) {
  side <- rep_len(c(-1, 1), check_count(n))
  data.frame(gaussian_features(n, 2L) + side * check_positive(center), y = sign_classes(side))
}

#' @rdname synthetic
#' @export
simulate_leverage <- function(n = 100, d = 3, every = 10, spread = 5) {
  far <- seq_len(check_count(n)) %% check_count(every) == 0L
  data.frame(gaussian_features(n, check_count(d)) * ifelse(far, check_positive(spread), 1))
}

#' @rdname synthetic
#' @export
simulate_sparse <- function(n = 100, d = 200, k = 5, noise_sd = 0, task = "regression") {
  check_choice(task, both_tasks)
  x <- gaussian_features(check_count(n), check_count(d))
  k <- check_number(k, 1, d, whole = TRUE)
  signal <- drop(x[, seq_len(k), drop = FALSE] %*% rep_len(c(1, -1), k))
  y <- with_gaussian_noise(signal, noise_sd)
  data.frame(x, y = if (task == "regression") y else sign_classes(y))
}

gaussian_features <- function(n, d) {
  matrix(stats::rnorm(as.double(n) * d), n, d, dimnames = list(NULL, paste0("x", seq_len(d))))
}

with_gaussian_noise <- function(y, noise_sd) {
  y + stats::rnorm(length(y), sd = check_number(noise_sd, min = 0))
}

sign_classes <- function(values) factor(values > 0, c(FALSE, TRUE), c("negative", "positive"))
