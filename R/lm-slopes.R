# A linear fit's coefficients as lm() would code them. The fit gives its first factor a column for
# every level, where lm() folds one into the intercept. `values` is a matrix from coef().
lm_slopes <- function(values, blueprint) {
  coding <- blueprint$coding
  # A fit of format 1 does not record which of its columns are whose.
  if (is.null(coding) || is.null(blueprint$terms)) {
    return(values)
  }
  counts <- lengths(coding$levels)[first_variables(coding$terms)]
  term <- which(lengths(coding$terms) == 1L & counts > 1L & coding$sizes == counts)[1L]
  if (is.na(term)) {
    return(values)
  }
  variable <- coding$terms[[term]]
  levels <- coding$levels[[variable]]
  name <- coding$variables[variable]
  own <- 1L + which(blueprint$terms == name)[seq_along(levels)]
  contrasts <- if (contrast_of(coding, variable, FALSE) == "polynomial") {
    stats::contr.poly(length(levels))
  } else {
    stats::contr.treatment(levels)
  }
  recoded <- solve(cbind(1, contrasts), values[own, , drop = FALSE])
  values[1L, ] <- values[1L, ] + recoded[1L, ]
  values[own, ] <- recoded
  rownames(values)[own[-1L]] <- paste0(name, colnames(contrasts))
  values[-own[1L], , drop = FALSE]
}
