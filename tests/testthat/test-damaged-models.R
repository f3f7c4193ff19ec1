skip_if_not_installed("Matrix")
cases <- damage_cases()

test_that("random damage to a model's fields never crashes R", {
  withr::local_seed(1)
  for (name in names(cases)) {
    fit <- cases[[name]]$fit
    rows <- cases[[name]]$rows
    sound <- use_damaged(fit, rows)
    expect_false(sound[1L], label = name)
    noticed <- 0L
    for (path in sample(field_paths(fit), 100L, replace = TRUE)) {
      damage <- damages[[sample.int(length(damages), 1L)]]
      broken <- tryCatch(suppressWarnings(damaged(fit, path, damage)), error = function(e) fit)
      noticed <- noticed + !identical(use_damaged(broken, rows), sound)
    }
    expect_gt(noticed, 0L, label = name)
  }
})

test_that("the error names the part that is damaged", {
  expect_damaged <- function(name, part, change) {
    fit <- cases[[name]]$fit
    eval(substitute(change))
    expect_refusal(predict(fit, cases[[name]]$rows), "format", paste("damaged.*", part))
  }
  expect_damaged("votes", "support vectors", fit$machines[[1]]$rows[1] <- 1000L)
  expect_damaged("votes", "support vectors", fit$vectors <- fit$vectors[, -1])
  expect_damaged("sparse", "support vectors", fit$vectors@i[1] <- 1000L)
  expect_damaged("sparse", "sparse matrix", fit$vectors@x <- 1)
  expect_damaged("votes", "coefficients", fit$machines[[2]]$coef[1] <- NA)
  expect_damaged("linear", "coefficients", fit$machines[[1]]$slopes <- 1)
  expect_damaged("votes", "classes", fit$levels <- letters)
  expect_damaged("votes", "kernel", fit$kernel$parameters[["gamma"]] <- -1)
  expect_damaged("learned", "learned kernel", fit$kernel$mixture$columns[1] <- 100L)
  expect_damaged("classes", "calibration", fit$calibration <- fit$calibration[, -1])
  expect_damaged("twin", "scaling", fit$scaling$scale <- 1)
  expect_damaged("online", "columns", fit$blueprint$indicator <- TRUE)
  expect_damaged("one_class", "format number", fit$format <- NULL)
})

test_that("damaged training rows are not trained on again", {
  fit <- cases$votes$fit
  fit$y <- fit$y[-1]
  expect_refusal(outliers(fit), "format", "training rows")
  fit <- cases$sparse$fit
  fit$training$x@i[1] <- 1000L
  expect_refusal(outliers(fit), "format", "training rows")
})

test_that("orders are refused from a tracker whose covariance is damaged", {
  fit <- cases$tracker$fit
  fit$local_risk$covariance[1, 2] <- 1e5
  expect_refusal(orders(fit, cases$tracker$rows, cash = 1e5), "format", "covariance")
})
