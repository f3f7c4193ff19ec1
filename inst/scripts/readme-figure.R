# Draws the README's picture. Run it from the top of a checkout, with the package installed.

library(sturdysvm)
set.seed(1)
x <- sort(runif(200, -3, 3))
truth <- sin(2 * x) + x / 2
y <- add_outliers(truth + rnorm(200, sd = 0.2), share = 0.4, size = c(3, 10), direction = "up")
robust <- sturdy_svm(x, y)
ordinary <- sturdy_svm(x, y, loss = loss_epsilon(0.1), cost = 1, scale = "sd")

png("man/figures/dirty-curve.png", width = 1100, height = 520, res = 120)
par(mar = c(2.5, 2.5, 2, 0.5), las = 1, bty = "l")
set_aside <- seq_along(x) %in% outliers(robust)$row
plot(x, y, pch = ifelse(set_aside, 4, 20), col = "grey60", cex = 0.7, ann = FALSE)
lines(x, fitted(ordinary), col = "#D55E00", lwd = 3)
lines(x, fitted(robust), col = "#0072B2", lwd = 3)
lines(x, truth, lty = 2)
legend("top", c("sturdy_svm()", "ordinary SVR", "truth", "set aside"),
  col = c("#0072B2", "#D55E00", "black", "grey60"), lty = c(1, 1, 2, NA), lwd = c(3, 3, 1, 1),
  pch = c(NA, NA, NA, 4), horiz = TRUE, text.width = 0.95, bty = "n",
  inset = -0.1, xpd = TRUE
)
invisible(dev.off())
