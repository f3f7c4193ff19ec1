# From one window of returns to portfolios. Nothing here sees a later period.

least_tracking_periods <- 10L
wild_return_threshold <- 10

# Returns list(weights, status, cleaned): a column of weights per k, why each stock was or was not
# a candidate, and the returns that estimation ignored.
select_portfolios <- function(market, k, options, threads) {
  stuck <- stuck_holdings(market$values, options$current, options$max_suspension)
  status <- stock_status(market, options)
  status[stuck] <- "suspended holding"
  # An excluded stock is still part of the index, so it stays in the model.
  modelled <- status %in% c("candidate", "excluded", "suspended holding")
  candidates <- modelled & status != "excluded"
  if (!any(candidates)) {
    stop_sturdy("data", c(
      "No stock can be bought: {toString(unique(status))}.",
      i = "A stock needs a value in the last row, and in {.arg min_history} of all rows."
    ))
  }
  size <- as.double(min(max(k), sum(candidates)))
  check_memory(8 * size * (5 * size + 3 * sum(candidates)), "Lower {.arg k}.")
  mandates <- lapply(k, new_mandate, options, candidates, stuck)
  for (mandate in mandates) check_mandate(mandate, options)

  sample <- estimation_sample(market, modelled, options$clean, threads)
  risk <- native_tracking_risk(
    sample$values, sample$index, options$shrink, options$risk == "downside", threads
  )
  risk <- risk_of_stocks(risk, candidates[modelled])
  weights <- matrix(0, length(status), length(k), dimnames = list(colnames(market$values), k))
  for (i in seq_along(k)) {
    chosen <- if (options$method == "twin") {
      twin_selection(sample, candidates[modelled], mandates[[i]]$k, threads)
    }
    restarts <- options$restarts %||% if (mandates[[i]]$k <= 100L) 10L else 0L
    found <- native_select_stocks(risk, mandates[[i]], chosen, restarts, threads)
    weights[candidates, i] <- found %||% stop_joint_conflict(risk, mandates[[i]])
  }
  list(weights = weights, status = status, cleaned = sample$cleaned)
}

# Holdings with no value in the last row, but one in the `max_suspension` rows before it.
stuck_holdings <- function(returns, holdings, max_suspension) {
  last <- nrow(returns)
  stuck <- is.na(returns[last, ]) & (holdings %||% 0) != 0
  recent <- returns[max(1L, last - max_suspension):last, stuck, drop = FALSE]
  stuck[stuck] <- colSums(!is.na(recent)) > 0L
  unname(stuck)
}

stock_status <- function(market, options) {
  returns <- market$values
  seen <- if (anyNA(returns)) colSums(!is.na(returns)) else nrow(returns)
  sizes <- colSums(abs(returns), na.rm = TRUE)
  status <- ifelse(options$exclude, "excluded", "candidate")
  # Of identical stocks, the one that the user has a reason to hold is kept.
  priority <- order(!options$include, options$exclude, (options$current %||% sizes) == 0)
  twins <- priority[sizes[priority] %in% sizes[duplicated(sizes)]]
  copies <- twins[duplicated(lapply(twins, function(j) returns[, j]))]
  status[copies[!options$include[copies]]] <- "duplicate"
  status[sizes == 0] <- "never moves"
  status[is_index_copy(returns, market$index)] <- "the index itself"
  status[seen < max(options$min_history * nrow(returns), 2)] <- "short history"
  status[is.na(returns[nrow(returns), ])] <- "not trading"
  status
}

# The tolerance allows for rounding, and is far below the error of a real index fund.
is_index_copy <- function(returns, index) {
  # The periods in which the index moves most are enough, and a flat stock cannot match them.
  moves <- order(-abs(index))[seq_len(min(length(index), 50L))]
  tolerance <- 0.01 * stats::median(abs(index))
  close <- abs(returns[moves, , drop = FALSE] - index[moves]) <= tolerance
  colMeans(close, na.rm = TRUE) > 0.9 & colSums(close, na.rm = TRUE) >= least_tracking_periods / 2
}

# The returns to estimate from, with the wild ones left out and listed in `cleaned`.
estimation_sample <- function(market, modelled, clean, threads) {
  if (all(market$index == market$index[1L])) {
    stop_sturdy("data", c("The index has the same return throughout.", i = "Check {.arg index}."))
  }
  if (!all(modelled)) market$values <- market$values[, modelled, drop = FALSE]
  market$dates <- period_labels(market)
  periods <- if (clean) {
    native_wild_index_periods(market$values, market$index, wild_return_threshold, threads)
  }
  sample <- if (length(periods) > 0L) table_rows(market, -periods) else market
  cells <- if (clean) native_wild_cells(sample$values, sample$index, wild_return_threshold, threads)
  place <- arrayInd(as.double(cells), dim(sample$values))
  sample$cleaned <- list2DF(list(
    date = c(market$dates[periods], sample$dates[place[, 1L]]),
    stock = c(rep("(index)", length(periods)), colnames(sample$values)[place[, 2L]]),
    return = c(market$index[periods], sample$values[cells])
  ))
  sample$values[cells] <- NA
  sample
}

risk_of_stocks <- function(risk, stocks) {
  if (!all(stocks)) {
    risk$scenarios <- risk$scenarios[, stocks, drop = FALSE]
    risk$specific <- risk$specific[stocks]
    risk$anchor <- risk$anchor[stocks]
  }
  risk
}
