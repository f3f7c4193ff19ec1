# The walk through history. A portfolio is chosen at the close of a period in `decisions`, traded at
# the close `lag` periods later, and earns from the period after that.

run_backtest <- function(market, decisions, plan, options, threads) {
  market$dates <- period_labels(market)
  # Unless turnover counts, a choice needs the holdings only when one of them is suspended.
  ahead <- if (!counts_turnover(options)) {
    map_jobs(
      decisions, choose_at,
      market = market, plan = plan, options = options, holdings = NULL, threads = threads
    )
  }
  choose <- function(i, holdings) {
    stuck <- stuck_holdings(window_at(decisions[i], market, plan)$values, holdings,
                            options$max_suspension)
    if (is.null(ahead) || any(stuck)) {
      choose_at(decisions[i], market, plan, options, holdings, threads)
    } else {
      ahead[[i]]
    }
  }
  with_job_progress(length(decisions), function(tick) {
    walk_forward(market, decisions, plan, options, choose, tick)
  })
}

window_at <- function(period, market, plan) {
  first <- if (plan$expanding) 1L else period - plan$window + 1L
  table_rows(market, first:period)
}

choose_at <- function(period, market, plan, options, holdings, threads) {
  options["current"] <- list(holdings)
  if (!is.null(market$universe)) {
    options$exclude <- options$exclude | !market$universe$members[market$universe$row[period], ]
  }
  # A stock needs no longer a history just because the window has grown.
  if (plan$expanding) options$min_history <- options$min_history * plan$window / period
  withCallingHandlers(
    select_portfolios(window_at(period, market, plan), plan$k, options, threads),
    sturdysvm_error = function(error) {
      rlang::abort(
        sprintf("The rebalance at %s failed.", format(market$dates[period])),
        class = grep("^sturdysvm", class(error), value = TRUE), parent = error, call = NULL
      )
    }
  )
}

walk_forward <- function(market, decisions, plan, options, choose, tick) {
  trades <- decisions + plan$lag
  periods <- length(market$index)
  holdings <- options$current
  choices <- vector("list", length(decisions))
  weights <- matrix(0, length(trades), ncol(market$values))
  gross <- turnover <- numeric(periods)
  for (period in decisions[1L]:(periods - 1L)) {
    if (period %in% decisions) {
      i <- match(period, decisions)
      choices[[i]] <- choose(i, holdings)
      tick()
    }
    if (period %in% trades) {
      i <- match(period, trades)
      before <- holdings %||% numeric(ncol(weights))
      recent <- market$values[max(1L, period - options$max_suspension):period, , drop = FALSE]
      holdings <- weights[i, ] <- execute_trade(before, choices[[i]]$weights[, 1L], recent)
      turnover[period + 1L] <- sum(abs(holdings - before))
    }
    if (!is.null(holdings)) {
      gains <- holdings * market$values[period + 1L, ]
      gross[period + 1L] <- sum(gains, na.rm = TRUE)
      if (gross[period + 1L] <= -1) stop_ruined(market$dates[period + 1L])
      holdings <- unname(holdings + replace(gains, is.na(gains), 0)) / (1 + gross[period + 1L])
    }
  }

  tested <- (trades[1L] + 1L):periods
  cost <- plan$trading_cost * turnover
  net <- gross - cost * (1 + gross)
  dimnames(weights) <- list(format(market$dates[trades], trim = TRUE), colnames(market$values))
  list(
    returns = data.frame(
      date = market$dates[tested], portfolio = net[tested], index = market$index[tested],
      difference = (net - market$index)[tested], turnover = turnover[tested], cost = cost[tested]
    ),
    rebalances = data.frame(
      chosen = market$dates[decisions], traded = market$dates[trades],
      stocks = as.integer(rowSums(weights != 0)), turnover = turnover[trades + 1L],
      cost = cost[trades + 1L]
    ),
    weights = weights,
    holdings = stats::setNames(holdings, colnames(weights)),
    cleaned = unique_cleaned(choices)
  )
}

# The weights after trading towards `target`. `recent` ends with the period of the trade, and is as
# long as a suspension may last.
execute_trade <- function(holdings, target, recent) {
  closed <- is.na(recent[nrow(recent), ])
  stuck <- stuck_holdings(recent, holdings, nrow(recent) - 1L)
  traded <- unname(replace(target, closed, 0))
  # Money that is locked in a suspended holding cannot be spent on the others.
  room <- sum(target) - sum(holdings[stuck])
  if (any(stuck) && sum(traded) > max(room, 0)) traded <- traded * max(room, 0) / sum(traded)
  replace(traded, stuck, holdings[stuck])
}

unique_cleaned <- function(choices) {
  cleaned <- unique(do.call(rbind, lapply(choices, `[[`, "cleaned")))
  data.frame(cleaned[order(cleaned$date), ], row.names = NULL)
}

stop_ruined <- function(date) {
  stop_sturdy("data", c(
    "The portfolio loses all its value at {format(date)}.",
    i = "Check the returns of that period for errors."
  ))
}
