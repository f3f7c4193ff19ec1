# Saves a small fit of each kind, so that the tests show that later versions still read it.
# Run it from the package's root, with the package installed: Rscript inst/scripts/save-fixtures.R
#
# A maker returns list(fit, newdata, predictions), the last being predict(fit, newdata). Its result
# goes to tests/testthat/fixtures/<kind>-format-<n>.rds once, and is never overwritten.

library(sturdysvm)

fixture <- function(fit, newdata) {
  list(fit = fit, newdata = newdata, predictions = predict(fit, newdata))
}

makers <- list()

makers$regression <- function() {
  fixture(sturdy_svm(mpg ~ log(hp) + factor(cyl), mtcars, downweight = bias_term()), mtcars[1:5, ])
}

makers$classifier <- function() {
  fixture(sturdy_svm(Species ~ ., iris, probability = TRUE), iris[c(1, 51, 101), ])
}

makers$classical <- function() {
  fixture(sturdy_svm(Species ~ ., iris, cost = 3, probability = TRUE), iris[c(1, 51, 101), ])
}

makers$gaps <- function() {
  days <- airquality[!is.na(airquality$Ozone), ]
  fixture(sturdy_svm(Ozone ~ Solar.R + Wind, days, na.action = na.pass), days[3:8, ])
}

makers$`one-class` <- function() fixture(one_class_svm(faithful[1:60, ]), faithful[61:90, ])

makers$linear <- function() {
  fixture(sturdy_svm(mpg ~ ., mtcars, kernel = kernel_linear()), mtcars[1:5, ])
}

makers$`low-rank` <- function() fixture(sturdy_svm(mpg ~ ., mtcars, rank = 8), mtcars[1:5, ])

makers$tracker <- function() {
  prices <- simulate_market(stocks = 8, periods = 40)
  fixture(track_index(prices[1:35, ], "index", k = 3, input = "prices"), prices[35:40, ])
}

makers$backtest <- function() {
  prices <- simulate_market(stocks = 8, periods = 50)
  test <- backtest_index(prices[1:45, ], "index", 3, window = 30, rebalance = 10, input = "prices")
  fixture(test, prices[45:50, ])
}

makers$twin <- function() {
  fixture(twin_svm(mpg ~ ., mtcars, features = 3), mtcars[1:5, ])
}

makers$`twin-kernel` <- function() {
  control <- twin_control(landmarks = 20)
  fit <- twin_svm(Species ~ ., iris, kernel = kernel_rbf(), lambda = 0.01, control = control)
  fixture(fit, iris[c(1, 51, 101), ])
}

makers$tuning <- function() {
  fixture(tune_svm(dist ~ speed, cars, grid = list(cost = c(1, 10)), folds = 3), cars[1:5, ])
}

# Also keeps the predictions made while the model goes on learning from `newdata`.
online_fixture <- function(formula, method) {
  stream <- datasets::quakes[sample(1000L, 200L), c("lat", "long", "depth")]
  stream$zone <- ifelse(stream$long > 176, "east", "west")
  fit <- online_svm(formula, stream[1:130, ], budget = 8, method = method)
  newdata <- stream[131:200, ]
  c(fixture(fit, newdata), list(learnt = fitted(learn(fit, newdata))))
}

makers$online <- function() online_fixture(depth ~ lat + long + zone, "adaptive")
makers$`online-ogd` <- function() online_fixture(zone ~ lat + depth, "ogd")

folder <- file.path("tests", "testthat", "fixtures")
dir.create(folder, showWarnings = FALSE)
for (kind in names(makers)) {
  set.seed(1)
  saved <- makers[[kind]]()
  path <- file.path(folder, sprintf("%s-format-%d.rds", kind, saved$fit$format))
  if (!file.exists(path)) {
    saveRDS(saved, path, compress = "xz")
    message("Saved ", path)
  }
}
