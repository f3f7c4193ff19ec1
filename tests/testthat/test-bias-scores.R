squared_bias <- function(x, sigma) {
  distances <- unname(as.matrix(dist(x))^2)
  (exp(-distances / (2 * sigma^2)) * (distances / sigma^4 - ncol(x) / sigma^2))^2
}

flagged_rows <- function(x, rule, weights = NULL, scale = TRUE) {
  design <- xy_design(x, weights = weights)
  which(downweight_rows(rule, design, learn_scaling(design, scale), 1L)$flagged)
}

test_that("scores equal the formula on every instruction set", {
  withr::local_seed(1)
  in_use <- native_use_instruction_set(native_instruction_sets()[1L])
  withr::defer(native_use_instruction_set(in_use))
  for (set in native_instruction_sets()) {
    native_use_instruction_set(set)
    for (d in c(1, 3, 25)) {
      x <- as.matrix(simulate_leverage(150, d))
      expected <- sqrt(rowMeans(squared_bias(scale(x), sqrt(d))))
      expect_equal(bias_scores(x), expected, tolerance = 1e-11)
      expect_equal(
        bias_scores(x, 0.7, noise_sd = 0.1, scale = FALSE),
        0.01 * sqrt(rowMeans(squared_bias(x, 0.7))),
        tolerance = 1e-11
      )
    }
  }
})

test_that("scores respect weights, units, order, threads, missing rows and sparse input", {
  withr::local_seed(2)
  x <- as.matrix(simulate_leverage(700))
  scores <- bias_scores(x, threads = 1)
  expect_identical(bias_scores(x, threads = 2), scores)
  expect_equal(bias_scores(data.frame(x * 1e-9, constant = 1)), scores)
  expect_equal(bias_scores(x[700:1, ]), rev(scores))
  expect_message(with_gap <- bias_scores(rbind(NA, x)), "Left out 1 row")
  expect_equal(with_gap, c(NA, scores))
  weights <- rep(1:2, 350)
  repeated <- rep(1:700, weights)
  expect_equal(bias_scores(x, weights = weights)[repeated], bias_scores(x[repeated, ]))
  for (rule in list(bias_term(), bias_term(percentile = 10))) {
    expect_identical(
      flagged_rows(x, rule, weights), unique(repeated[flagged_rows(x[repeated, ], rule)])
    )
  }
  x[abs(x) < 1] <- 0
  expect_equal(bias_scores(Matrix::Matrix(x, sparse = TRUE)), bias_scores(x))
})

test_that("sampled scores are close to exact ones, whatever the order of the rows", {
  withr::local_seed(3)
  x <- simulate_leverage(3000)
  sampled <- bias_scores(x, reference = 500)
  expect_equal(sampled, bias_scores(x, reference = Inf), tolerance = 0.03)
  expect_equal(bias_scores(x[3000:1, ], reference = 500), rev(sampled))
})

test_that("the percentile rule is the paper's, and ranks rows whose scores round to a tie", {
  withr::local_seed(4)
  for (n in c(100, 101, 105)) {
    x <- as.matrix(simulate_leverage(n))
    scores <- bias_scores(x)
    lowest <- which(scores < quantile(scores, 0.1))
    expect_identical(flagged_rows(x, bias_term(percentile = 10)), lowest)
  }
  x <- matrix(rnorm(100 * 60), 100)
  expect_lt(diff(range(bias_scores(x, sigma = 1))), 1e-12)
  terms <- squared_bias(scale(x), 1)
  diag(terms) <- 0
  expect_setequal(flagged_rows(x, bias_term(1, percentile = 10)), order(rowSums(terms))[1:10])
})

test_that("the default rule flags isolated rows and their copies, and nothing in clean data", {
  withr::local_seed(5)
  for (d in c(1, 5, 30)) {
    x <- matrix(rnorm(300 * d), 300)
    expect_length(flagged_rows(x, bias_term()), 0L)
    x[1:3, ] <- 9
    x[4, 1] <- 1e12
    expect_identical(flagged_rows(x, bias_term()), 1:4)
  }
  expect_length(flagged_rows(cbind(rep(c(0, 50), c(70, 30))), bias_term(), scale = FALSE), 0L)
})

test_that("rules are checked, set and printed", {
  expect_error(bias_term(percentile = 100), "percentile", class = "sturdysvm_error_argument")
  expect_error(bias_scores(cars, sigma = 0), "sigma")
  expect_error(check_downweight(TRUE), "bias_term")
  expect_identical(set_downweight_parameters(bias_term(2), c(percentile = 5)), bias_term(2, 5))
  expect_identical(downweight_parameters(bias_term(2))[["sigma"]], 2)
  expect_identical(format(bias_term(percentile = 5)), "bias_term(percentile = 5, weight = 0.001)")
  expect_output(print(bias_term()), "Chosen from the data: sigma")
})
