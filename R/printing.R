# Prints a line for each named string, and none for NULL.
print_fields <- function(...) {
  fields <- c(...)
  cat(sprintf("  %-12s %s\n", paste0(names(fields), ":"), fields), sep = "")
}

count_of <- function(count, noun) {
  paste0(format(count, big.mark = ",", scientific = FALSE), " ", noun, if (count != 1) "s")
}

print_heading <- function(model, task, classes) {
  count <- length(classes)
  of_classes <- if (task == "classification") paste0(" of ", count, " class", if (count != 1L) "es")
  cat(model, " for ", task, of_classes, "\n", sep = "")
}

describe_data <- function(rows, features) {
  toString(c(count_of(rows, "row"), count_of(features, "feature")))
}

describe_left_out <- function(rows) {
  if (rows > 0L) paste(count_of(rows, "row"), "with missing values")
}
