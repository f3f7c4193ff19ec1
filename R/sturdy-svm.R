#' Fit a support vector machine that resists dirty data
#'
#' `sturdy_svm()` fits a kernel machine for regression or classification. Given only the data, it
#' learns the kernel and the cost by itself, sets aside responses that are errors, and reports its
#' error on held-out rows. With [loss_hinge()] or [loss_epsilon()] it is the ordinary support vector
#' machine of `e1071::svm()`.
#'
#' The fit minimises
#' \deqn{\frac{1}{2} \|f\|^2 + \mathrm{cost} \sum_i w_i L(v_i)}{|f|^2 / 2 + cost * sum(w * L(v))}
#' where \eqn{v} is \eqn{f(x) - y} in regression and \eqn{1 - y f(x)} in classification, on the
#' scaled data. More than two classes are fitted one against one. The class with the most votes
#' wins, and a tie goes to the larger sum of decision values. A decision value within the solver's
#' tolerance of 0 votes for the earlier level, so that rounding decides no class.
#'
#' @section Automatic and classical fits:
#' If you name none of `loss`, `kernel`, `cost` and `solver`, the fit is automatic. It uses
#' [kernel_learned()], whose help page says what is learnt and how. An automatic classifier always
#' has probabilities.
#'
#' If you name any of the four, the fit is classical, and the others take fixed defaults: the RBF
#' kernel, [loss_hawkeye()] at a cost of 3 in regression, and `loss_baen(p = 1)` at a cost of 1 in
#' classification. A classical fit is far quicker, and usually needs [tune_svm()] to be accurate.
#'
#' @section Errors in the response:
#' In regression, each residual is compared with the noise of the rows that have a similar fitted
#' value. A real tail thins out steadily, however skewed or heavy it is. Errors lie beyond a valley,
#' where there are few residuals. So the fit finds errors that are large beside the noise, even if
#' they are small beside the response, and it keeps counts, claims and other long tails.
#'
#' Rows beyond a valley are kept all the same if they fill a range of one predictor or a level of a
#' factor, or if they form a second mode that the fitted values foretell. Up to about 40% of the
#' rows can be errors. An error that lands within a real tail cannot be told from it.
#'
#' A robust loss takes its open parameters from this: it lets go before the errors, and otherwise
#' reaches far enough into a lopsided tail to keep the mean. A convex loss lets go of nothing.
#'
#' Wrong labels are different, since they cannot be told from real uncertainty. A bounded loss
#' limits their pull, and `outliers(fit, all = TRUE)` ranks the labels that are most in doubt.
#'
#' @section Data:
#' A factor, character or logical response means classification, and a numeric one regression. A
#' numeric response with two values needs `task`, or a loss that serves one task only.
#'
#' Factors are coded as in e1071, and their indicator columns are not scaled. Constant columns are
#' ignored. Rows with `NA` are left out with a message. With `na.action = na.pass`, rows with
#' missing predictors are kept, and predicted too. Each gap is then filled with the value that the
#' other columns suggest, and each variable with gaps gets an indicator column such as
#' `age_missing`. `Inf` and `NaN` are errors.
#'
#' @section Scaling:
#' `scale = TRUE` centres each column on its mean and divides it by its standard deviation, leaving
#' out of both any wild cells that lie far beyond the rest. A column of two values is mapped to 0
#' and 1, as a factor's indicators are. Other clean columns are scaled exactly as by `"sd"`.
#'
#' The response is centred, and divided by its standard deviation. A robust loss leaves the errors
#' out of that, and a convex one leaves out only values that would inflate it tenfold. Parameters
#' that you give, such as `epsilon`, refer to the scaled data.
#'
#' @section Solvers:
#' `"smo"` solves the dual by sequential minimal optimisation on working sets, and reweights the
#' rows round after round for a robust loss. `"newton"` takes preconditioned Newton steps on the
#' objective itself, and needs a loss without a kink. `"auto"` takes `"newton"` where it applies.
#' Both keep kernel values only for wide data, within `cache_mb` of [svm_control()].
#'
#' Two slower solvers follow the papers. `"clipdcd"` is `"smo"` moving one coefficient at a time,
#' the one whose clipped step gains most. It implies `intercept = "penalised"`. `"adam"` takes
#' stochastic steps on batches of 32 rows, and needs a differentiable loss. It stops when its steps
#' no longer move the fit, which is near the optimum but not at it. Its batches follow a fixed seed.
#'
#' A robust loss has several local minima. The fit starts from a convex one that ignores rows of
#' high leverage. A linear regression on up to 40 columns first searches subsets of the rows, as
#' `robustbase::lmrob()` does, so that a cluster of such rows cannot tilt it.
#'
#' @section Probabilities:
#' With `probability = TRUE`, a sigmoid is fitted to each pair of classes' decision values from
#' five-fold cross-validation, and the pairs are coupled into one probability per class. The folds
#' are random: [set.seed()] reproduces them. A learned kernel needs no folds, because it has
#' leave-one-out values. The probabilities are those of the label as it was
#' recorded, whatever the `class_weights`. The predicted class is the one whose probability times
#' its class weight is largest.
#'
#' @section Large data:
#' With [kernel_linear()], `"auto"` finds the slopes directly, in time proportional to the rows. It
#' takes Newton steps, or on wide sparse data sweeps over the rows. For word counts and the like,
#' `scale = FALSE` is usually both better and much quicker, since scaling inflates rare columns.
#'
#' A sparse `Matrix` stays sparse under every kernel, and gives the same model as its dense copy.
#'
#' The automatic fit chooses for itself how to fit large data: see [kernel_learned()].
#'
#' For other kernels the time of an exact fit grows with the square of the rows, and a message says
#' when it will be long. `rank = m` restricts the function to the kernels of at most `m` landmark
#' rows, which is the Nystrom approximation. Every row still counts in the loss. Time and memory
#' then grow in proportion to the rows, and the model has only the landmarks as support vectors, so
#' it is quick to predict from.
#' Landmarks are drawn where those before explain the kernel least,
#' without random numbers. Try 1000, and raise it if the error on held-out rows still falls: a
#' narrow kernel needs more. Below about 100,000 rows the exact fit is usually quicker.
#'
#' @param formula A formula such as `y ~ .`.
#' @param data A data frame with the variables of `formula`.
#' @param x The predictors: a numeric matrix, a data frame or a sparse `Matrix`. With
#'   [kernel_precomputed()], the square kernel matrix.
#' @param y The response: a vector or factor with one value per row of `x`.
#' @param ... For the formula method, the arguments of the default method. Anything else is an
#'   error.
#' @param loss A loss from [losses], or `NULL`.
#' @param kernel A kernel from [kernels], [kernel_learned()], or `NULL`.
#' @param cost A positive number, the weight of the loss against smoothness, or `NULL`. The section
#'   on automatic and classical fits says what `NULL` means for these three.
#' @param weights Non-negative numbers, one per row. A weight of 0 deletes the row. If `cost` is
#'   given, a weight of 2 is the same as repeating the row. If not, the weights are divided by their
#'   mean, so only their ratios matter. With a formula it may name a column of `data`.
#' @param class_weights Positive numbers named by class, which multiply the cost, or `"balanced"`
#'   for weights in inverse proportion to the classes' sizes. An automatic fit applies them to its
#'   probabilities when it chooses a class, and not to the cost.
#' @param downweight `NULL`, or a rule from [bias_term()] that lowers the weight of isolated rows.
#' @param scale `TRUE` for robust scaling, `"sd"` for the mean and standard deviation, or `FALSE`.
#' @param intercept `"free"`, or `"penalised"` to add half its square to the objective.
#' @param probability `TRUE` to calibrate class probabilities, which takes a classical fit five
#'   more fits.
#' @param rank `NULL` for the exact fit, or a whole number up to 5000: the most support vectors that
#'   the model may have. See the section on large data.
#' @param solver `"auto"`, `"smo"`, `"newton"`, `"clipdcd"` or `"adam"`.
#' @param control Tolerances and limits from [svm_control()].
#' @param threads A whole number. `NULL` takes what [parallelly::availableCores()] and
#'   [RcppParallel::setThreadOptions()] allow, or 1 in a parallel worker. Results do not depend on
#'   it.
#' @param task `"regression"`, `"classification"`, or `NULL` to follow the response.
#' @param subset A logical or index vector that selects rows. With a formula it may use the columns
#'   of `data`.
#' @param na.action [na.omit()], [na.exclude()], [na.fail()] or [na.pass()]. `NULL` follows
#'   `getOption("na.action")`.
#' @return A list of class `sturdy_svm`, which [saveRDS()] stores whole. Use it through
#'   [predict()][predict.sturdy_svm], [summary()][summary.sturdy_svm], [coef()][coef.sturdy_svm],
#'   [fitted()], [residuals()], [outliers()] and [plot()][plot.sturdy_svm]. These elements are
#'   also of use:
#'   \describe{
#'     \item{`loss`, `kernel`, `cost`}{The model, with every parameter that the data chose.}
#'     \item{`y_center`, `y_scale`, `scaling`}{The scaling of the response and the predictors.}
#'     \item{`support`}{The positions of the support vectors in the data.}
#'     \item{`trust`}{For each row used, the share of its weight that the loss left it.}
#'     \item{`training`}{What a classical fit needs to cross-validate itself later. Set it to `NULL`
#'       before you save a model that only has to predict.}
#'     \item{`converged`}{Whether the solver reached its tolerance. If not, there is a warning.}
#'   }
#' @examples
#' dirty <- cars
#' dirty$dist[c(5, 20)] <- 900
#' fit <- sturdy_svm(dist ~ speed, dirty)
#' summary(fit)
#' predict(fit, data.frame(speed = c(10, 20)))
#'
#' flowers <- sturdy_svm(iris[1:4], iris$Species, loss = loss_hinge(), cost = 10)
#' table(fitted(flowers), iris$Species)
#' @export
sturdy_svm <- function(x, ...) UseMethod("sturdy_svm")

