# Which stocks may be bought, judged from one window of returns.

# A traded price seldom stands still for this many periods; one that is filled forward does.
frozen_periods <- 3L
# A bid leaves a stock a tenth or so of the usual movement, and the calmest stocks have half of it.
pinned_share <- 0.2
pinned_periods <- 10L
# A fund or a total-return version differs from its index by a few percent of the index's moves. The
# closest stock in the benchmark's markets differs by half.
index_copy_share <- 0.15
# With fewer stocks, one may rightly be most of the index, and their median says little.
stocks_for_consensus <- 5L

# A holding in one of these is kept or sold, but not added to.
keep_only_statuses <- c("not trading", "frozen price", "recent jump")
# These are bought all the same if the mandate demands it.
cautious_statuses <- c("recent jump", "pinned price", "not in the index", "duplicate")

# For each stock, the number of periods up to the last in which its price has not moved.
idle_periods <- function(returns) {
  idle <- integer(ncol(returns))
  still <- seq_along(idle)
  for (row in rev(seq_len(nrow(returns)))) {
    still <- still[returns[row, still] %in% c(NA, 0)]
    if (length(still) == 0L) break
    idle[still] <- idle[still] + 1L
  }
  idle
}

# Whether each stock cannot be traded, given its latest return.
is_closed <- function(latest, idle) unname(is.na(latest) | latest == -1 | idle >= frozen_periods)

# Returns list(status, modelled): why each stock is or is not a candidate, and whether it may be a
# member of the index whose history is worth estimating from.
stock_status <- function(market, options, known) {
  returns <- market$values
  seen <- if (anyNA(returns)) colSums(!is.na(returns)) else nrow(returns)
  sizes <- colSums(abs(returns), na.rm = TRUE)
  idle <- idle_periods(returns)
  latest <- returns[nrow(returns), ]
  status <- rep("candidate", ncol(returns))
  status[is_pinned(returns)] <- "pinned price"
  status[is_closed(latest, idle)] <- "frozen price"
  # Of identical stocks, the one that the user has a reason to hold is kept.
  priority <- order(!options$include, options$exclude, (options$current %||% sizes) == 0)
  twins <- priority[sizes[priority] %in% sizes[duplicated(sizes)]]
  copies <- twins[duplicated(lapply(twins, function(j) returns[, j]))]
  status[copies[!options$include[copies]]] <- "duplicate"
  status[sizes == 0] <- "never moves"
  status[is_index_copy(returns, market$index) & (known %||% 0) == 0] <- "the index itself"
  status[seen < max(options$min_history * nrow(returns), 2)] <- "short history"
  modelled <- status %in% c("candidate", "pinned price", "frozen price") &
    idle <= max(options$max_suspension, frozen_periods - 1L)
  status[is.na(latest) | latest == -1] <- "not trading"
  list(status = status, modelled = modelled | (known %||% 0) > 0)
}

is_pinned <- function(returns) {
  recent <- returns[nrow(returns) - pinned_periods + seq_len(pinned_periods), , drop = FALSE]
  moves <- colMeans(abs(recent), na.rm = TRUE)
  ncol(returns) >= stocks_for_consensus & colSums(!is.na(recent)) >= pinned_periods / 2 &
    moves < pinned_share * stats::median(moves, na.rm = TRUE)
}

# A multiple of the index, plus a steady yield, is a copy too.
is_index_copy <- function(returns, index) {
  # The periods in which the index moves most are enough, and a flat stock cannot match them.
  rows <- order(-abs(index))[seq_len(min(length(index), 50L))]
  usual <- stats::mad(index, 0)
  index <- index[rows]
  returns <- returns[rows, , drop = FALSE]
  share <- if (ncol(returns) >= stocks_for_consensus) index_copy_share else 0.01
  agreeing <- which(colMeans(returns * index >= 0, na.rm = TRUE) > 0.9 &
                      colSums(returns != 0, na.rm = TRUE) >= least_tracking_periods / 2)
  # A short window has too few periods to tell a near copy from luck.
  if (length(rows) < 30L) share <- share / 3
  copies <- vapply(agreeing, function(j) {
    slope <- stats::median(returns[, j] / index, na.rm = TRUE)
    isTRUE(stats::mad(returns[, j] - slope * index, na.rm = TRUE) < share * slope * usual)
  }, NA)
  seq_len(ncol(returns)) %in% agreeing[copies]
}
