# The checked options that track_index() and backtest_index() share. Limits become a value per
# stock or per row. `first` is the first period at which a portfolio is chosen.
tracking_options <- function(market, first, method, ..., min_weight = 0, max_weight = 1, budget = 1,
                             include = NULL, exclude = NULL, sectors = NULL, sector_min = NULL,
                             sector_max = NULL, limits = NULL, tilt = NULL, error_budget = NULL,
                             current = NULL, max_turnover = NULL, turnover_penalty = NULL,
                             risk = "squared", shrink = TRUE, clean = TRUE, min_history = 0.5,
                             max_suspension = 20, restarts = NULL, known) {
  check_dots_empty(
    ...,
    known = c(known, setdiff(names(formals()), c("market", "first", "method", "known"))),
    aliases = c(
      u = "max_weight", lambda = "k", w0 = "current", measure = "risk", cost = "trading_cost",
      weights = "index_weights"
    )
  )
  stocks <- colnames(market$values)
  budget <- check_budget(budget)
  lower <- per_name(min_weight, stocks, 0, "min_weight")
  # A limit well beyond any weight that the budget allows must be in percent.
  most <- 1.1 * max(budget, 1) * if (any(lower < 0)) 3 else 1
  options <- list(
    method = check_choice(method, c("swap", "twin")),
    lower = check_shares(lower, most, "min_weight"),
    upper = check_shares(per_name(max_weight, stocks, 1, "max_weight"), most, "max_weight"),
    budget = budget,
    include = stock_flags(include, stocks, "include"),
    exclude = stock_flags(exclude, stocks, "exclude", others = TRUE),
    limits = prepare_limits(limits, market, first, most),
    max_turnover = check_shares(check_number(max_turnover, min = 0, null = TRUE) %||% Inf,
                                2 * most, "max_turnover"),
    turnover_penalty = check_number(turnover_penalty, min = 0, null = TRUE),
    risk = check_choice(risk, c("squared", "downside")),
    shrink = check_flag(shrink),
    clean = check_flag(clean),
    min_history = check_number(min_history, 0, 1),
    max_suspension = check_count(max_suspension, min = 0),
    restarts = check_count(restarts, min = 0, null = TRUE)
  )
  refuse_stocks(options$lower > options$upper, stocks, "`min_weight` is above `max_weight`")
  refuse_stocks(options$include & options$exclude, stocks, "`include` and `exclude` both apply")
  refuse_stocks(options$include & options$upper <= 0, stocks, "`max_weight` rules out `include`")
  options <- with_sectors(options, sectors, sector_min, sector_max, market, most)
  c(options, holding_options(current, stocks), tilt_options(tilt, error_budget, market, first))
}

check_shares <- function(values, most, arg) {
  wrong <- values[is.finite(values) & abs(values) > most]
  if (length(wrong) > 0L) {
    stop_sturdy("units", c(
      "{.arg {arg}} is {wrong[1L]}, so it seems to be in percent.",
      i = "Divide it by 100, so that 0.01 means 1%."
    ))
  }
  values
}

check_trading_cost <- function(cost, stocks) {
  cost <- as_named_numbers(cost)
  if (length(cost) == 1L && is.null(names(cost))) {
    cost <- rep(check_number(cost, arg = "trading_cost"), length(stocks))
  }
  cost <- for_every_stock(cost, stocks, "trading_cost")
  wrong <- cost[cost < 0 | cost >= 0.1]
  if (length(wrong) > 0L) {
    stop_sturdy("argument", c(
      "{.arg trading_cost} must be at least 0 and below 0.1, not {wrong[1L]}.",
      i = "It is a share, not a percentage: 10 basis points are 0.001."
    ))
  }
  cost
}

refuse_stocks <- function(conflicting, names, conflict) {
  if (any(conflicting)) {
    stop_sturdy("infeasible", c(
      "{conflict} for {.field {names[conflicting]}}.",
      i = "Change one of the two."
    ))
  }
}

