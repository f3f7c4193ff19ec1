# The centre and scale of each column of a design. `scale` is TRUE (mean and sd without wild
# cells), "sd" (mean and sd) or FALSE. Indicator columns always get 0 and 1. Under TRUE any other
# column of two values is mapped to 0 and 1 too, since the small sd of a rare one would inflate it.
learn_scaling <- function(design, scale, threads = 1L) {
  robust <- isTRUE(scale)
  if (!robust && !isFALSE(scale) && !identical(scale, "sd")) {
    stop_argument("scale", "TRUE, \"sd\" or FALSE", scale)
  }
  columns <- if (isFALSE(scale)) integer() else which(!design$blueprint$indicator)
  scaling <- native_learn_scaling(design$x, design$weights, columns, robust, threads)
  if (robust && length(columns) > 0L) {
    values <- native_two_values(design$x)
    columns <- columns[!is.na(values$low[columns])]
    scaling$center[columns] <- values$low[columns]
    scaling$scale[columns] <- values$high[columns] - values$low[columns]
  }
  scaling
}
