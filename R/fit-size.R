# What a fit will take, judged before it starts.

stored_cells <- function(x) as.double(if (isS4(x)) length(x@x) else length(x))

check_fit_size <- function(design, spec) {
  rows <- as.double(nrow(design$x))
  pairs <- max(1, choose(nlevels(design$y), 2))
  copies <- if (is_precomputed(spec$kernel)) 0 else 2.5 * stored_cells(design$x)
  check_memory(
    8 * (copies + rows * (pairs + 60)) + 2000 * pairs,
    if (rows * pairs > copies) "Merge rare classes." else "Use fewer rows or columns."
  )
}
