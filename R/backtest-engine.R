# The walk through history. A portfolio is chosen at the close of a period in `decisions`, traded at
# the close `lag` periods later, and earns from the period after that.

# Windows are estimated this many at a time, which keeps workers busy and memory small.
windows_per_batch <- 32L

run_backtest <- function(market, decisions, plan, options, threads) {
  market$dates <- period_labels(market)
  batch <- NULL
  model_at <- function(i) {
    place <- (i - 1L) %% windows_per_batch + 1L
    if (place == 1L) {
      rlang::local_options(progressr.enable = FALSE)
      batch <<- map_jobs(
        decisions[i:min(i + windows_per_batch - 1L, length(decisions))], estimate_at,
        market = market, plan = plan, options = options, threads = threads
      )
    }
    batch[[place]]
  }
  with_job_progress(length(decisions), function(tick) {
    walk_forward(market, decisions, plan, options, model_at, tick, threads)
  })
}

estimate_at <- function(period, market, plan, options, threads) {
  first <- if (plan$expanding) 1L else period - plan$window + 1L
  window <- table_rows(market[c("values", "index", "dates")], first:period)
  # A stock needs no longer a history just because the window has grown.
  if (plan$expanding) options$min_history <- options$min_history * plan$window / period
  options$periods_per_year <-
    options$periods_per_year %||% periods_in_year(window$dates) %||% plan$periods_per_year
  in_rebalance(market$dates[period], {
    estimate_window(window, index_weights_at(market, period), options, threads)
  })
}

in_rebalance <- function(date, work) {
  withCallingHandlers(with_native_errors(work), sturdysvm_error = function(error) {
    rlang::abort(
      sprintf("The rebalance at %s failed.", format(date)),
      class = grep("^sturdysvm", class(error), value = TRUE), parent = error, call = NULL
    )
  })
}

walk_forward <- function(market, decisions, plan, options, model_at, tick, threads) {
  trades <- decisions + plan$lag
  periods <- length(market$index)
  book <- new_book(market, decisions[1L], options)
  pending <- records <- vector("list", length(decisions))
  gross <- turnover <- cost <- numeric(periods)
  choose <- function(model, period, relax, earlier = NULL) {
    day <- trading_day(market, period, book$holdings, book$outside, book$idle, options)
    in_rebalance(market$dates[period], {
      choose_portfolio(model, plan$k, day, options, threads, relax, earlier)
    })
  }
  for (period in decisions[1L]:(periods - 1L)) {
    i <- match(period, decisions)
    if (!is.na(i)) {
      model <- model_at(i)
      # A conflict in the first portfolio is the mandate's own, and no event's.
      choice <- choose(model, period, if (i == 1L) "turnover" else "all")
      pending[[i]] <- list(model = model, choice = choice)
      tick()
    }
    i <- match(period, trades)
    if (!is.na(i)) {
      model <- pending[[i]]$model
      choice <- pending[[i]]$choice
      pending[i] <- list(NULL)
      if (plan$lag > 0L) {
        index <- index_weights_at(market, period) %||%
          drift_weights(model$risk$anchor, market$values, decisions[i], period)
        model <- with_index_weights(model, index)
        choice <- choose(model, period, "all", choice)
      }
      book <- book_trade(book, choice, market$dates[period], options)
      turnover[period + 1L] <- book$turnover
      cost[period + 1L] <- book$cost
      records[[i]] <- list(
        weights = choice$weights, index_weights = model$risk$anchor,
        error = sqrt(model$per_year) * choice$forecast$error, cleaned = model$cleaned,
        broken = broken_limits(choice, book$turnover, plan$k, model, options)
      )
    }
    book <- book_period(book, market, period + 1L, plan, options)
    gross[period + 1L] <- book$return
  }
  net <- gross - cost * (1 + gross)
  returns <- data.frame(
    date = market$dates, portfolio = net, index = market$index, difference = net - market$index,
    turnover = turnover, cost = cost
  )
  backtest_history(returns, records, book, decisions, trades, options)
}

backtest_history <- function(returns, records, book, decisions, trades, options) {
  dates <- returns$date
  stacked <- function(field) do.call(rbind, lapply(records, `[[`, field))
  by_trade <- function(field) {
    structure(stacked(field), dimnames = list(format(dates[trades], trim = TRUE), options$stocks))
  }
  weights <- by_trade("weights")
  cleaned <- stacked("cleaned")
  cleaned <- cleaned[!duplicated(cleaned[c("date", "stock")], fromLast = TRUE), ]
  breaks <- vapply(records, function(record) nrow(record$broken), 0L)
  list(
    returns = data.frame(returns[-seq_len(trades[1L]), ], row.names = NULL),
    rebalances = data.frame(
      chosen = dates[decisions], traded = dates[trades],
      stocks = as.integer(rowSums(weights != 0)), turnover = returns$turnover[trades + 1L],
      cost = returns$cost[trades + 1L], expected_tracking_error = drop(stacked("error"))
    ),
    weights = weights, index_weights = by_trade("index_weights"),
    holdings = stats::setNames(book$holdings, options$stocks),
    forced_sales = do.call(rbind, c(list(forced_sales(dates[0L])), book$sales)),
    relaxed = data.frame(date = rep(dates[trades], breaks), stacked("broken")),
    cleaned = data.frame(cleaned[order(cleaned$date), ], row.names = NULL)
  )
}
