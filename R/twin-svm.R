#' Fit a sparse twin support vector machine
#'
#' `twin_svm()` selects features while it fits a classifier or a regressor that resists outliers and
#' wrong labels. It is the model of "Sparse and robust geometric twin support vector machine via
#' asymmetric RoBoSS loss function" (aRSGTSVM and aRSGTSVR). By default it fits a path of penalties
#' and picks one by cross-validation, so call [set.seed()] first for the same result each time.
#'
#' @section Model:
#' Two planes \eqn{f_k(x) = x'w_k + b_k}, one for each class, minimise
#' \deqn{\mathrm{mean}_i \{c_1 f_{k(i)}(x_i)^2 / 2 + c_2 L(1 - y_i (f_1(x_i) + f_2(x_i)))\}
#'   + \lambda \|w\|_1 + \mathrm{ridge} \|w\|^2 / 2}{
#'   mean(c1 * f_own^2 / 2 + c2 * L(1 - y * (f1 + f2))) + lambda * |w|_1 + ridge * |w|^2 / 2}
#' on the scaled data. The first term holds each plane near its own class, and
#' \eqn{f_1 + f_2} is the decision value. More than two classes are fitted one against one, with one
#' `lambda`.
#'
#' Regression separates the points \eqn{(x, y + \epsilon_1)} from the points
#' \eqn{(x, y - \epsilon_2)}, so each row adds two terms to the mean. The regressor is the surface
#' on which \eqn{f_1 + f_2 = 0}.
#'
#' With a kernel other than the linear one, the features are the centred kernel values against the
#' training rows, or against a random sample of them (see [twin_control()]). The penalty then
#' selects rows.
#'
#' Each part can be switched off: the bounded loss by `loss = loss_squared()`, the first term by
#' `c1 = 0`, and the selection by `lambda = 0`. Two defaults depart from the paper, whose model is
#' `intercept = "penalised"` with `control = twin_control(reach = Inf)`: the intercepts and the
#' coefficients on `y` are not penalised, and the first term levels off for far outliers.
#'
#' @section Classes:
#' A bounded loss gives up a rare class: \eqn{f_1 + f_2} still ranks its rows first, but stays on
#' the common class's side. So the decision values are calibrated on held-out rows, and the
#' intercept is moved to where the two classes are equally probable, after `class_weights`. It stays
#' as the planes have it if you give both a `loss` and a single `lambda`, or
#' `intercept = "penalised"`. Then the sign of \eqn{f_1 + f_2} classifies, as in the paper.
#'
#' @section Errors in the response:
#' With `epsilon = NULL`, the residuals of a few quick fits are measured against the noise at their
#' fitted values, as in [sturdy_svm()]. That sets `epsilon` wide enough for a real tail and for a
#' large effect. Under a bounded loss each row's weight is also multiplied by the probability that
#' it is no error. The default loss would not keep the mean of lopsided residuals, such as those of
#' counts, so for them `loss = NULL` is [loss_hawkeye()], which has its rising arm on both sides.
#'
#' @section Choosing lambda:
#' The loss has local minima, so every fit starts without features and lowers the penalty in short
#' stages. `"cv"` scores the held-out rows by the Brier score of their probabilities, or in
#' regression by a squared error that levels off. It ends an automatic path once that score has
#' stopped falling. `"1se"` takes the largest `lambda` within a standard error of the best score.
#' `"bic"` is the extended Bayesian information criterion on capped errors, and needs one path only.
#' Both keep fewer features. The fit prints a note if its `lambda` is at an end of those tried.
#'
#' Unless a single `lambda` is given, `weights` are relative, and the copies of a row that
#' upsampling makes count as no further evidence.
#'
#' @section Scaling:
#' The predictors are scaled as in [sturdy_svm()]. With `scale = TRUE`, a wild cell is also fitted
#' as if it held its column's mean, with a message. A numeric response is centred on its median and
#' divided by its standard deviation without the errors.
#'
#' @inheritSection sturdy_svm Data
#' @inheritParams sturdy_svm
#' @param loss A differentiable loss from [losses], applied to the margins in both tasks. `NULL` is
#'   [loss_aroboss()], except in a regression with lopsided residuals.
#' @param lambda `NULL` for an automatic path, one non-negative number, or several to choose from.
#' @param select How to choose among the values of `lambda`: `"cv"`, `"1se"` or `"bic"`.
#' @param features A whole number: the number of features wanted, in place of `lambda` and `select`.
#'   The fit has fewer, with a warning, if no more will enter.
#' @param folds The number of folds for cross-validation, at least 2.
#' @param c1 A non-negative number, the weight of each plane's distance from its own class.
#' @param c2 A positive number, the weight of the loss.
#' @param ridge A non-negative number. Above 0, correlated features tend to enter together.
#' @param epsilon For regression, one positive number or two, on the scaled response. Smaller values
#'   discount large residuals sooner. `NULL` takes it from the noise.
#' @param class_weights Positive numbers named by class, or `"balanced"` for weights in inverse
#'   proportion to the classes' sizes.
#' @param intercept `"free"`, or `"penalised"` to add the intercepts and the coefficients on `y` to
#'   the l1 penalty.
#' @param solver `"auto"` takes proximal Newton steps on the features that a screening rule leaves,
#'   or accelerated gradient steps when there are hundreds. `"ipiano"` is the paper's much slower
#'   method, with a fixed step.
#' @param control Tolerances and limits from [twin_control()].
#' @return A list of class `twin_svm`, which [saveRDS()] stores whole. Use it through
#'   [predict()][predict.twin_svm], [coef()][coef.twin_svm], [selected_features()],
#'   [outliers()], [var_imp()],
#'   [summary()][summary.twin_svm], [plot()][plot.twin_svm] and [tidy()][tidy.twin_svm]. These
#'   elements are also of use:
#'   \describe{
#'     \item{`lambda`}{The penalty that was chosen.}
#'     \item{`path`}{A data frame with a row for each penalty: `lambda`, the number of `features`,
#'       the `objective`, the `violation` of its optimality conditions, the solver's `iterations`,
#'       and `cv_error` with `cv_se`, or `bic`.}
#'     \item{`loss`, `kernel`, `epsilon`}{The model, with every parameter that the data chose.}
#'     \item{`sound`}{In regression, the probability that each row is no error, if it was used.}
#'     \item{`converged`}{Whether the chosen fit met the tolerance. If not, there is a warning.}
#'   }
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(100 * 50), 100, dimnames = list(NULL, paste0("x", 1:50)))
#' y <- 2 * x[, 1] - x[, 2] + rnorm(100, sd = 0.3)
#' y[1:10] <- y[1:10] + 25
#' fit <- twin_svm(x, y)
#' fit
#' coef(fit)[1:5]
#' selected_features(twin_svm(x, y, features = 2))
#'
#' flowers <- twin_svm(Species ~ ., iris, select = "bic")
#' table(fitted(flowers), iris$Species)
#' @export
twin_svm <- function(x, ...) UseMethod("twin_svm")

