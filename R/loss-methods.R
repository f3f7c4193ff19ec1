#' Print and plot a loss
#'
#' `print()` shows the definition and `plot()` draws the value and the slope. The slope is how hard
#' a row pulls on the fit. For the plot, parameters that are left to the data take the values that
#' they would have for a response of unit scale.
#'
#' @param x A loss: see [losses].
#' @param digits A whole number of significant digits.
#' @param task `"classification"` or `"regression"`.
#' @param xlim Two numbers: the range of the loss's argument.
#' @param ... For `plot()`, graphical parameters. Otherwise unused.
#' @return `format()` returns the call that makes the loss, as a string, and `print()` returns `x`
#'   invisibly. `plot()` invisibly returns a data frame of the curves: `v`, `value` and `slope`.
#' @examples
#' loss_ramp(cap = 2)
#' curves <- plot(loss_hawkeye(a = 2, epsilon = 0.3))
#' max(curves$slope)
#' @export
plot.sturdy_loss <- function(x, task = x$tasks[1L], xlim = c(-4, 4), ...) {
  check_loss_task(x, check_choice(task, both_tasks))
  if (!is.numeric(xlim) || length(xlim) != 2L || !all(is.finite(xlim))) {
    stop_argument("xlim", "two finite numbers", xlim)
  }
  v <- seq(xlim[1L], xlim[2L], length.out = 801L)
  curve <- loss_curve(x, v, task)
  withr::local_par(mfrow = c(1L, 2L), oma = c(0, 0, 2, 0), mar = c(4.1, 4.1, 1, 1))
  xlab <- if (task == "classification") "Margin violation, 1 - y f(x)" else "Error, f(x) - y"
  labels <- c(value = "Loss", slope = "Slope")
  for (part in names(labels)) {
    draw_plot(v, curve[[part]], list(type = "l", lwd = 2, xlab = xlab, ylab = labels[[part]]), ...)
    graphics::abline(h = 0, v = 0, col = "grey60", lty = 3)
  }
  graphics::mtext(format(curve$loss), outer = TRUE, font = 2)
  invisible(data.frame(v = v, value = curve$value, slope = curve$slope))
}

#' @rdname plot.sturdy_loss
#' @export
format.sturdy_loss <- function(x, digits = 3L, ...) {
  if (is_cap(x$label)) {
    format_call(x$label, x$parameters, digits, first = format(x$inner, digits))
  } else {
    format_call(x$label, loss_parameters(x), digits)
  }
}

#' @rdname plot.sturdy_loss
#' @export
print.sturdy_loss <- function(x, digits = 3L, ...) {
  traits <- unlist(loss_traits(x))[c("convex", "smooth", "bounded")]
  writeLines(c(
    format(x, digits),
    paste("  L =", x$formula),
    if (!is.null(x$inner)) paste("  h =", x$inner$formula),
    paste0("  ", describe_argument(x)),
    paste0(
      "For ", paste(x$tasks, collapse = " and "), "; ",
      toString(paste0(ifelse(traits, "", "not "), names(traits)))
    ),
    describe_open(loss_parameters(x))
  ))
  invisible(x)
}

describe_argument <- function(loss) {
  meanings <- c(classification = "1 - y f(x)", regression = "f(x) - y")[loss$tasks]
  symbol <- function(letter) {
    any(grepl(sprintf("\\b%s\\b", letter), c(loss$formula, loss$inner$formula)))
  }
  if (symbol("z")) {
    "z = 1 - y f(x)"
  } else if (symbol("r")) {
    "r = y - f(x)"
  } else {
    paste("v =", paste(meanings, "in", loss$tasks, collapse = ", "))
  }
}
