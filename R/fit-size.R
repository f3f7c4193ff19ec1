# What a fit will take, judged before it starts.

stored_cells <- function(x) as.double(if (isS4(x)) length(x@x) else length(x))

is_linear_fit <- function(spec) {
  is_linear(spec$kernel) && spec$solver == "auto" && is.null(spec$rank)
}

check_fit_size <- function(design, spec) {
  rows <- as.double(nrow(design$x))
  pairs <- max(1, choose(nlevels(design$y), 2))
  rank <- min(spec$rank %||% 0, rows)
  slopes <- if (is_linear(spec$kernel)) ncol(design$x) else 0
  doubles <- c(
    data = copies_of_data(design, spec) * stored_cells(design$x) + 60 * rows,
    classes = pairs * (rows + 2 * slopes + 2 * rank + 250),
    rank = rank * (min(rows, candidate_count(rank)) + 6 * rank)
  )
  remedies <- c(
    data = "Use fewer rows or columns.", classes = "Merge rare classes.",
    rank = "Lower {.arg rank}."
  )
  check_memory(8 * sum(doubles), remedies[[which.max(doubles)]])
}

# A linear fit reads a dense matrix where it lies, unless it has to pick rows or is very wide.
copies_of_data <- function(design, spec) {
  in_place <- is_linear_fit(spec) && !isS4(design$x) && ncol(design$x) <= 1500L
  if (is_precomputed(spec$kernel) || (in_place && nlevels(design$y) <= 2L)) {
    return(0)
  }
  # Each part of a learned kernel has its own dense copy of the mapped columns.
  if (is_learned(spec$kernel)) {
    mapped <- min(ncol(design$x), max_mapped_columns)
    return(5 + 8 * as.double(nrow(design$x)) * mapped / max(1, stored_cells(design$x)))
  }
  if (isS4(design$x) && !is_linear_fit(spec)) 5 else 2.5
}

# An exact fit computes each kernel value among a machine's rows a few times.
announce_long_fit <- function(design, spec, fits = 1) {
  quick <- !is.null(spec$rank) || is_linear_fit(spec)
  if (quick || is_learned(spec$kernel) || is_precomputed(spec$kernel)) {
    return(invisible())
  }
  rows <- as.double(nrow(design$x))
  values <- rows^2
  if (nlevels(design$y) > 2L) values <- values + (nlevels(design$y) - 2) * sum(tabulate(design$y)^2)
  seconds <- 1e-10 * fits * values * (20 + stored_cells(design$x) / rows / 2) / spec$threads
  if (seconds > 120) {
    span <- c("minutes", "hours", "days")[ # nolint: object_usage_linter.
      findInterval(seconds, c(0, 3600, 86400))
    ]
    inform_sturdy("long_fit", c(
      "{count_of(fits, 'exact fit')} on {count_of(rows, 'row')} may take {span}.",
      i = if (is_linear(spec$kernel)) {
        "{.code solver = \"auto\"} is far quicker, as is {.arg rank}."
      } else {
        "Set {.arg rank}, such as {.code rank = 1000}, for a far quicker approximation."
      }
    ))
  }
}
