#' Spoil labels, responses and features
#'
#' These functions add the kinds of noise that robust methods are tested against. Each returns its
#' first argument with the same type and shape, so a comparison with the original shows what
#' changed. Missing values stay missing.
#'
#' `flip_labels()` moves rows to another class, chosen at random. With `confidence` it moves the
#' rows with the largest values, which is far more harmful than moving random ones.
#'
#' `add_outliers()` shifts a few responses by many standard deviations, and `add_wild_cells()` does
#' that to the cells of some columns.
#'
#' `add_feature_noise()` adds Gaussian noise to every numeric column, with a variance of `ratio`
#' times the column's own.
#'
#' `add_response_noise()` adds `scale` times a draw from one of these distributions:
#'
#' | `type` | Distribution | Setting in the papers |
#' | --- | --- | --- |
#' | `"gaussian"` | standard normal | HawkEye: scale 0.2. TIPOSVR type I: scale `sqrt(2)` |
#' | `"uniform"` | uniform from -1 to 1 | HawkEye: scale 0.2 |
#' | `"student"` | t with 10 degrees of freedom | HawkEye |
#' | `"mixed_gaussian"` | normal, its variance uniform from 0 to 6 | TIPOSVR type II |
#' | `"chisq"` | chi-squared with 1 degree of freedom | TIPOSVR type III |
#' | `"mixed_chisq"` | chi-squared, its degrees uniform from 1 to 4 | TIPOSVR type IV |
#'
#' TIPOSVR's type V grows with a feature: it is `"gaussian"` with `scale = sqrt(2) * x1`.
#'
#' @param y For `flip_labels()`, a factor, or a character, logical or numeric vector of classes.
#'   Otherwise a numeric vector.
#' @param x A numeric matrix or a data frame.
#' @param share A number from 0 to 1: the share of the rows to change, rounded to whole rows.
#' @param confidence `NULL`, or a number for each row, such as the absolute decision values of a fit
#'   to the clean labels.
#' @param size Two numbers: shifts are uniform between them, in standard deviations.
#' @param direction `"both"`, `"up"` or `"down"`.
#' @param columns Names or positions of numeric columns. Each gets its own random rows.
#' @param ratio A number, at least 0.
#' @param type The name of a distribution, from the table.
#' @param scale One number, or one for each row.
#' @return The spoiled `y` or `x`.
#' @seealso [synthetic] for problems to spoil.
#' @examples
#' set.seed(1)
#' clouds <- simulate_clouds()
#' flipped <- flip_labels(clouds$y, 0.1, confidence = abs(clouds$x1 + clouds$x2))
#' table(clouds$y, flipped)
#'
#' sine <- simulate_curve(200)
#' plot(sine$x, add_outliers(add_response_noise(sine$y, scale = 0.2), 0.05))
#' @name noise
NULL

#' @rdname noise
#' @export
flip_labels <- function(y, share = 0.1, confidence = NULL) {
  if (!is.atomic(y) || !is.null(dim(y))) stop_argument("y", "a vector of classes", y)
  classes <- unique(y[!is.na(y)])
  if (length(classes) < 2L) stop_sturdy("argument", "{.arg y} must have at least two classes.")
  if (!is.null(confidence)) check_per_row(confidence, length(y))
  rows <- pick_rows(y, share, confidence)
  step <- sample.int(length(classes) - 1L, length(rows), replace = TRUE)
  y[rows] <- classes[(match(y[rows], classes) + step - 1L) %% length(classes) + 1L]
  y
}

#' @rdname noise
#' @export
add_outliers <- function(y, share = 0.1, size = c(5, 20), direction = "both") {
  check_numeric_vector(y)
  if (!is.numeric(size) || length(size) != 2L || !all(is.finite(size) & size >= 0)) {
    stop_argument("size", "two finite numbers, at least 0", size)
  }
  signs <- list(both = c(-1, 1), up = 1, down = -1)
  signs <- signs[[check_choice(direction, names(signs))]]
  rows <- pick_rows(y, share)
  shifts <- stats::runif(length(rows), min(size), max(size)) * finite_sd(y)
  y[rows] <- y[rows] + shifts * signs[sample.int(length(signs), length(rows), replace = TRUE)]
  y
}

noise_draws <- list(
  gaussian = function(n) stats::rnorm(n),
  uniform = function(n) stats::runif(n, -1, 1),
  student = function(n) stats::rt(n, 10),
  mixed_gaussian = function(n) stats::rnorm(n, sd = sqrt(stats::runif(n, 0, 6))),
  chisq = function(n) stats::rchisq(n, 1),
  mixed_chisq = function(n) stats::rchisq(n, stats::runif(n, 1, 4))
)

#' @rdname noise
#' @export
add_response_noise <- function(y, type = "gaussian", scale = 1, share = 1) {
  check_numeric_vector(y)
  draw <- noise_draws[[check_choice(type, names(noise_draws))]]
  check_per_row(scale, c(1L, length(y)))
  rows <- pick_rows(y, share)
  y[rows] <- y[rows] + rep_len(scale, length(y))[rows] * draw(length(rows))
  y
}

#' @rdname noise
#' @export
add_feature_noise <- function(x, ratio = 0.25) {
  ratio <- check_number(ratio, min = 0)
  change_columns(x, numeric_positions(x), function(values) {
    with_gaussian_noise(values, sqrt(ratio) * finite_sd(values))
  })
}

#' @rdname noise
#' @export
add_wild_cells <- function(x, share = 0.05, columns = 1, size = c(100, 1000), direction = "both") {
  numeric <- numeric_positions(x)
  positions <- if (is.character(columns)) match(columns, colnames(x)) else columns
  if (!is.numeric(positions) || !all(positions %in% numeric)) {
    stop_argument("columns", "names or positions of numeric columns of `x`", columns)
  }
  change_columns(x, positions, function(values) add_outliers(values, share, size, direction))
}

# A share of the rows that are not missing: those of the highest `priority`, or random ones.
pick_rows <- function(y, share, priority = NULL) {
  present <- which(!is.na(y))
  count <- round(check_number(share, 0, 1) * length(present))
  ranked <- if (is.null(priority)) sample.int(length(present), count) else order(-priority[present])
  present[ranked[seq_len(count)]]
}

finite_sd <- function(values) {
  finite <- values[is.finite(values)]
  if (length(finite) > 1L) stats::sd(finite) else 0
}

numeric_positions <- function(x) {
  if (is.data.frame(x)) {
    return(which(vapply(x, is.numeric, logical(1L))))
  }
  if (!is.matrix(x) || !is.numeric(x)) stop_argument("x", "a numeric matrix or a data frame", x)
  seq_len(ncol(x))
}

change_columns <- function(x, positions, change) {
  for (k in positions) {
    if (is.data.frame(x)) x[[k]] <- change(x[[k]]) else x[, k] <- change(x[, k])
  }
  x
}

check_numeric_vector <- function(y) {
  if (!is.numeric(y) || NCOL(y) != 1L) stop_argument("y", "a numeric vector", y)
}

check_per_row <- function(value, lengths, arg = deparse(substitute(value))) {
  if (!is.numeric(value) || !length(value) %in% lengths || !all(is.finite(value))) {
    stop_argument(arg, paste("finite numbers, of length", paste(lengths, collapse = " or ")), value)
  }
}
