test_inputs("rows with NA are left out and counted", function(model) {
  data <- model$data()
  data$a[3] <- NA
  data$y[c(3, 9)] <- NA
  expect_message(fit <- model$fit(data), "2 rows", class = "sturdysvm_message_missing_values")
  new <- model$data(10)
  model$expect_same(unname(model$predict(fit, new)), model$answers(data[-c(3, 9), ], new))
  expect_output(print(summary(fit)), "2 .*(missing|NA)")
})

test_inputs("na.action and subset are honoured", needs = "subset", function(model) {
  data <- model$data()
  data$b[5] <- NA
  expect_refusal(model$fit(data, na.action = na.fail), "missing_values", "`b`")
  padded <- fitted(suppressMessages(model$fit(data, na.action = na.exclude)))
  # A stream has no prediction for its first row.
  expect_identical(unname(is.na(padded[-1])), 2:80 == 5)
  expect_length(fitted(suppressMessages(model$fit(data, na.action = "na.omit"))), 79)
  new <- model$data(10)
  model$expect_same(model$answers(data, new, subset = 11:80), model$answers(data[11:80, ], new))
})

test_inputs("Inf, NaN and no rows are refused", function(model) {
  data <- model$data()
  for (value in c(Inf, -Inf, NaN)) {
    expect_refusal(model$fit(within(data, b[7] <- value)), "nonfinite", "`b` holds .* row 7")
  }
  expect_refusal(model$fit(data[0, ]), "no_rows")
  expect_refusal(model$fit(within(data, b <- NA)), "no_rows", "`b`")
})

test_inputs("an infinite response is refused", needs = "regression", function(model) {
  expect_refusal(model$fit(within(model$data(), y[2] <- Inf)), "nonfinite", "`y`")
})

test_inputs("lengths that differ are refused", interfaces = "frame", function(model) {
  data <- model$data()
  expect_refusal(model$call(data[1:3], data$y[-1]), "length", "79")
})

test_inputs("one class is refused", needs = c("classification", "batch"), function(model) {
  data <- model$data()
  expect_refusal(model$fit(data[data$y == "up", ]), "one_class", "up")
})

test_inputs("a constant column changes nothing", function(model) {
  data <- within(model$data(), a <- a * 1000)
  new <- within(model$data(10), a <- a * 1000)
  model$expect_same(model$answers(cbind(k = 7, data), cbind(k = 7, new)), model$answers(data, new))
})

test_inputs("only constant columns give a constant", needs = "regression", function(model) {
  data <- data.frame(a = 1, b = 2, y = 5 + rnorm(40) / 10)
  expect_equal(model$answers(data, data[1:3, ]), rep(5, 3), tolerance = 0.05)
})

test_inputs("a constant response is predicted", needs = "regression", function(model) {
  expect_equal(model$answers(within(model$data(), y <- 4.5), model$data(5)), rep(4.5, 5))
})

test_inputs("a response inside the tube gives a constant",
  needs = c("regression", "kernel", "batch"),
  function(model) {
    answers <- model$answers(model$data(), model$data(5), loss = loss_epsilon(100))
    expect_equal(answers, rep(answers[1], 5))
    expect_lt(abs(answers[1]), 4)
  }
)

test_inputs("the tail of a mostly constant or skewed response is learnt",
  needs = c("regression", "kernel"), interfaces = "formula",
  function(model) {
    for (shape in list(function(a) 10 * pmax(a - 1, 0), function(a) exp(2 * a))) {
      data <- within(model$data(300), y <- shape(a))
      new <- within(model$data(200), y <- shape(a))
      expect_lt(sqrt(mean((model$answers(data, new) - new$y)^2)), 0.4 * sd(new$y))
    }
  }
)

test_inputs("one wild value barely matters", needs = c("regression", "robust"), function(model) {
  data <- model$data(200)
  new <- model$data(50)
  clean <- model$answers(data[-4, ], new)
  for (value in c(1e12, -1e200)) {
    expect_equal(model$answers(within(data, y[4] <- value), new), clean, tolerance = 0.05)
    expect_equal(model$answers(within(data, a[4] <- value), new), clean, tolerance = 0.05)
  }
})

test_inputs("units do not matter", needs = "regression", function(model) {
  data <- model$data()
  new <- model$data(10)
  expected <- model$answers(data, new)
  for (unit in list(c(1e-9, 0), c(1e9, 0), c(1, 1e9))) {
    convert <- function(frame, name) replace(frame, name, frame[name] * unit[1] + unit[2])
    model$expect_same(model$answers(convert(data, "a"), convert(new, "a")), expected)
    model$expect_same((model$answers(convert(data, "y"), new) - unit[2]) / unit[1], expected)
  }
})

test_inputs("classes may be held in any way", needs = "classification", function(model) {
  data <- model$data()
  new <- model$data(20)
  expected <- model$answers(data, new)
  expect_gt(mean(expected == new$y), 0.75)
  expect_identical(model$answers(within(data, y <- as.character(y)), new), expected)
  expect_identical(model$answers(within(data, y <- y == "up"), new) == "TRUE", expected == "up")
  unused <- within(data, y <- factor(y, c("down", "never", "up")))
  expect_identical(as.character(model$answers(unused, new)), as.character(expected))
  lone <- within(data, y <- replace(as.character(y), 1, "lone"))
  expect_gt(mean(as.character(model$answers(lone, new)) == new$y), 0.75)
})

