#' The nu formulation of the classical losses
#'
#' `loss_nu()` gives nu-classification and nu-regression, as in `e1071::svm()`. At most the share
#' `nu` of the rows lie inside the margin or outside the tube, and at least that share are support
#' vectors.
#'
#' In classification the loss is [loss_hinge()], and `nu` takes the place of `cost`, which then has
#' no effect. `nu` can be at most twice the smaller class's share of the rows, in every pair of
#' classes. It must also allow for the rows that no margin can separate. Either limit gives an error
#' that states it.
#'
#' In regression the loss is [loss_epsilon()], and `nu` takes the place of `epsilon`. The `cost`
#' keeps its meaning.
#'
#' The loss is convex, so wrong rows pull on the fit. It serves [sturdy_svm()] and [tune_svm()].
#'
#' @param nu A number above 0 and at most 1.
#' @return A loss, of class `sturdy_loss`.
#' @family losses
#' @examples
#' fit <- sturdy_svm(Species ~ ., iris, loss = loss_nu(0.2))
#' length(fit$support)
#'
#' # The model of e1071::svm(dist ~ speed, cars, type = "nu-regression")
#' sturdy_svm(dist ~ speed, cars, loss = loss_nu(), cost = 1, scale = "sd")
#' @export
loss_nu <- function(nu = 0.5) {
  new_loss(
    "nu", list(nu = check_nu(nu)), both_tasks,
    "max(z, 0) or max(|r| - epsilon, 0), with a share nu of the rows as support vectors"
  )
}

check_nu <- function(nu) check_number(nu, 0, 1, open = "min")

is_nu_loss <- function(loss) "nu" %in% names(loss$parameters)

# Only the batch solvers search for what nu leaves open. `where` completes the message.
refuse_nu_loss <- function(loss, where) {
  if (is_nu_loss(loss)) {
    stop_sturdy("argument", c(
      "{.fn loss_nu} cannot be used {where}.",
      i = "Use {.fn loss_hinge} or {.fn loss_epsilon}."
    ))
  }
  loss
}
