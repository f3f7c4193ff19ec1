# Random damage to the fields of a model, and everything that then hands them to the core.

# Each case is a fit and rows to use it on.
damage_cases <- function() {
  withr::local_seed(1)
  flowers <- datasets::iris[c(1:15, 51:65, 101:115), ]
  cars <- cbind(datasets::mtcars[c("mpg", "wt", "hp")], cyl = factor(datasets::mtcars$cyl))
  gaps <- cars
  gaps$wt[c(2, 9, 20)] <- NA
  numbers <- as.matrix(flowers[1:4])
  sparse <- Matrix::Matrix(numbers * (stats::runif(180) < 0.3), sparse = TRUE)
  gram <- tcrossprod(scale(numbers))
  stream <- datasets::quakes[1:300, c("lat", "depth")]
  stream$zone <- factor(datasets::quakes$long[1:300] > 176)
  prices <- simulate_market(stocks = 8, periods = 50)
  rbf <- kernel_rbf()
  fits <- list(
    learned = list(sturdy_svm(mpg ~ ., gaps, na.action = na.pass), gaps),
    classes = list(sturdy_svm(Species ~ ., flowers, kernel = rbf, probability = TRUE), flowers),
    votes = list(sturdy_svm(Species ~ ., flowers, kernel = kernel_polynomial()), flowers),
    linear = list(sturdy_svm(mpg ~ ., cars, kernel = kernel_linear()), cars),
    sparse = list(sturdy_svm(sparse, numbers[, 1L], kernel = rbf), sparse),
    precomputed = list(sturdy_svm(gram, numbers[, 1L], kernel = kernel_precomputed()), gram),
    one_class = list(one_class_svm(numbers), numbers),
    twin = list(twin_svm(mpg ~ ., cars, features = 2), cars),
    twin_kernel = list(twin_svm(Species ~ ., flowers, kernel = rbf, lambda = 0.01), flowers),
    online = list(online_svm(depth ~ ., stream[1:200, ], budget = 8), stream[201:300, ]),
    online_classes = list(online_svm(zone ~ ., stream[1:200, ], budget = 8), stream[201:300, ]),
    ogd = list(online_svm(zone ~ ., stream, budget = 8, method = "ogd"), stream[201:300, ]),
    tracker = list(track_index(prices[1:45, ], "index", k = 3, input = "prices"), prices[45:50, ])
  )
  lapply(fits, stats::setNames, c("fit", "rows"))
}

damages <- list(
  removed = function(x) NULL,
  emptied = function(x) x[0L],
  shortened = function(x) x[-1L],
  lengthened = function(x) c(x, x),
  bare = function(x) `attributes<-`(x, NULL),
  reversed = rev,
  transposed = t,
  fewer_rows = function(x) x[-1L, , drop = FALSE],
  fewer_columns = function(x) x[, -1L, drop = FALSE],
  text = function(x) "damaged",
  listed = list,
  integers = function(x) `storage.mode<-`(x, "integer"),
  missing = function(x) replace(x, sample.int(length(x), 1L), NA),
  infinite = function(x) replace(x, sample.int(length(x), 1L), Inf),
  large = function(x) replace(x, sample.int(length(x), 1L), 100000L),
  negative = function(x) -x,
  zero = function(x) x * 0L,
  raised = function(x) x + 1L
)

# The position of every field at any depth, as `[[` takes it.
field_paths <- function(x, above = integer()) {
  if (!is.list(x)) {
    return(list())
  }
  x <- unclass(x)
  within <- function(i) c(list(c(above, i)), field_paths(x[[i]], c(above, i)))
  do.call(c, lapply(seq_along(x), within))
}

damaged <- function(x, path, damage) {
  if (length(path) == 0L) {
    if (!isS4(x) || stats::runif(1L) < 0.2) {
      return(damage(x))
    }
    slot <- sample(c("i", "p", "x", "Dim"), 1L)
    attr(x, slot) <- damage(attr(x, slot))
    return(x)
  }
  fields <- unclass(x)
  fields[[path[1L]]] <- damaged(fields[[path[1L]]], path[-1L], damage)
  `oldClass<-`(fields, oldClass(x))
}

# Whether each use of the fit ended in an error.
use_damaged <- function(fit, rows) {
  fails <- function(use) {
    inherits(try(suppressWarnings(suppressMessages(use)), silent = TRUE), "try-error")
  }
  if (inherits(fit, "sturdy_tracker")) {
    return(c(fails(predict(fit, rows)), fails(orders(fit, rows, cash = 1e5))))
  }
  c(
    fails(predict(fit, rows, threads = 1)),
    if (length(fit[["levels"]]) > 0L) {
      fails(predict(fit, rows, "prob", threads = 1))
    } else {
      fails(predict(fit, rows, interval = "prediction", threads = 1))
    },
    fails(outliers(fit)),
    if (inherits(fit, "online_svm")) fails(learn(fit, rows, threads = 1))
  )
}
