# Prints a line for each named string, and none for NULL.
print_fields <- function(...) {
  fields <- c(...)
  cat(sprintf("  %-12s %s\n", paste0(names(fields), ":"), fields), sep = "")
}

count_of <- function(count, noun) {
  paste0(format(count, big.mark = ",", scientific = FALSE), " ", noun, if (count != 1) "s")
}
