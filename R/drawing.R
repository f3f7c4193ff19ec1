# Calls a plotting function with defaults that the user's graphical parameters override.
draw_with <- function(draw, defaults, ...) {
  rlang::inject(draw(!!!utils::modifyList(defaults, list(...))))
}

draw_plot <- function(x, y, defaults, ...) {
  draw_with(graphics::plot, c(list(x = x, y = y), defaults), ...)
}

# Colours that readers with colour blindness can tell apart.
ink <- list(model = "#0072B2", rows = "#7F7F7F66", outlier = "#D55E00", guide = "grey92")

class_colours <- function(levels) grDevices::hcl.colors(max(2L, length(levels)), "Dark 3")

# An empty plot that spans `x` and `y`, with light guides and plainly written numbers. `x` may hold
# dates. The user's graphical parameters in `...` override `defaults`.
draw_frame <- function(x, y, defaults, ...) {
  settings <- utils::modifyList(c(defaults, list(type = "n", bty = "l")), list(...))
  own <- c(x = is.null(settings$xaxt), y = is.null(settings$yaxt)) & !isFALSE(settings$axes)
  # The label must clear the widest number.
  label <- settings$ylab
  settings[c("xaxt", "yaxt", "ylab")] <- list("n", "n", "")
  ends <- function(values) range(as.double(values), finite = TRUE)
  draw_plot(ends(x), ends(y), settings)
  if (own[["x"]]) draw_axis(1L, x)
  width <- if (own[["y"]]) draw_axis(2L, y) else 0
  graphics::title(ylab = label, line = min(max(width + 1.4, 2.4), graphics::par("mar")[2L] - 1))
}

# Returns the width of the labels, in lines.
draw_axis <- function(side, values) {
  if (inherits(values, c("Date", "POSIXt"))) {
    graphics::Axis(values, side = side)
    return(0)
  }
  at <- graphics::axTicks(side)
  labels <- plain_numbers(at)
  do.call(graphics::abline, c(list(col = ink$guide), stats::setNames(list(at), c("v", "h")[side])))
  graphics::axis(side, at, labels, las = 1L)
  width_in_lines(labels)
}

# 200,000 and not 2e+05, unless that takes many more digits. A year gets no comma.
plain_numbers <- function(values) {
  mark <- if (any(abs(values) >= 1e4)) "," else ""
  format(values, digits = 10L, big.mark = mark, scientific = 6L, trim = TRUE)
}

width_in_lines <- function(labels) {
  max(graphics::strwidth(labels, "inches")) / graphics::par("csi")
}

# The current margins, widened where an axis of these `values` on the left or the lines `below` need
# it. Margins that stay as they are let the user add to a plot.
margins_for <- function(values, below = 0) {
  left <- if (is.character(values)) {
    width_in_lines(short_labels(values)) + 1.6
  } else {
    width_in_lines(plain_numbers(pretty(range(values, finite = TRUE)))) + 2.4
  }
  pmax(graphics::par("mar"), c(below, left, 0, 0))
}

# Long names tend to differ at their ends, so the middle goes.
short_labels <- function(labels, width = 30L) {
  size <- nchar(labels)
  half <- width %/% 2L - 1L
  cut <- paste0(substr(labels, 1L, half), "..", substr(labels, size - half + 1L, size))
  ifelse(size > width, cut, labels)
}

# Lays the page out for several panels, until the caller returns.
local_panels <- function(count, top, outer = 0, env = parent.frame()) {
  if (count > 1L) {
    withr::local_par(
      mfrow = rev(grDevices::n2mfrow(count)), mar = c(4.1, 4.1, top, 1.6), oma = c(0, 0, outer, 0),
      mgp = c(2.4, 0.7, 0), tcl = -0.3, .local_envir = env
    )
  }
}

# An empty plot with a line for each of `names`, from the top down. Returns their heights.
draw_named_frame <- function(x, names, label, ...) {
  heights <- rev(seq_along(names))
  draw_frame(x, c(0.5, length(names) + 0.5), list(xlab = label, ylab = "", yaxt = "n"), ...)
  graphics::mtext(short_labels(names), 2L, 0.5, at = heights, las = 1L, cex = graphics::par("cex"))
  heights
}

# A legend in one line above the current plot, or with `outer` above all the panels of the page.
draw_legend <- function(labels, ..., outer = FALSE) {
  unit <- if (outer) "ndc" else "npc"
  labels <- paste(short_labels(labels), "  ")
  graphics::legend(
    graphics::grconvertX(0.5, unit), graphics::grconvertY(1, unit), labels, ...,
    xjust = 0.5, yjust = as.double(outer), ncol = min(length(labels), 6L), bty = "n", xpd = NA,
    text.width = NA, x.intersp = 0.6, seg.len = 1.2
  )
}
