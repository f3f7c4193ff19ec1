#' Draw a critical-difference diagram
#'
#' Places the models on an axis of mean ranks, the best on the left. A thick bar joins each group of
#' models that the Nemenyi test cannot tell apart.
#'
#' @param x A result of [rank_models()].
#' @param ... Graphical parameters, such as `main`.
#' @return Invisibly, a list with the names of the models that each bar joins.
#' @examples
#' scores <- cbind(a = 1:12, b = 1:12 + c(-1, 1), c = 3:14, d = 1:12 + c(1.5, 3, 4))
#' plot(rank_models(scores, higher_is_better = TRUE), main = "Accuracy")
#' @export
plot.sturdy_ranking <- function(x, ...) {
  means <- sort(x$mean_ranks)
  count <- length(means)
  groups <- alike_groups(means, x$critical_difference)
  left <- seq_len(count) <= ceiling(count / 2)
  depth <- -0.5 * length(groups) - ifelse(left, seq_len(count), rev(seq_len(count)))
  labels <- sprintf("%s (%.2f)", names(means), means)
  margin <- min(max(graphics::strwidth(labels, "inches")) + 0.2, 0.35 * graphics::par("fin")[1L])
  withr::local_par(mai = c(0.2, margin, 0.6, margin), xpd = NA)
  reach <- 1 + x$critical_difference
  draw_plot(c(1, max(count, reach)), c(min(depth, -5), 2.2), list(
    type = "n", axes = FALSE, xlab = "", ylab = ""
  ), ...)
  graphics::axis(3L, seq_len(count), pos = 0)
  graphics::arrows(1, 1.7, reach, 1.7, angle = 90, code = 3L, length = 0.04)
  graphics::text((1 + reach) / 2, 1.7, sprintf("CD = %.2f", x$critical_difference), pos = 3L)
  ends <- ifelse(left, 1, count) + ifelse(left, -0.03, 0.03) * count
  graphics::segments(c(means, means), c(0 * depth, depth), c(means, ends), c(depth, depth))
  graphics::text(ends, depth, labels, pos = ifelse(left, 2L, 4L))
  for (g in seq_along(groups)) {
    span <- range(means[groups[[g]]]) + c(-0.01, 0.01) * count
    graphics::lines(span, rep(-0.5 * g, 2L), lwd = 5, lend = "butt", col = "firebrick")
  }
  invisible(groups)
}

# The longest runs of two or more sorted `means` that lie within `difference` of each other.
alike_groups <- function(means, difference) {
  last <- findInterval(means + difference, means)
  first <- which(last > seq_along(means) & !duplicated(last))
  lapply(first, function(i) names(means)[i:last[i]])
}