# nolint start: object_name_linter.

#' @rdname sturdy_svm
#' @export
sturdy_svm.formula <- function(formula, data = NULL, ..., weights = NULL, subset = NULL,
                               na.action = NULL) {
  spec <- automatic_spec(...)
  refuse_precomputed(spec$kernel)
  design <- formula_design(formula, data, rlang::enquo(weights), rlang::enquo(subset), na.action)
  fit_machine(design, spec, light_call(match.call(), "sturdy_svm"))
}

#' @rdname sturdy_svm
#' @export
sturdy_svm.default <- function(x, y, ..., loss = NULL, kernel = NULL, cost = NULL,
                               weights = NULL, class_weights = NULL, downweight = NULL,
                               scale = TRUE, intercept = "free", probability = FALSE,
                               rank = NULL, solver = "auto", control = svm_control(),
                               threads = NULL, task = NULL, subset = NULL, na.action = NULL) {
  check_svm_dots(...)
  call <- match.call()
  spec <- do.call(automatic_spec, mget(intersect(names(call), svm_options()), environment()))
  design <- xy_design(x, y, weights, subset, na.action, precomputed = is_precomputed(spec$kernel))
  fit_machine(design, spec, light_call(call, "sturdy_svm"))
}

# nolint end

# The call without the data that do.call() puts in it, or a formula's environment.
light_call <- function(call, name) {
  call[[1L]] <- as.name(name)
  for (i in seq_along(call)[-1L]) {
    if (is.call(call[[i]])) {
      attributes(call[[i]]) <- NULL
    } else if (is.function(call[[i]]) || utils::object.size(call[[i]]) > 2000) {
      call[[i]] <- as.name(paste0("<", class(call[[i]])[1L], ">"))
    }
  }
  call
}
