# The arguments of each call of a graphics routine, such as "C_plotXY", that drawing `code` makes.
drawn <- function(code, routine) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1L]], function(entry) as.list(entry[[2L]]))
  lapply(Filter(function(call) identical(call[[1L]]$name, routine), calls), `[`, -1L)
}
