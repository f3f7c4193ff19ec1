# The features that the twin SVM's solver sees.

# The design with its wild cells set to their columns' centres, and `wild_cells`, their count by
# column. A bounded loss alone does not cope with one, since it pins its feature's slope near zero.
tame_wild_cells <- function(design, scaling, threads) {
  columns <- which(learn_scaling(design, "sd", threads)$scale != scaling$scale)
  rows <- lapply(columns, function(j) {
    values <- design$x[, j]
    bulk <- native_bulk(values, design$weights)
    which(values < bulk[1L] | values > bulk[2L])
  })
  columns <- columns[lengths(rows) > 0L]
  rows <- rows[lengths(rows) > 0L]
  design$wild_cells <- stats::setNames(lengths(rows), design$blueprint$features[columns])
  if (length(columns) > 0L) {
    cells <- cbind(unlist(rows), rep(columns, lengths(rows)))
    design$x[cells] <- scaling$center[cells[, 2L]]
    inform_sturdy("wild_cells", c(
      "Fitted {nrow(cells)} wild cell{?s} in {.var {names(design$wild_cells)}} as the mean of the
       other cells.",
      i = "To fit the values as they are, set {.code scale = \"sd\"}."
    ))
  }
  design
}

# The features `x` and their `scaling`. For a kernel, also the `landmarks`, which are rows of the
# design, and their values as `vectors`.
twin_basis <- function(design, scaling, spec) {
  if (is_linear(spec$kernel)) {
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
  weights <- case_weights(design)
  center <- drop(weights %*% basis$x) / sum(weights)
  basis$scaling <- list(center = unname(center), scale = rep(1, length(center)))
  basis
}
