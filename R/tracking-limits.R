#' Limits on stocks, groups and exposures
#'
#' These make the `limits` of [track_index()] and [backtest_index()]. Each limits a weighted sum of
#' the portfolio's weights, either as it stands or relative to the same sum for the index. Give any
#' number of them in a list. A name in that list labels the limit in reports and errors.
#'
#' A relative limit moves with the index through a backtest. It uses `index_weights` if you give
#' them, and otherwise the inferred weights, which are rough for single stocks. If some members are
#' missing from the table, the index's groups and exposures are those of the others.
#'
#' @param min,max The limits, or `NULL` for none. Weights are shares, so 0.02 is 2%. For stocks and
#'   groups, give one number for all or a named vector for some. Unlike `min_weight`, the `min` of
#'   `limit_stocks()` also applies to a stock that is not held, so it can force a purchase.
#' @param relative If `TRUE`, the limits apply to the portfolio's value minus the index's.
#' @param groups The group of each stock, such as its sector or country: a vector named by stock, or
#'   in column order.
#' @param values A number for each stock, such as a factor loading or an ESG score: a vector named
#'   by stock or in column order, or a table by date like `index_weights`. `"beta"` means each
#'   stock's estimated beta on the index.
#' @return A list of class `sturdy_limit`.
#' @examples
#' prices <- simulate_market(stocks = 40, periods = 200, seed = 1)
#' carbon <- setNames(1:40, names(prices)[-(1:2)])
#' fit <- track_index(prices, "index", k = 12, input = "prices",
#'   index_weights = attr(prices, "weights"),
#'   limits = list(
#'     limit_stocks(max = 0.06, relative = TRUE),
#'     sector = limit_groups(attr(prices, "sectors"), -0.02, 0.02, relative = TRUE),
#'     carbon = limit_exposure(carbon, max = -3, relative = TRUE),
#'     beta = limit_exposure("beta", 0.99, 1.01)
#'   )
#' )
#' summary(fit)$limits
#' @name tracking_limits
NULL

#' @rdname tracking_limits
#' @export
limit_stocks <- function(min = NULL, max = NULL, relative = FALSE) {
  new_limit("stocks", NULL, min, max, relative)
}

#' @rdname tracking_limits
#' @export
limit_groups <- function(groups, min = NULL, max = NULL, relative = FALSE) {
  refuse_missing(c(groups = missing(groups)), "limit_groups")
  new_limit("groups", groups, min, max, relative)
}

#' @rdname tracking_limits
#' @export
limit_exposure <- function(values, min = NULL, max = NULL, relative = FALSE) {
  refuse_missing(c(values = missing(values)), "limit_exposure")
  if (is.character(values)) check_choice(values, "beta")
  min <- check_number(min, null = TRUE)
  max <- check_number(max, null = TRUE)
  new_limit("exposure", values, min, max, relative)
}

new_limit <- function(kind, values, min, max, relative) {
  if (is.null(min) && is.null(max)) stop_sturdy("argument", "Give {.arg min} or {.arg max}.")
  structure(
    list(kind = kind, values = values, min = min, max = max, relative = check_flag(relative)),
    class = "sturdy_limit"
  )
}

#' @export
print.sturdy_limit <- function(x, ...) {
  side <- function(word, value) {
    if (!is.null(value)) paste(word, list_first(trimws(paste(names(value), value))))
  }
  cat("Limit on ", x$kind, if (x$relative) ", relative to the index", ": ",
      paste(c(side("at least", x$min), side("at most", x$max)), collapse = "; "), "\n", sep = "")
  invisible(x)
}

# A kind of limit is an entry here, and a constructor above. `prepare` checks its values against the
# market, and returns list(names, data), with a name for each row if there can be several. `rows`
# gives the coefficients at a period, with a column per stock, or NULL for the weights themselves.
limit_kinds <- list(
  stocks = list(
    unit = "stock",
    prepare = function(values, market, first, arg) list(names = colnames(market$values)),
    rows = function(data, model, period, arg) NULL
  ),
  groups = list(
    unit = "group",
    prepare = function(values, market, first, arg) {
      labels <- stock_groups(values, colnames(market$values), arg)
      names <- sort(unique(labels), method = "radix")
      list(names = names, data = match(labels, names))
    },
    rows = function(data, model, period, arg) 1 * outer(seq_len(max(data)), data, "==")
  ),
  exposure = list(
    prepare = function(values, market, first, arg) {
      list(data = if (!identical(values, "beta")) as_stock_scores(values, market, first, arg))
    },
    rows = function(data, model, period, arg) {
      rbind(if (is.null(data)) model_betas(model) else scores_at(data, model, period, arg))
    }
  )
)

