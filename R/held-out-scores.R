# How well a fit predicts rows that it has not seen, beside a constant, for summary().

# A matrix with a row for each measure and the columns `model` and `constant`. Its attributes say
# what the predictions are (`basis`), and how many `outliers` are left out.
held_out_scores <- function(fit, held = held_out_values(fit)) {
  basis <- if (isTRUE(held$in_sample)) "Training" else "Held-out"
  if (is.factor(held$y)) {
    return(structure(classification_summary(held), basis = basis, outliers = 0L))
  }
  # A few errors in the response would otherwise be all that the figures show.
  sound <- !judge_numbers(held, fit)$doubted
  scores <- regression_summary(held, sound)
  if (!all(sound)) {
    scores <- rbind(scores, `RMSE with outliers` = regression_summary(held, TRUE)["RMSE", ])
  }
  structure(scores, basis = basis, outliers = sum(!sound))
}

regression_summary <- function(held, rows) {
  y <- held$y[rows]
  average <- function(values) stats::weighted.mean(values, held$weights[rows])
  residuals <- cbind(model = y - held$fitted[rows], constant = y - average(y))
  squares <- apply(residuals^2, 2L, average)
  rbind(
    RMSE = sqrt(squares), MAE = apply(abs(residuals), 2L, average),
    `R squared` = 1 - squares / squares[["constant"]]
  )
}

classification_summary <- function(held) {
  y <- held$y
  weights <- held$weights
  shares <- vapply(split(weights, y), sum, 0) / sum(weights)
  right <- as.character(held$fitted) == as.character(y)
  recalls <- vapply(split(weights * right, y), sum, 0) / (shares * sum(weights))
  scores <- rbind(
    Accuracy = c(model = stats::weighted.mean(right, weights), constant = max(shares)),
    `Balanced accuracy` = c(mean(recalls, na.rm = TRUE), 1 / sum(shares > 0))
  )
  if (is.null(held$probabilities)) {
    return(scores)
  }
  probabilities <- held$probabilities[, levels(y), drop = FALSE]
  constant <- matrix(shares, length(y), length(shares), byrow = TRUE)
  pairs <- class_pairs(levels(y))
  contrasts <- log(probabilities[, pairs[2L, ], drop = FALSE] + 1e-300) -
    log(probabilities[, pairs[1L, ]] + 1e-300)
  rbind(
    scores,
    AUC = c(pairwise_auc(as.integer(y), contrasts, seq_len(nlevels(y)), weights), 0.5),
    `Brier score` = vapply(list(probabilities, constant), function(values) {
      probability_scores(y, values, weights)[["brier"]]
    }, 0)
  )
}

print_held_out_scores <- function(scores) {
  cat("\n", attr(scores, "basis"), " performance", describe_unscored(scores), ":\n", sep = "")
  shown <- array(three_digits(scores), dim(scores), dimnames(scores))
  rownames(shown) <- paste(" ", rownames(shown))
  print(shown, quote = FALSE, right = TRUE)
}

# The first measure in a line, and the AUC if there is one.
describe_scores <- function(scores) {
  shown <- three_digits(scores[1L, ])
  measure <- sub("Accuracy", "accuracy", rownames(scores)[1L])
  paste0(
    measure, " ", shown[1L], " (a constant: ", shown[2L], ")",
    if ("AUC" %in% rownames(scores)) paste(", AUC", three_digits(scores["AUC", "model"])),
    describe_unscored(scores)
  )
}

describe_unscored <- function(scores) {
  count <- attr(scores, "outliers")
  if (count > 0L) paste(", without", count_of(count, "outlier"))
}

three_digits <- function(values) {
  vapply(signif(values, 3L), format, "", big.mark = ",", scientific = 6L)
}
