# Calls a plotting function with defaults that the user's graphical parameters override.
draw_with <- function(draw, defaults, ...) {
  rlang::inject(draw(!!!utils::modifyList(defaults, list(...))))
}

draw_plot <- function(x, y, defaults, ...) {
  draw_with(graphics::plot, c(list(x = x, y = y), defaults), ...)
}
