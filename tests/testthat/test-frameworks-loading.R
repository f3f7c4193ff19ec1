# The other framework tests load sturdysvm first. These start a new process, as a worker does.
skip_on_cran()
skip_if_not_installed("callr")

test_that("loading sturdysvm loads no framework", {
  loaded <- callr::r(function() {
    loadNamespace("sturdysvm")
    loadedNamespaces()
  })
  expect_length(intersect(loaded, c("caret", "mlr3", "paradox", "parsnip")), 0)
})

test_that("a process that loaded the frameworks first can fit, and use models from elsewhere", {
  skip_if_not_installed("parsnip", "1.0.0")
  skip_if_not_installed("mlr3", "1.0.0")
  fit <- parsnip::fit(parsnip::svm_rbf("regression", "sturdysvm"), dist ~ speed, cars)
  sent <- lapply(list(fit = fit, learner = mlr3::lrn("regr.sturdysvm")), serialize, NULL)
  answers <- callr::r(function(sent) {
    task <- mlr3::as_task_regr(cars, target = "dist")
    loadNamespace("parsnip")
    list(
      stats::predict(unserialize(sent$fit), cars)$.pred,
      unserialize(sent$learner)$train(task)$predict(task)$response,
      mlr3::lrn("regr.sturdysvm")$train(task)$predict(task)$response
    )
  }, list(sent))
  expect_equal(answers, rep(list(unname(fitted(sturdy_svm(dist ~ speed, cars)))), 3))
})
