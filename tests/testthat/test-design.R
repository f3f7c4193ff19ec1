mixed_data <- function() {
  withr::local_seed(1)
  data.frame(
    y = rnorm(60), a = runif(60), flag = rep_len(c(TRUE, FALSE, FALSE, TRUE, TRUE), 60),
    group = gl(3, 1, 60, c("p", "q", "r")), grade = gl(4, 15, ordered = TRUE),
    word = sample(c("one", "two"), 60, replace = TRUE), b = rnorm(60)
  )
}

test_that("columns are coded as model.matrix() codes them for e1071", {
  data <- mixed_data()
  formulas <- list(
    y ~ ., y ~ . - flag, y ~ grade + group, y ~ b + a - 1, y ~ . - a + a, y ~ group * a + grade,
    y ~ a:group + flag, y ~ group:word, y ~ (a + b + group)^2, log(a) ~ . - b, y ~ group / a,
    y ~ poly(a, 3) * grade + scale(b) + I(a > 0.5), y ~ . - word + log(a), y ~ cbind(a, b),
    y ~ poly(a, b, degree = 2)
  )
  for (formula in formulas) {
    frame <- model.frame(formula, data)
    expected <- model.matrix(`attr<-`(terms(frame), "intercept", 0), frame)
    design <- formula_design(formula, data)
    expect_setequal(design$blueprint$features, colnames(expected))
    expected <- unname(expected[, design$blueprint$features])
    expect_equal(design$x, expected)
    new <- design_newdata(design$blueprint, data[c(9, 2), ], response = TRUE)
    expect_equal(new$x, expected[c(9, 2), ])
    expect_equal(design_newdata(design$blueprint, data[9, ])$x, expected[9, , drop = FALSE])
    expect_equal(new$y, frame[c(9, 2), 1])
    expect_identical(dim(design_newdata(design$blueprint, data[0, ])$x), c(0L, ncol(expected)))
  }
})

test_that("a constant factor does not take the first factor's place, nor is it needed later", {
  data <- mixed_data()
  design <- formula_design(y ~ site + group, cbind(data, site = "here"))
  expect_identical(design$blueprint$features, c("groupp", "groupq", "groupr"))
  expect_identical(design$blueprint$all_features[1], "sitehere")
  expect_identical(design_newdata(design$blueprint, data)$x, design$x)
  kept <- formula_design(y ~ group, data[data$group != "r", ], keep_constant = TRUE)
  expect_identical(design_newdata(kept$blueprint, data)$x, design$x)
})

test_that("weights and subset are found in the data, then where they were written", {
  data <- mixed_data()
  data$b[c(1, 4)] <- NA
  limit <- 0.3
  design <- suppressMessages(formula_design(
    y ~ b, data, rlang::quo(2 * flag), rlang::quo(a > limit), na.exclude
  ))
  chosen <- which(data$flag & data$a > limit)
  expect_identical(design$rows, setdiff(chosen, c(1, 4)))
  expect_identical(unique(design$weights), 2)
  expect_identical(unname(naresid(design$na_action, design$x[, 1])), data$b[chosen])
  expect_refusal(formula_design(y ~ b, data, rlang::quo(nothing)), "formula", "weights")
  expect_identical(xy_design(mtcars, subset = c("Valiant", "Fiat 128"))$rows, c(6L, 18L))
  expect_identical(xy_design(mtcars, subset = -(2:31))$row_names, c("Mazda RX4", "Volvo 142E"))
  expect_refusal(xy_design(mtcars, subset = 30:40), "argument", "subset")
  expect_refusal(xy_design(mtcars, subset = FALSE), "no_rows", "subset")
  expect_refusal(xy_design(mtcars, na.action = identity), "argument", "na.action")
})

test_that("variables are found outside the data, but must be in new data", {
  height <- c(1, 4, 2, 8)
  outcome <- c(2, 3, 5, 7)
  for (formula in list(outcome ~ height, outcome ~ sqrt(height^2))) {
    design <- formula_design(formula)
    expect_identical(design$x, matrix(height))
    expect_identical(design_newdata(design$blueprint, list(height = 3))$x, matrix(3))
    expect_refusal(design_newdata(design$blueprint, data.frame(h = 1:4)), "missing_column")
  }
})

test_that("a blueprint freezes the formula's functions and constants, and holds no environment", {
  data <- mixed_data()
  shift <- 2
  repeated <- function(x, times) if (times == 0) x else repeated(x + shift, times - 1)
  curve <- approxfun(0:1, c(5, 7))
  design <- formula_design(y ~ repeated(a, 2) + curve(a) + splines::ns(b, 2) + I(a * shift), data)
  shift <- 100
  rm(repeated, curve)
  expect_equal(design_newdata(design$blueprint, data[5:6, ])$x, design$x[5:6, ])
  serialize(design$blueprint, NULL, refhook = function(env) fail("It holds an environment."))
})

