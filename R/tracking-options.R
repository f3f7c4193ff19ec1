# The checked options that track_index() and backtest_index() share. Limits become a value per
# stock or per sector.
tracking_options <- function(stocks, method, ..., min_weight = 0, max_weight = 1, budget = 1,
                             include = NULL, exclude = NULL, sectors = NULL, sector_min = NULL,
                             sector_max = NULL, current = NULL, max_turnover = NULL,
                             turnover_penalty = 0, risk = "squared", shrink = TRUE, clean = TRUE,
                             min_history = 0.5, max_suspension = 20, restarts = NULL, known) {
  check_dots_empty(
    ...,
    known = c(known, setdiff(names(formals()), c("stocks", "method", "known"))),
    aliases = c(
      u = "max_weight", lambda = "k", w0 = "current", measure = "risk", cost = "trading_cost"
    )
  )
  options <- list(
    method = check_choice(method, c("swap", "twin")),
    lower = per_name(min_weight, stocks, 0, "min_weight"),
    upper = per_name(max_weight, stocks, 1, "max_weight"),
    budget = check_budget(budget),
    include = stock_flags(include, stocks, "include"),
    exclude = stock_flags(exclude, stocks, "exclude"),
    current = if (!is.null(current)) check_holdings(current, stocks),
    max_turnover = check_number(max_turnover, min = 0, null = TRUE) %||% Inf,
    turnover_penalty = check_number(turnover_penalty, min = 0),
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
  c(options, sector_options(sectors, sector_min, sector_max, stocks))
}

counts_turnover <- function(options) options$max_turnover < Inf || options$turnover_penalty > 0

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
  if (anyDuplicated(given) > 0L) {
    stop_sturdy("argument", "{.arg {arg}} names {.val {given[anyDuplicated(given)]}} twice.")
  }
  match(given, names)
}

stock_flags <- function(value, stocks, arg) {
  if (is.factor(value)) value <- as.character(value)
  if (!is.null(value) && !is.character(value)) stop_argument(arg, "names of stocks", value)
  seq_along(stocks) %in% match_names(unique(value), stocks, arg)
}

check_budget <- function(budget) {
  if (!is.numeric(budget) || !length(budget) %in% 1:2 || !all(is.finite(budget)) ||
        is.unsorted(budget) || max(budget) <= 0) {
    stop_argument("budget", "a positive number, or a lower and an upper limit", budget)
  }
  range(as.double(budget))
}

check_holdings <- function(current, stocks) {
  if (is.null(names(current)) && length(current) != length(stocks)) {
    stop_argument("current", "weights named by stock", current)
  }
  weights <- per_name(current, stocks, 0, "current")
  if (sum(weights) > 5) {
    stop_sturdy("units", c(
      "{.arg current} sums to {signif(sum(weights), 4)}, so it does not hold weights.",
      i = "Divide the positions by the value of the portfolio."
    ))
  }
  weights
}

sector_options <- function(sectors, sector_min, sector_max, stocks) {
  if (is.null(sectors) && !is.null(c(sector_min, sector_max))) {
    stop_sturdy("argument", "Sector limits need {.arg sectors}, the sector of each stock.")
  }
  labels <- if (is.null(sectors)) rep("all", length(stocks)) else sector_labels(sectors, stocks)
  names <- sort(unique(labels), method = "radix")
  if (max(length(sector_min) * is.null(names(sector_min)),
          length(sector_max) * is.null(names(sector_max))) > 1L) {
    stop_sturdy("argument", "Name the values of {.arg sector_min} and {.arg sector_max} by sector.")
  }
  lower <- per_name(sector_min, names, -Inf, "sector_min", "sector")
  upper <- per_name(sector_max, names, Inf, "sector_max", "sector")
  refuse_stocks(lower > upper, names, "`sector_min` is above `sector_max`")
  list(
    sector = match(labels, names), sector_names = if (!is.null(sectors)) names,
    sector_lower = lower, sector_upper = upper
  )
}

sector_labels <- function(sectors, stocks) {
  named <- !is.null(names(sectors))
  if (!is.atomic(sectors) || (!named && length(sectors) != length(stocks))) {
    stop_argument("sectors", "a vector with the sector of each stock", sectors)
  }
  labels <- as.character(if (named) sectors[match(stocks, names(sectors))] else sectors)
  if (anyNA(labels)) {
    stop_sturdy("argument", c(
      "{.arg sectors} gives no sector for {.field {stocks[is.na(labels)]}}.",
      i = "Give every stock one, if need be {.val other}."
    ))
  }
  labels
}