for (task in c("regression", "classification")) {
  scores <- function(model, data, new, ...) {
    fit <- model$fit(data, ...)
    unname(if (is.factor(data$y)) model$predict(fit, new, "decision") else model$predict(fit, new))
  }

  test_inputs(paste("row order does not matter in", task), needs = c(task, "batch"), \(model) {
    data <- model$data()
    new <- model$data(10)
    model$expect_same(scores(model, data[order(-data$a), ], new), scores(model, data, new))
  })

  test_inputs(paste("weights count rows in", task), needs = c(task, "weights", "batch"), \(model) {
    data <- model$data()
    data$b[1] <- 1e6
    new <- model$data(10)
    weights <- rep_len(c(0, 1, 2, 1), 80)
    repeated <- data[rep(1:80, weights), ]
    answers <- function(data, ...) rlang::exec(scores, model, data, new, ..., !!!model$fixed_cost)
    model$expect_same(answers(data, weights = weights), answers(repeated))
  })

  test_inputs(paste("conflicting duplicates converge in", task), needs = task, function(model) {
    data <- model$data(30)
    data <- rbind(data, data, within(data, y <- rev(y)))
    expect_no_warning(answers <- model$answers(data, data))
    expect_false(anyNA(answers))
  })
}

test_inputs("invalid weights are refused", needs = "weights", function(model) {
  data <- model$data()
  expect_refusal(model$fit(data, weights = c(1, -2, rep(1, 78))), "weights", "-2 in row 2")
  expect_refusal(model$fit(data, weights = 1:3), "length", "weights")
  expect_refusal(model$fit(data, weights = rep(0, 80)), "no_rows", "weights")
})

test_inputs("a misspelt argument is refused", needs = "kernel", function(model) {
  data <- model$data()
  expect_refusal(model$fit(data, C = 100), "argument", "cost")
  expect_refusal(model$fit(data, sigma = 1), "argument", "gamma")
  expect_refusal(model$fit(data, kernal = 1), "argument", "kernel")
})

test_inputs("numbers read as text are refused", interfaces = named_interfaces, function(model) {
  data <- model$data()
  expect_refusal(model$fit(within(data, y <- as.character(1:20 / 4))), "text_numbers", "`y`")
  texts <- list(paste0(1:80, ",5"), paste0("1,", 201:280), paste0(1:80, "%"), c(1:79 / 4, "n/a"))
  for (text in texts) {
    expect_refusal(model$fit(within(data, b <- text)), "text_numbers", "`b`.*(1,5|1,201|%|n/a)")
    expect_refusal(model$fit(within(data, b <- factor(text))), "text_numbers", "`b`")
    expect_refusal(model$fit(within(data, y <- text)), "text_numbers", "`y`")
  }
})

test_inputs("any container and any names work", function(model) {
  data <- model$data()
  data[1:3] <- lapply(data[1:3], function(column) as.integer(100 * column))
  expected <- model$answers(within(data, a <- as.double(a)), data)
  model$expect_same(model$answers(tibble::as_tibble(data), tibble::as_tibble(data)), expected)
  names(data)[1:2] <- c("net income", "\u00e2ge")
  model$expect_same(model$answers(data, data), expected)
  expect_refusal(model$predict(model$fit(data), data[-1]), "missing_column", "net income")
  expect_length(model$answers(data[c(1, 4)], data[1:5, c(1, 4)]), 5)
})

test_inputs("a data.table works", interfaces = "formula", function(model) {
  skip_if_not_installed("data.table")
  data <- with_groups(model$data())
  table <- data.table::as.data.table(data)
  expected <- model$answers(data, data)
  model$expect_same(model$answers(table, table), expected)
  model$expect_same(predict(model$call(table[, -4], table[, 4]), table), expected)
})

test_inputs("a sparse matrix works", needs = "sparse", interfaces = "matrix", function(model) {
  skip_if_not_installed("Matrix")
  data <- within(model$data(), b[b < 0.5] <- 0)
  sparse <- Matrix::Matrix(as.matrix(data[1:3]), sparse = TRUE)
  fit <- model$call(sparse, data$y)
  model$expect_same(predict(fit, sparse), model$answers(data, data))
  model$expect_same(predict(fit, data), predict(fit, sparse))
})

test_inputs("25,000 columns work", needs = "wide", interfaces = "formula", function(model) {
  data <- cbind(model$data(12), matrix(rnorm(12 * 25000), 12))
  expect_false(anyNA(model$answers(data, data)))
})

test_inputs("extreme parameters end without NaN",
  needs = "kernel", interfaces = "matrix",
  function(model) {
    data <- within(model$data(40), a <- 1000 * a)
    settings <- list(
      list(cost = 1e12), list(kernel = kernel_rbf(1e-12)), list(kernel = kernel_rbf(1e12)),
      list(kernel = kernel_polynomial(5, 1, 1), scale = FALSE)
    )
    for (setting in settings) {
      answers <- suppressWarnings(
        do.call(model$answers, c(list(data, data), setting)),
        classes = "sturdysvm_warning_convergence"
      )
      expect_true(all(is.finite(answers)))
    }
  }
)

test_inputs("too many dummy columns are refused", interfaces = "formula", function(model) {
  data <- model$data(4000)
  data[1:3] <- lapply(1:3, function(j) sample(gl(2000, 2)))
  expect_refusal(model$call(y ~ a:b:c, data), "memory", "GB")
})

test_inputs("a newcomer's slips name their remedy", interfaces = "frame", function(model) {
  data <- model$data()
  expect_refusal(model$call(data, y ~ .), "response", "before the data")
  expect_refusal(model$fit(data, loss = "huber"), "argument", "loss = loss_huber")
  expect_refusal(model$fit(data, nu = 0.5), "argument", "The arguments are")
  expect_refusal(model$fit(cbind(data, empty = NA)), "no_rows", "`empty`.*Leave that column out")
})