# A stock needs a score only while it trades.
scores_at <- function(table, model, period, arg) {
  scores <- table$values[table$row[period], ]
  refuse_unscored(scores, names(scores), model$status %in% c("candidate", cautious_statuses), arg)
  unname(replace(scores, is.na(scores), mean(scores, na.rm = TRUE)))
}

stock_groups <- function(groups, stocks, arg) {
  named <- !is.null(names(groups))
  if (!is.atomic(groups) || (!named && length(groups) != length(stocks))) {
    stop_argument(arg, "a vector with the group of each stock", groups)
  }
  labels <- as.character(if (named) groups[match(stocks, names(groups))] else groups)
  if (anyNA(labels)) {
    stop_sturdy("argument", c(
      "{.arg {arg}} gives no group for {.field {stocks[is.na(labels)]}}.",
      i = "Give every stock one, if need be {.val other}."
    ))
  }
  labels
}

# The limits as a list of prepared ones. `most` is the largest weight that is not in percent.
prepare_limits <- function(limits, market, first, most) {
  if (inherits(limits, "sturdy_limit")) limits <- list(limits)
  if (is.function(limits) || !all(vapply(limits, inherits, NA, "sturdy_limit"))) {
    stop_argument("limits", "a list of limit_stocks(), limit_groups() or limit_exposure()", limits)
  }
  labels <- rlang::names2(limits)
  labels[!nzchar(labels)] <- vapply(limits[!nzchar(labels)], `[[`, "", "kind")
  unname(Map(prepare_limit, limits, make.unique(labels), MoreArgs = list(market, first, most)))
}

# `args` name the values and the two sides in errors.
prepare_limit <- function(limit, label, market, first, most,
                          args = c(label, paste0(label, c("$min", "$max")))) {
  kind <- limit_kinds[[limit$kind]]
  prepared <- kind$prepare(limit$values, market, first, args[1L])
  side <- function(value, default, arg) {
    if (is.null(kind$unit)) {
      return(value %||% default)
    }
    if (kind$unit == "group" && length(value) > 1L && is.null(names(value))) {
      stop_sturdy("argument", "Name the values of {.arg {arg}} by sector or group.")
    }
    check_shares(per_name(value, prepared$names, default, arg, kind$unit), most, arg)
  }
  lower <- side(limit$min, -Inf, args[2L])
  upper <- side(limit$max, Inf, args[3L])
  refuse_stocks(lower > upper, prepared$names %||% label,
                sprintf("`%s` is above `%s`", args[2L], args[3L]))
  c(prepared, limit[c("kind", "relative")],
    list(label = label, args = args, lower = lower, upper = upper))
}

# The limit at a period, with its `rows`, the `index`'s value of each, and absolute bounds.
limit_at <- function(limit, model, period) {
  limit["rows"] <- list(limit_kinds[[limit$kind]]$rows(limit$data, model, period, limit$label))
  index <- model$risk$anchor
  limit$index <- limit_values(limit, if (is.null(limit$rows)) index else index / sum(index))
  limit$lower <- limit$lower + limit$relative * limit$index
  limit$upper <- limit$upper + limit$relative * limit$index
  limit
}

limit_values <- function(limit, weights) {
  if (is.null(limit$rows)) weights else drop(limit$rows %*% weights)
}

# A row for each bounded sum. Of the limits on single stocks, only those that bind are listed.
limit_table <- function(limits, weights) {
  tables <- lapply(limits, function(limit) {
    values <- limit_values(limit, weights)
    slack <- pmin(values - limit$lower, limit$upper - values)
    data.frame(
      limit = trimws(paste(limit$label, limit$names)), min = limit$lower, value = values,
      max = limit$upper, index = limit$index
    )[slack < if (is.null(limit$rows)) 1e-8 else Inf, ]
  })
  if (length(tables) > 0L) data.frame(do.call(rbind, tables), row.names = NULL)
}