# Expands one number, one per name, or a named vector for some of the names.
per_name <- function(value, names, default, arg, kind = "stock") {
  result <- rep(default, length(names))
  if (is.null(value)) {
    return(result)
  }
  named <- !is.null(names(value))
  if (!is.numeric(value) || !all(is.finite(value)) ||
        !(named || length(value) %in% c(1L, length(names)))) {
    stop_argument(arg, sprintf("one finite number, one per %s, or a named vector", kind), value)
  }
  result[if (named) match_names(names(value), names, arg, kind) else TRUE] <- as.double(value)
  result
}

match_names <- function(given, names, arg, kind = "stock") {
  unknown <- setdiff(given, names)
  if (length(unknown) > 0L) {
    stop_sturdy("argument", c(
      "{.arg {arg}} names {.val {unknown}}, but there is no such {kind}.",
      i = "The names start with {.val {utils::head(names, 4L)}}."
    ))
  }
  refuse_repeated_names(given, arg)
  match(given, names)
}

refuse_repeated_names <- function(given, arg) {
  if (anyDuplicated(given) > 0L) {
    stop_sturdy("argument", "{.arg {arg}} names {.val {given[anyDuplicated(given)]}} twice.")
  }
}

# With `others`, names that are not among the stocks are allowed.
stock_flags <- function(value, stocks, arg, others = FALSE) {
  if (is.factor(value)) value <- as.character(value)
  if (!is.null(value) && !is.character(value)) stop_argument(arg, "names of stocks", value)
  if (others && !all(value %in% stocks)) {
    inform_sturdy("unknown_stocks", "{.arg {arg}} names {list_first(setdiff(value, stocks))}, which
                                     {.arg x} does not have.")
    value <- intersect(value, stocks)
  }
  seq_along(stocks) %in% match_names(unique(value), stocks, arg)
}

check_budget <- function(budget) {
  if (!is.numeric(budget) || !length(budget) %in% 1:2 || !all(is.finite(budget)) ||
        is.unsorted(budget) || max(budget) <= 0) {
    stop_argument("budget", "a positive number, or a lower and an upper limit", budget)
  }
  # No fund that tracks an index borrows four times its value.
  check_shares(range(as.double(budget)), 5, "budget")
}

# Returns list(current, outside): the weights of the stocks, and of holdings that are not in the
# table.
holding_options <- function(current, stocks) {
  if (is.null(current)) {
    return(list(current = NULL, outside = numeric()))
  }
  current <- as_named_numbers(current)
  if (is.null(names(current)) && length(current) != length(stocks)) {
    stop_argument("current", "weights named by stock", current)
  }
  names <- union(stocks, names(current))
  weights <- stats::setNames(per_name(current, names, 0, "current"), names)
  if (sum(weights) > 5) {
    stop_sturdy("units", c(
      "{.arg current} sums to {signif(sum(weights), 4)}, so it does not hold weights.",
      i = "Divide the positions by the value of the portfolio."
    ))
  }
  outside <- weights[!names %in% stocks & weights != 0]
  if (length(outside) > 0L) {
    inform_sturdy("unknown_stocks", "{.arg current} holds {list_first(names(outside))}, which
                                     {.arg x} does not have. Such holdings are sold.")
  }
  list(current = unname(weights[seq_along(stocks)]), outside = outside)
}

# Sector limits are limits on groups. Reports use the sectors, or else the first groups.
with_sectors <- function(options, sectors, sector_min, sector_max, market, most) {
  if (is.null(sectors) && !is.null(c(sector_min, sector_max))) {
    stop_sturdy("argument", "Sector limits need {.arg sectors}, the sector of each stock.")
  }
  if (is.null(sectors)) {
    groups <- Find(function(limit) limit$kind == "groups", options$limits)
  } else {
    limit <- list(
      kind = "groups", values = sectors, min = sector_min, max = sector_max, relative = FALSE
    )
    args <- c("sectors", "sector_min", "sector_max")
    groups <- prepare_limit(limit, "sector", market, 1L, most, args)
    if (!is.null(c(sector_min, sector_max))) options$limits <- c(list(groups), options$limits)
  }
  c(options, list(sector = groups$data, sector_names = groups$names))
}