# nolint start: object_name_linter.

#' @rdname twin_svm
#' @export
twin_svm.formula <- function(formula, data = NULL, ..., weights = NULL, subset = NULL,
                             na.action = NULL) {
  spec <- twin_spec(...)
  refuse_precomputed(spec$kernel)
  design <- formula_design(formula, data, rlang::enquo(weights), rlang::enquo(subset), na.action)
  fit_twin(design, spec, light_call(match.call(), "twin_svm"))
}

#' @rdname twin_svm
#' @export
twin_svm.default <- function(x, y, ..., loss = NULL, kernel = kernel_linear(), lambda = NULL,
                             select = "cv", features = NULL, folds = 5, c1 = 0.01, c2 = 1,
                             ridge = 0, epsilon = NULL, weights = NULL, class_weights = NULL,
                             scale = TRUE, intercept = "free", solver = "auto",
                             control = twin_control(), threads = NULL, task = NULL, subset = NULL,
                             na.action = NULL) {
  check_twin_dots(...)
  call <- match.call()
  spec <- do.call(twin_spec, mget(intersect(names(call), twin_options()), environment()))
  design <- xy_design(
    x, if (!missing(y)) y, weights, subset, na.action,
    precomputed = is_precomputed(spec$kernel)
  )
  fit_twin(design, spec, light_call(call, "twin_svm"))
}

# nolint end
