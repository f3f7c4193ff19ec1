# A fold from 1 to `count` for each row of a design, drawn from R's random stream. The folds' sizes
# differ by at most one, and so do their shares of each class. With fewer rows there are fewer folds.
make_folds <- function(design, count) {
  size <- nrow(design$x)
  dealt <- sample.int(size)
  if (is.factor(design$y)) dealt <- dealt[order(design$y[dealt])]
  folds <- integer(size)
  folds[dealt] <- rep_len(seq_len(count), size)
  folds
}
