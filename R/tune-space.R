# The parameters that tune_svm() searches. Candidates are a data frame with a column for each.

tunable_parameters <- function(spec) {
  list(
    cost = "cost", kernel = names(spec$kernel$parameters), loss = names(loss_parameters(spec$loss)),
    downweight = names(downweight_parameters(spec$downweight)), rank = "rank"
  )
}

# The spec with a named list of values set, each checked by its owner's constructor.
set_parameters <- function(spec, values) {
  owned <- lapply(tunable_parameters(spec), function(names) values[names(values) %in% names])
  if (length(owned$kernel) > 0L) spec$kernel <- set_kernel_parameters(spec$kernel, owned$kernel)
  if (length(owned$loss) > 0L) spec$loss <- set_loss_parameters(spec$loss, owned$loss)
  if (length(owned$downweight) > 0L) {
    spec$downweight <- set_downweight_parameters(spec$downweight, owned$downweight)
  }
  if (length(owned$rank) > 0L) spec$rank <- check_rank(values[["rank"]], spec$solver)
  if (length(owned$cost) > 0L) spec$cost <- values[["cost"]]
  spec
}

# Cost and gamma, each unless the user has set it. Gamma ranges around its own default.
default_grid <- function(spec, design) {
  open_gamma <- anyNA(spec$kernel$parameters) && traits_of(spec$kernel)$radial
  usual_gamma <- resolve_kernel(spec$kernel, ncol(design$x))$parameters["gamma"]
  grid <- list(
    cost = if (is.null(spec$cost)) 3^(if (open_gamma) -1:5 else -4:4),
    gamma = if (open_gamma) unname(usual_gamma) * 2^(-4:3)
  )
  grid <- grid[lengths(grid) > 0L]
  if (length(grid) == 0L) {
    stop_sturdy("grid", c(
      "There is nothing to tune: {.arg cost} and the kernel are both given.",
      i = "Leave one of them out, or list the values to try in {.arg grid}."
    ))
  }
  grid
}

# A data frame without repeated rows, or a named list of increasing values.
check_grid <- function(grid, spec) {
  if (!is.list(grid) || length(grid) == 0L || !rlang::is_dictionaryish(grid)) {
    stop_argument("grid", "a list with distinct names, such as list(cost = c(1, 10))", grid)
  }
  check_grid_names(names(grid), spec)
  for (name in names(grid)) {
    values <- grid[[name]]
    if (!is.numeric(values) || length(values) == 0L || !all(is.finite(values))) {
      stop_argument(paste0("grid$", name), "one or more finite numbers", values)
    }
  }
  for (cost in unique(grid[["cost"]])) check_positive(cost, arg = "grid$cost")
  columns <- lapply(grid, as.double)
  if (is.data.frame(grid)) unique(new_frame(columns, nrow(grid))) else lapply(columns, distinct)
}

distinct <- function(values) sort(unique(values))

check_grid_names <- function(names, spec) {
  known <- unlist(tunable_parameters(spec), use.names = FALSE)
  unknown <- setdiff(names, known)[1L]
  if (!is.na(unknown)) {
    meant <- intersect(c(C = "cost", sigma = "gamma")[unknown], known)
    stop_sturdy("grid", c(
      "{.arg grid} names {.arg {unknown}}, which this model does not have.",
      i = if (length(meant) > 0L) "Did you mean {.code {meant}}?",
      i = "With {.fn {spec$loss$label}} and {.fn {kernel_label(spec$kernel)}}, you can tune
           {.arg {known}}."
    ))
  }
  for (name in intersect(names, c("cost", "rank"))) {
    if (!is.null(spec[[name]])) {
      stop_sturdy("grid", c(
        "{.arg {name}} is given both as an argument and in {.arg grid}.",
        i = "Leave one of them out."
      ))
    }
  }
}

grid_candidates <- function(grid) {
  if (is.data.frame(grid)) {
    return(grid)
  }
  most <- 1e5
  if (prod(lengths(grid)) > most) {
    stop_sturdy("grid", c(
      "{.arg grid} has {count_of(prod(lengths(grid)), 'combination')}, and the limit is
       {count_of(most, 'combination')}.",
      i = "List fewer values, or use {.code search = \"bayes\"}."
    ))
  }
  expand.grid(grid, KEEP.OUT.ATTRS = FALSE)
}

# Groups the candidates that differ only in cost. A path has their `positions` and a `spec` whose
# costs increase.
cost_paths <- function(candidates, spec) {
  others <- candidates[names(candidates) != "cost"]
  codes <- lapply(unname(others), function(values) match(values, values))
  keys <- do.call(paste, c(list(character(nrow(candidates))), codes))
  costs <- candidates[["cost"]]
  lapply(unname(split(seq_along(keys), match(keys, keys))), function(positions) {
    spec <- set_parameters(spec, lapply(others, `[`, positions[1L]))
    if (!is.null(costs)) {
      positions <- positions[order(costs[positions])]
      spec$cost <- costs[positions]
    }
    list(positions = positions, spec = spec)
  })
}