test_that("formulas that cannot work are refused", {
  data <- mixed_data()
  expect_refusal(formula_design(y ~ a + offset(b), data), "formula", "offset")
  expect_refusal(formula_design(y ~ 1, data), "formula", "no predictors")
  expect_refusal(formula_design(y ~ I(a - mean(a)), data), "formula", "other rows")
  expect_refusal(formula_design(y ~ cut(a, 3), data), "formula", "other rows")
  expect_refusal(formula_design(y ~ log(word), data), "formula", "log\\(word\\)")
  expect_refusal(formula_design(y ~ a + typo, data), "missing_column", "typo")
  expect_refusal(formula_design(y ~ . - typo, data), "missing_column", "typo")
  expect_refusal(formula_design(typo ~ ., data), "missing_column", "typo")
  expect_refusal(formula_design(cbind(y, a) ~ b, data), "response", "2 columns")
  expect_refusal(formula_design(y ~ ., cbind(data, a = 1)), "duplicate_names", "`a`")
})

test_that("a factor inside an expression keeps its training levels", {
  data <- mixed_data()
  design <- formula_design(y ~ as.integer(group) + relevel(group, "r"), data)
  new <- data.frame(group = c("q", "p"))
  expect_identical(design_newdata(design$blueprint, new)$x, design$x[2:1, ])
})

test_that("dates, times and durations are numbers in the units of training", {
  data <- data.frame(
    day = as.Date("2020-01-01") + 0:3, wait = as.difftime(c(1, 2, 4, 3), units = "hours"),
    moment = as.POSIXct("2020-01-01", tz = "UTC") + 86400 * c(3, 1, 2, 0)
  )
  design <- xy_design(data)
  expect_identical(design$x[1, ], c(18262, 1, 18265 * 86400))
  units(data$wait) <- "mins"
  data$day <- as.POSIXct(format(data$day), tz = "UTC")
  data$moment <- as.Date(data$moment)
  expect_equal(design_newdata(design$blueprint, data)$x, design$x)
  data$day <- "2020-01-01"
  expect_refusal(design_newdata(design$blueprint, data), "column_type", "`day` must hold dates")
})

test_that("columns that are no features are refused", {
  refuse <- function(column, kind) {
    expect_refusal(xy_design(data.frame(ok = 1:30, bad = I(column))), kind, "`bad`")
  }
  refuse(paste0("id", 1:30), "identifier")
  refuse(as.list(1:30), "column_type")
  refuse(1:30 + 1i, "column_type")
  refuse(rep(c("2020-01-31", "2020-02-29"), 15), "text_dates")
  refuse(rep(c("$1,200", "\u20ac3"), 15), "text_numbers")
  expect_identical(ncol(xy_design(factor(rep(1:15, 2)))$x), 15L)
  expect_refusal(xy_design(mean), "argument", "`x`")
  expect_refusal(xy_design(list(a = 1:3, b = 1:2)), "length", "`b`")
})

test_that("text is ordered alike in every locale", {
  expect_identical(levels(xy_design(1:4, c("b", "A", "a", "C"))$y), c("a", "A", "b", "C"))
})

test_that("matrices without names are matched by position, and a vector can be a row", {
  x <- cbind(1:4, 9, c(2, 7, 1, 8))
  blueprint <- xy_design(x)$blueprint
  expect_identical(design_newdata(blueprint, data.frame(x))$x, x[, -2])
  expect_identical(design_newdata(blueprint, x[2, ])$x, x[2, -2, drop = FALSE])
  expect_refusal(design_newdata(blueprint, x[, -2]), "missing_column", "2 columns")
  expect_identical(design_newdata(xy_design(1:4)$blueprint, c(5, NA))$usable, c(TRUE, FALSE))
  expect_refusal(design_newdata(blueprint, x, response = TRUE), "response")
  swapped <- formula_design(y ~ b + a, mixed_data())$blueprint
  expect_refusal(design_newdata(swapped, x[, -2]), "missing_column", "no column names")
})

test_that("a clean double matrix is not copied", {
  x <- matrix(runif(20), 10)
  design <- xy_design(x, 1:10)
  expect_identical(rlang::obj_address(design$x), rlang::obj_address(x))
  expect_identical(rlang::obj_address(design_newdata(design$blueprint, x)$x), rlang::obj_address(x))
})

