# What the twin SVM's solver sees of a design.

# `y` scaled, or its classes counted from 0; `center` and `scale`; and `unit`, its scaled spread.
twin_response <- function(design, scale) {
  y <- design$y
  if (is.factor(y)) {
    return(list(y = as.integer(y) - 1, center = 0, scale = 1, unit = 1))
  }
  center <- native_weighted_quantile(y, design$weights, 0.5)
  spread <- bulk_spread(y - center, design$weights)
  divisor <- if (isTRUE(scale)) {
    spread
  } else if (isFALSE(scale) || all(y == center)) {
    1
  } else {
    native_weighted_moments(y, design$weights)[2L]
  }
  list(y = (y - center) / divisor, center = center, scale = divisor, unit = spread / divisor)
}

# The sd of the deviations that are not far out. Zeros do not count toward the typical deviation, so
# that the tail of a response that is mostly one value stays within reach.
bulk_spread <- function(deviations, weights) {
  moved <- deviations != 0
  if (!any(moved)) {
    return(1)
  }
  typical <- native_weighted_quantile(abs(deviations[moved]), weights[moved], 0.5)
  near <- abs(deviations) <= 5 * typical
  max(typical, native_weighted_moments(deviations[near], weights[near])[2L])
}

# The design with its wild cells set to their columns' centres, and `wild_cells`, their count by
# column. A bounded loss alone does not cope with one, since it pins its feature's slope near zero.
tame_wild_cells <- function(design, scaling, threads) {
  plain <- learn_scaling(design, "sd", threads)
  counts <- integer()
  for (j in which(plain$scale > 2 * scaling$scale)) {
    entries <- column_entries(design$x, j)
    rows <- entries$rows[abs(entries$values - scaling$center[j]) > 30 * scaling$scale[j]]
    if (length(rows) == 0L) next
    design$x[rows, j] <- scaling$center[j]
    counts[design$blueprint$features[j]] <- length(rows)
  }
  if (length(counts) > 0L) {
    inform_sturdy("wild_cells", c(
      "Fitted {sum(counts)} wild cell{?s} in {.var {names(counts)}} as the column's mean.",
      i = "To fit the values as they are, set {.code scale = \"sd\"}."
    ))
  }
  design$wild_cells <- counts
  design
}

# The features `x` and their `scaling`. For a kernel, also the `landmarks`, which are rows of the
# design, and their values as `vectors`.
twin_basis <- function(design, scaling, spec) {
  if (spec$kernel$name == "linear") {
    return(list(x = design$x, scaling = scaling))
  }
  size <- nrow(design$x)
  basis <- list(x = design$x, landmarks = seq_len(size))
  if (!is_precomputed(spec$kernel)) {
    if (size > spec$control$landmarks) {
      basis$landmarks <- sort(sample.int(size, spec$control$landmarks))
    }
    check_memory(
      8 * size * (3 * length(basis$landmarks) + ncol(design$x)),
      "Lower {.arg landmarks} in {.fn twin_control}, or use {.fn kernel_linear}."
    )
    basis$vectors <- unname(take_rows(design$x, basis$landmarks))
    basis$x <- native_kernel_columns(design$x, basis$vectors, scaling, spec$kernel, spec$threads)
    if (!is.finite(sum(basis$x)^2)) {
      stop_sturdy("overflow", c(
        "The values of {.code {format(spec$kernel)}} overflow on these data.",
        i = "Scale the data, or lower the kernel's parameters."
      ))
    }
  }
  weights <- design$weights %||% rep(1, size)
  center <- drop(weights %*% basis$x) / sum(weights)
  basis$scaling <- list(center = unname(center), scale = rep(1, length(center)))
  basis
}
