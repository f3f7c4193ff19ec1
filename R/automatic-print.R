# What a learned kernel is like, in plain words, as named lines for print_fields().
describe_learned <- function(fit) {
  if (is.null(fit$kernel$mixture)) {
    return(NULL)
  }
  c(
    Shape = describe_shape(fit),
    `Set aside` = if (!is.null(fit$sound)) {
      paste(count_of(sum(fit$sound < 0.5), "row"), "as errors")
    }
  )
}

part_words <- c(
  linear = "straight", rbf = "smooth", laplace = "rough", product = "stepwise",
  `rbf of all columns` = "smooth in all columns"
)

# Each part's share of the fitted function's variance, judged on a few rows and machines.
describe_shape <- function(fit) {
  count <- nrow(fit$vectors)
  if (count < 2L) {
    return(NULL)
  }
  x <- take_rows(fit$vectors, unique(round(seq(1, count, length.out = 200L))))
  fit$machines <- utils::head(fit$machines, 20L)
  parts <- fit$kernel$mixture$parts
  variances <- vapply(parts, function(part) {
    fit$kernel$mixture$parts <- list(part)
    sum(apply(decide(fit, x, 1L), 2L, stats::var))
  }, 0)
  if (!(sum(variances) > 0)) {
    return("constant")
  }
  percent <- round(100 * variances / sum(variances))
  shown <- order(-percent)[seq_len(sum(percent > 0))]
  toString(paste0(percent, "% ", part_words[vapply(parts, `[[`, "", "kind")])[shown])
}
