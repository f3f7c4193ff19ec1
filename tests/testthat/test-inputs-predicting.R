test_inputs("rows with NA get NA", function(model) {
  fit <- model$fit(model$data())
  new <- model$data(6)
  expected <- replace(model$predict(fit, new), c(2, 5), NA)
  new$b[c(2, 5)] <- NA
  new$y[1] <- NA
  expect_equal(model$predict(fit, new), expected, tolerance = 1e-5)
  expect_identical(unname(is.na(model$predict(fit, within(new, a <- NA)))), rep(TRUE, 6))
  new$b[2] <- Inf
  expect_warning(answers <- model$predict(fit, new), "`b`", class = "sturdysvm_warning_nonfinite")
  expect_equal(answers, expected, tolerance = 1e-5)
})

test_inputs("columns are matched by name", function(model) {
  fit <- model$fit(model$data())
  new <- model$data(6)
  expected <- model$predict(fit, new)
  expect_identical(model$predict(fit, cbind(extra = NA, new[3:1])), expected)
  expect_identical(predict(fit, as.matrix(new[3:1])), expected)
  expect_identical(predict(fit, cbind(new, note = "text")), expected)
  expect_refusal(model$predict(fit, new[-2]), "missing_column", "`b`")
  expect_refusal(predict(fit, within(new, b <- "n/a")), "column_type", "`b`.*n/a")
})

test_inputs("levels are matched by label", interfaces = named_interfaces, function(model) {
  fit <- model$fit(with_groups(model$data()))
  new <- with_groups(model$data(6))
  expected <- unname(model$predict(fit, new))
  answers <- function(data) unname(model$predict(fit, data))
  expect_identical(answers(within(new, group <- factor(group, rev(levels(group))))), expected)
  expect_identical(answers(within(new, group <- as.character(group))), expected)
  expect_equal(answers(droplevels(new[c(3, 6), ])), expected[c(3, 6)], tolerance = 1e-5)
  new$group <- replace(as.character(new$group), 4, "east")
  expect_warning(unseen <- answers(new), "east", class = "sturdysvm_warning_unseen_level")
  expect_equal(unseen[-4], expected[-4], tolerance = 1e-5)
  expect_false(is.na(unseen[4]))
})

for (task in c("regression", "classification")) {
  test_inputs(paste("one row and no rows work in", task), needs = task, function(model) {
    fit <- model$fit(with_groups(model$data()))
    new <- with_groups(model$data(6))
    expected <- unname(model$predict(fit, new))
    expect_equal(unname(model$predict(fit, new[2, ])), expected[2], tolerance = 1e-5)
    expect_identical(unname(model$predict(fit, new[0, ])), expected[0])
  })
}

test_inputs("a new R process predicts the same", interfaces = "formula", function(model) {
  skip_if_not_installed("callr")
  data <- with_groups(model$data())
  ballast <- runif(1e6)
  power <- 3
  lift <- function(x) x^power
  fit <- model$call(y ~ lift(a) + poly(b, 2) + group, data)
  path <- withr::local_tempfile()
  saveRDS(fit, path, compress = FALSE)
  expect_lt(file.size(path), length(ballast))
  elsewhere <- callr::r(function(path, data) {
    loadNamespace("sturdysvm")
    stats::predict(readRDS(path), data)
  }, list(path, data))
  expect_identical(elsewhere, predict(fit, data))
})

test_inputs("a precomputed kernel takes new rows by all training rows",
  needs = "precomputed", interfaces = "matrix",
  function(model) {
    data <- model$data(90)
    x <- as.matrix(data[1:3])
    gram <- unname(exp(-0.3 * as.matrix(dist(x))^2))
    y <- replace(data$y[1:80], 7, NA)
    fit <- suppressMessages(model$call(gram[1:80, 1:80], y, kernel = kernel_precomputed()))
    without <- model$call(gram[1:80, 1:80][-7, -7], y[-7], kernel = kernel_precomputed())
    answers <- predict(fit, gram[81:90, 1:80])
    expect_equal(answers, predict(without, gram[81:90, 1:80][, -7]))
    expect_gt(cor(as.numeric(answers), as.numeric(data$y[81:90])), 0.8)
    expect_refusal(predict(fit, gram[81:90, 1:79]), "precomputed", "80")
  }
)

test_inputs("probabilities sum to 1, decide the class and follow the seed",
  needs = c("classification", "probability"),
  function(model) {
    data <- within(model$data(), y <- cut(a + b / 2, c(-Inf, -1, 1, Inf), c("low", "mid", "high")))
    new <- within(model$data(20), b[3] <- NA)
    fit <- model$fit(data, probability = TRUE)
    probabilities <- model$predict(fit, new, "prob")
    expect_identical(colnames(probabilities), levels(data$y))
    expect_equal(unname(rowSums(probabilities)), replace(rep(1, 20), 3, NA))
    expect_identical(max.col(probabilities, "first"), as.integer(model$predict(fit, new)))
    expect_identical(model$predict(model$fit(data, probability = TRUE), new, "prob"), probabilities)
    expect_identical(dim(model$predict(fit, new[1, ], "prob")), c(1L, 3L))
    expect_identical(dim(model$predict(fit, new[0, ], "prob")), c(0L, 3L))
  }
)

test_inputs("probabilities are refused by a fit that has none",
  needs = c("classification", "probability"), interfaces = "formula",
  function(model) {
    data <- model$data()
    fit <- rlang::exec(model$fit, data, !!!model$uncalibrated)
    expect_refusal(model$predict(fit, data, "prob"), "argument", "prob")
  }
)
