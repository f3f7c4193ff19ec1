# Irrational steps keep the grid off every kink.
arguments <- seq(-5, 5, by = sqrt(2) / 37)

test_that("the cases cover every exported loss", {
  covered <- vapply(loss_cases(), function(case) case$loss$label, "")
  # loss_nu() is no fixed function of the error, and has its own tests.
  expect_setequal(c(covered, "loss_nu"), loss_labels())
})

for (case in loss_cases()) {
  test_that(paste(format(case$loss), "has the value, derivatives and traits of its formula"), {
    curve <- loss_curve(case$loss, arguments)
    difference <- function(f) (f(arguments + 1e-6) - f(arguments - 1e-6)) / 2e-6
    expect_equal(curve$value, case$value(arguments))
    expect_equal(curve$slope, difference(case$value), tolerance = 1e-7)
    expect_equal(
      curve$curvature, difference(function(v) loss_curve(case$loss, v)$slope),
      tolerance = 1e-6
    )
    traits <- loss_traits(case$loss)[c("convex", "smooth", "bounded", "insensitive")]
    expect_setequal(names(Filter(isTRUE, traits)), case$traits)
    expect_true(all(is.finite(unlist(loss_curve(case$loss, c(-1e12, 0, 1e12))[1:4]))))
  })

  test_that(paste(format(case$loss), "prints as its own call"), {
    expect_identical(eval(str2lang(format(case$loss))), case$loss)
    expect_identical(set_loss_parameters(case$loss, loss_parameters(case$loss)), case$loss)
    expect_output(print(case$loss), case$loss$formula, fixed = TRUE)
  })
}

test_that("every loss settles its open parameters to values that its constructor accepts", {
  for (task in both_tasks) {
    for (label in losses_for(task)) {
      settled <- loss_curve(example_loss(label), 0, task)$loss
      expect_false(anyNA(loss_parameters(settled)))
      rebuilt <- set_loss_parameters(example_loss(label), loss_parameters(settled))
      expect_identical(loss_parameters(rebuilt), loss_parameters(settled))
    }
  }
})

test_that("open parameters make room for the given ones", {
  for (loss in list(loss_canal(delta = 0.05), loss_qni(t = 0.05), loss_qni(theta = 9),
                    loss_qni(t = 1, theta = 1.9))) {
    settled <- loss_parameters(loss_curve(loss, 0)$loss)
    expect_identical(loss_parameters(set_loss_parameters(loss, settled)), settled)
  }
})

test_that("the aR loss is no steeper than its known bound, and reaches it", {
  slope <- loss_curve(loss_aroboss(2, 1.5, 0.9), seq(-4, 4, by = 1e-4))$slope
  expect_equal(max(slope), 1.5 * 2 / exp(1), tolerance = 1e-6)
  expect_equal(max(-slope), 3 * 0.9 * 1.5 * sqrt(12) / (2 * exp(1.5)), tolerance = 1e-6)
})

test_that("the quadratic non-convex loss is smooth only where its slopes meet", {
  expect_true(loss_traits(loss_qni(0.1, 1.1, 2))$smooth)
  expect_false(loss_traits(loss_qni(0.1, 1.1, 1.9))$smooth)
})

test_that("parameters are read and set under the constructor's names", {
  expect_identical(loss_parameters(loss_canal(0.1)), c(epsilon = 0.1, delta = NA))
  expect_identical(set_loss_parameters(loss_baen(p = 1), list(eta = 2)), loss_baen(1, eta = 2))
  expect_identical(
    set_loss_parameters(loss_bounded(loss_huber(), 2), c(theta = 3, eta = NA)),
    loss_bounded(loss_huber(3))
  )
  expect_identical(format(loss_bls(lambda = NULL)), "loss_bls(lambda = NULL)")
  expect_output(print(loss_hawkeye(a = 1)), "Chosen from the data: epsilon, lambda")
  expect_error(set_loss_parameters(loss_canal(), c(tau = 2)), "no parameter `tau`")
  expect_error(set_loss_parameters(loss_baen(), c(p = 2)), "`p`")
})

test_that("bad parameters are refused by name", {
  refused <- function(call, text) expect_error(call, text, class = "sturdysvm_error_argument")
  refused(loss_hinge(3), "power")
  refused(loss_epsilon(-1), "epsilon")
  refused(loss_quantile(1), "prob")
  refused(loss_hawkeye(a = "1"), "`a`")
  refused(loss_tipl(epsilon = 1, delta = 1), "delta")
  refused(loss_qni(0.1, 1, 2), "theta")
  refused(loss_bounded(), "`h`")
  refused(loss_truncated(loss_hinge), "add brackets")
  refused(loss_rescaled(loss_ramp()), "convex")
  refused(check_loss("hinge"), "loss_hinge")
  refused(check_loss_task(loss_hinge(), "regression"), "loss_hawkeye")
  refused(check_loss_task(loss_aen(tau = 0), "regression"), "for classification")
})

test_that("plot draws the loss and leaves the device as it was", {
  withr::local_pdf(NULL)
  curves <- plot(loss_huber(1), xlim = c(0, 3), col = "red")
  expect_equal(curves$slope, pmin(curves$v, 1))
  expect_identical(graphics::par("mfrow"), c(1L, 1L))
  expect_error(plot(loss_huber(), xlim = 1), "xlim")
})
