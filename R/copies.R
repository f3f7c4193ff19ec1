# For each row of a design, the position of the row that it is a copy of, or its own.
#
# A copy, as upsampling makes, repeats an earlier row's predictors and response. Validation must
# keep the two together. But rows of discrete predictors also repeat by chance, as new rows will,
# and holding all of those out at once would make a good model look useless. So equal rows are
# copies only if none has another response, and chance would be expected to give less than one.
original_rows <- function(design) {
  size <- nrow(design$x)
  equal <- equal_rows(design$x)
  first <- equal$first
  by_chance <- size * equal$chance >= 1 | first %in% first[design$y != design$y[first]]
  first[by_chance] <- which(by_chance)
  first
}

# For each row, the `first` row that equals it. For a row that is not alone, also the `chance` of
# drawing it from independent columns. Zeros count as certain, so that a factor's indicator columns
# give the share of its level.
equal_rows <- function(x) {
  size <- nrow(x)
  key <- double(size)
  keys <- 0
  chance <- rep(1, size)
  open <- rep(TRUE, size)
  for (j in seq_len(ncol(x))) {
    entries <- column_entries(x, j)
    wanted <- open[entries$rows] & entries$values != 0
    rows <- entries$rows[wanted]
    values <- entries$values[wanted]
    code <- match(values, values)
    shares <- tabulate(match(entries$values, values), length(rows)) / size
    chance[rows] <- chance[rows] * shares[code]
    pair <- as.double(size) * match(key[rows], key[rows]) + code
    group <- match(pair, pair)
    key[rows] <- keys + group
    keys <- keys + length(rows)
    open[rows] <- tabulate(group, length(rows))[group] > 1L
    # A continuous column or two usually tell all the rows apart.
    if (!isS4(x) && !any(open)) break
  }
  list(first = match(key, key), chance = chance)
}