test_that("sparse matrices of any class stay sparse", {
  skip_if_not_installed("Matrix")
  x <- cbind(a = c(0, 1, NA, 0), b = 0, c = 2, d = c(3, 0, 0, 1))
  sparse <- methods::as(Matrix::Matrix(x, sparse = TRUE), "TsparseMatrix")
  design <- suppressMessages(xy_design(sparse))
  expect_s4_class(design$x, "dgCMatrix")
  expect_identical(as.matrix(design$x), x[-3, c("a", "d")])
  expect_identical(design_newdata(design$blueprint, sparse[, 4:1])$x, design$x)
  for (other in list(Matrix::Diagonal(3), Matrix::sparseMatrix(1:3, 1:3))) {
    expect_identical(as.matrix(xy_design(other)$x), diag(3))
  }
  expect_equal(xy_design(Matrix::Matrix(1:4 + 0, 2))$x, matrix(1:4, 2))
  sparse[4, 4] <- Inf
  expect_refusal(xy_design(sparse), "nonfinite", "`d` holds Inf in row 4")
})

test_that("a precomputed kernel loses rows and columns together", {
  gram <- tcrossprod(c(1, 2, NA, 4, 5))
  design <- suppressMessages(xy_design(gram, 1:5, c(0, 1, 1, 1, 1), precomputed = TRUE))
  expect_identical(design$x, tcrossprod(c(2, 4, 5)))
  fold <- design_rows(design, 2:3)
  expect_identical(fold$x, tcrossprod(4:5) + 0)
  expect_identical(design_newdata(fold$blueprint, gram[1, ])$x, cbind(4, 5))
  expect_identical(design_rows(design, 1, 2:3)$x, cbind(8, 10))
  expect_refusal(xy_design(matrix(1:6, 2), precomputed = TRUE), "precomputed", "square")
  expect_refusal(xy_design(matrix(1:4, 2), precomputed = TRUE), "precomputed", "symmetric")
  expect_refusal(xy_design(cbind(c(1, NA), c(NA, 1)), precomputed = TRUE), "precomputed", "NA")
})

test_that("rows are taken from a design and put back in results", {
  fold <- design_rows(xy_design(iris[1:4], iris$Species, 1:150), c(1, 150))
  expect_identical(fold$y, factor(c("setosa", "virginica")))
  expect_identical(fold$weights, c(1, 150))
  expect_identical(restore_rows(fold$y, c(TRUE, FALSE, TRUE)), fold$y[c(1, NA, 2)])
  expect_identical(restore_rows(fold$x, c(FALSE, TRUE, TRUE)), rbind(NA, fold$x))
})

test_that("the response, the loss and `task` settle the task", {
  binary <- xy_design(1:4, c(0, 1, 1, 0))
  expect_refusal(with_task(binary), "task", "0 and 1")
  expect_identical(with_task(binary, loss_hinge())$y, factor(c(0, 1, 1, 0)))
  expect_identical(with_task(binary, loss_epsilon())$task, "regression")
  expect_identical(with_task(binary, task = "classification")$task, "classification")
  expect_refusal(with_task(xy_design(1:4, 1:4), loss_hinge()), "task", "loss_epsilon")
  expect_refusal(with_task(xy_design(1:2, c("a", "b")), task = "regression"), "task")
  expect_refusal(with_task(xy_design(1:4)), "response")
})

test_that("class weights become row weights", {
  y <- factor(c("a", "a", "a", "b"))
  expect_identical(class_row_weights(y, c(b = 5)), c(1, 1, 1, 5))
  expect_equal(class_row_weights(y, "balanced"), c(2, 2, 2, 6) / 3)
  expect_equal(class_row_weights(y, "inverse", c(1, 1, 1, 3)), rep(1, 4))
  expect_identical(class_row_weights(y, c(z = 2, b = 5), declared = "z"), c(1, 1, 1, 5))
  expect_refusal(class_row_weights(y, c(z = 1)), "argument", "z")
  expect_refusal(class_row_weights(y, c(1, 2)), "argument", "named")
  expect_refusal(class_row_weights(1:4, "balanced"), "argument", "classification")
})

test_that("tidy frames drop NULL columns and keep row names", {
  expect_identical(as_tidy_frame(a = c(x = 1, y = 2), b = NULL), tibble::tibble(a = c(1, 2)))
  frame <- augment_frame(mtcars[1:2, 1:2], .fitted = 3:4, .resid = NULL)
  expect_named(frame, c(".rownames", "mpg", "cyl", ".fitted"))
  expect_refusal(augment_frame(mtcars, .fitted = 1:2), "length", "32 rows")
})
