# Tells errors in the returns from real jumps. Only errors are kept from estimation.

# In robust standard deviations from what the index implies.
wild_return_threshold <- 10
# Ordinary news moves a calm stock by that many too, but seldom by this factor.
least_jump <- 1.15
# The usual numbers of new shares for an old one. Misplaced decimal points look the same.
split_ratios <- c(1.5, 2:10, 15, 20, 1 / c(2:4))
# A price that rises or falls by this factor in one period is all but always an error.
impossible_growth <- c(1 / 22, 4.5)
# A takeover or a collapse moves a price by at least this factor.
large_jump <- 1.25

# The market with a `jumps` table: the row, column, return and kind of each wild return. The kinds
# are "bad tick", "split" and "real". Periods with a wild index return are in `wild_periods`.
find_jumps <- function(market, threads) {
  periods <- native_wild_index_periods(market$values, market$index, wild_return_threshold, threads)
  market$wild_periods <- periods[!vapply(periods, is_led_by_one_stock, NA, market)]
  logs <- log1p(market$values)
  logs[market$wild_periods, ] <- NA
  found <- native_surprises(logs, log1p(market$index), threads)
  limits <- pmax(wild_return_threshold * found$scales, log(least_jump))
  cells <- which(abs(found$residuals) > rep(limits, each = nrow(logs)), arr.ind = TRUE)
  jumps <- list(row = unname(cells[, 1L]), column = unname(cells[, 2L]))
  kinds <- rep("real", nrow(cells))
  for (i in seq_along(kinds)) {
    if (kinds[i] != "real") next
    row <- jumps$row[i]
    column <- jumps$column[i]
    later <- row + which(!is.na(logs[-seq_len(row), column]))
    moves <- found$residuals[c(row, later), column]
    if (length(later) > 0L && abs(sum(moves[1:2])) < abs(moves[1L]) / 5) {
      kinds[jumps$column == column & jumps$row %in% c(row, later[1L])] <- "bad tick"
    } else if (is_split(logs[c(row, later), column], moves, found$scales[column])) {
      kinds[i] <- "split"
    }
  }
  market$jumps <- list2DF(c(jumps, list(return = market$values[cells], kind = kinds)))
  market
}

# A large member that jumps takes the index some of the way with it.
is_led_by_one_stock <- function(period, market) {
  returns <- c(market$index[period], market$values[period, ])
  gaps <- returns - stats::median(returns[-1L], na.rm = TRUE)
  abs(gaps[1L]) < least_jump - 1 && max(gaps[-1L] / gaps[1L], na.rm = TRUE) > 3 &&
    max(gaps[-1L] * sign(gaps[1L]), na.rm = TRUE) > large_jump - 1
}

# `logs` are the stock's log returns from the jump on, and `moves` its own part of them. After a
# split it carries on as before, whereas a collapse leaves it restless and a bid leaves it still.
is_split <- function(logs, moves, scale) {
  jump <- logs[1L]
  if (jump < log(impossible_growth[1L]) || jump > log(impossible_growth[2L])) {
    return(TRUE)
  }
  spread <- function(values) {
    if (length(values) > pinned_periods) stats::mad(utils::head(values[-1L], 20L), 0) / scale else 1
  }
  # The day's ordinary move comes on top of the ratio.
  tolerance <- 3 * scale + abs(jump - moves[1L])
  min(abs(jump + log(split_ratios))) < tolerance && spread(moves) < 2.5 && spread(logs) > 1 / 2.5
}

# The market without its errors and frozen stretches. `cleaned` lists the errors.
without_errors <- function(market) {
  values <- market$values
  still <- which(values == 0)
  ends <- still[(still - 1L) %% nrow(values) >= frozen_periods - 1L]
  for (back in seq_len(frozen_periods - 1L)) ends <- ends[(ends - back) %in% still]
  values[outer(ends, seq_len(frozen_periods) - 1L, "-")[TRUE]] <- NA
  errors <- market$jumps[market$jumps$kind != "real", ]
  values[cbind(errors$row, errors$column)] <- NA
  market$values <- values
  periods <- market$wild_periods
  market$cleaned <- list2DF(list(
    date = market$dates[c(periods, errors$row)],
    stock = c(rep("(index)", length(periods)), colnames(values)[errors$column]),
    return = c(market$index[periods], errors$return),
    kind = c(rep("bad tick", length(periods)), errors$kind)
  ))
  if (length(periods) > 0L) table_rows(market, -periods) else market
}

# Which of the jumps were taken for splits although the index moved with them, as it does only with
# a real move.
confirmed_by_index <- function(market, weights) {
  jumps <- market$jumps
  if (!any(jumps$kind == "split")) {
    return(FALSE)
  }
  returns <- market$values
  returns[cbind(jumps$row, jumps$column)[jumps$kind != "real", , drop = FALSE]] <- NA
  gaps <- rowSums((market$index - returns) * rep(weights, each = nrow(returns)), na.rm = TRUE)
  shares <- gaps[jumps$row] / (weights[jumps$column] * jumps$return)
  # The weight on the day differs from today's by the jump itself, and by later moves.
  jumps$kind == "split" & abs(gaps[jumps$row]) > 5 * stats::mad(gaps) & !is.na(shares) &
    shares > 0.3 & shares < 2 * pmax(1, 1 / (1 + jumps$return))
}

# The columns with a real jump so recent that their history says little of what comes next: within
# `wait` periods for a large one, and otherwise too recent to show a pinned price.
recently_jumped <- function(market, wait) {
  jumps <- market$jumps[market$jumps$kind == "real", ]
  large <- abs(log1p(jumps$return)) >= log(large_jump)
  wait <- pmax(large * wait, pinned_periods)
  jumps$column[length(market$index) - jumps$row < wait]
}
