# What a learned kernel is like, in plain words, as named lines for print_fields().
describe_learned <- function(fit) {
  mixture <- fit$kernel$mixture
  if (is.null(mixture)) {
    return(NULL)
  }
  sizes <- lapply(mixture$parts, part_variances, mixture$knots)
  kinds <- vapply(mixture$parts, `[[`, "", "kind")
  shapes <- stats::setNames(vapply(sizes, sum, 0), part_words[kinds])
  mapped <- Reduce(`+`, sizes[kinds != "rbf of all columns"], double(length(mixture$columns)))
  variables <- tapply(mapped, feature_terms(fit$blueprint)[mixture$columns], sum)
  c(
    Shape = describe_shares(shapes[shapes >= 0.01 * sum(shapes)]),
    `Relies on` = if (length(variables) > 1L) describe_leading(variables),
    `Set aside` = if (!is.null(fit$sound)) {
      paste(count_of(sum(fit$sound < 0.5), "row"), "as errors")
    }
  )
}

part_words <- c(
  linear = "straight", rbf = "smooth", laplace = "rough", product = "stepwise",
  `rbf of all columns` = "smooth in all columns"
)

# About how much of the function's variance a part owes to each column.
part_variances <- function(part, knots) {
  if (part$kind == "rbf of all columns") {
    return(part$share)
  }
  spreads <- vapply(split(part$values, rep(seq_along(knots), lengths(knots))), stats::sd, 0)
  gaps <- if (part$kind == "product") spreads else 2 * spreads^2
  total <- switch(part$kind,
    linear = sum(gaps) / 2,
    laplace = 1 - 2^-sqrt(sum(gaps)),
    1 - 2^-sum(gaps)
  )
  part$share * total * gaps / max(sum(gaps), .Machine$double.xmin)
}

describe_shares <- function(sizes) {
  sizes <- sort(sizes, decreasing = TRUE)
  if (sum(sizes) > 0) toString(sprintf("%.0f%% %s", 100 * sizes / sum(sizes), names(sizes)))
}

# The variables that make up nine tenths of the whole, five at most.
describe_leading <- function(sizes) {
  sizes <- sort(sizes, decreasing = TRUE)
  needed <- sum(cumsum(sizes) < 0.9 * sum(sizes)) + 1L
  shown <- toString(utils::head(names(sizes), min(needed, 5L)))
  if (needed > 5L) paste(shown, "and", needed - 5L, "more") else paste("mainly", shown)
}
