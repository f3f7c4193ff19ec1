# The centre and scale of each column of a design. `scale` is TRUE (mean and sd without wild
# cells), "sd" (mean and sd) or FALSE. Indicator columns always get 0 and 1.
learn_scaling <- function(design, scale, threads = 1L) {
  robust <- isTRUE(scale)
  if (!robust && !isFALSE(scale) && !identical(scale, "sd")) {
    stop_argument("scale", "TRUE, \"sd\" or FALSE", scale)
  }
  columns <- if (isFALSE(scale)) integer() else which(!design$blueprint$indicator)
  native_learn_scaling(design$x, design$weights, columns, robust, threads)
}
