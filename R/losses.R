#' Choosing a loss
#'
#' The loss says what an error costs, and so how hard each row pulls on the fit. A support vector
#' machine minimises `||f||^2 / 2 + cost * sum(weights * loss)`. Under a convex loss a wrong row
#' never stops pulling; under a bounded one it is let go.
#'
#' @section Notation:
#' `f` is the fitted function. The residual `r` of a regression is `y - f(x)`. In classification `y`
#' is -1 or 1, and `z = 1 - y f(x)` is the margin violation, which exceeds 1 for a misclassified
#' row. A loss that serves both tasks takes `v`: that is `z` in classification and `f(x) - y` in
#' regression.
#'
#' A parameter that is `NULL` is chosen from the data, and the fit prints its value. One that is
#' given refers to the scaled response. In regression the choice follows the noise in the residuals:
#' see [sturdy_svm()]. "Default" below means that of a classical fit.
#'
#' @section Comparison:
#' "Zone" marks a zone of small errors that cost nothing, which saves support vectors.
#'
#' | Loss | Task | Convex | Smooth | Bounded | Zone | Use it for |
#' | --- | --- | --- | --- | --- | --- | --- |
#' | [loss_hinge()] | classify | yes | power 2 | | | the classical SVM |
#' | [loss_epsilon()] | regress | yes | power 2 | | yes | the classical SVR |
#' | [loss_nu()] | both | yes | | | yes | the classical SVM, by its share of support vectors |
#' | [loss_squared()] | both | yes | yes | | | clean data, Gaussian noise |
#' | [loss_huber()] | regress | yes | yes | | | moderately heavy tails |
#' | [loss_pinball()] | both | yes | | | optional | feature noise near the boundary |
#' | [loss_quantile()] | regress | yes | | | | quantiles |
#' | [loss_als()] | both | yes | yes | | | expectiles |
#' | [loss_aen()] | both | yes | `p = 1` | | | a blend of pinball and squared |
#' | [loss_baen()] | both | | `p = 1` | yes | | wrong labels; `p = 1` is the default |
#' | [loss_bq()] | both | | | yes | | wrong labels and feature noise |
#' | [loss_bals()] | both | | yes | yes | | expectiles despite outliers |
#' | [loss_bls()] | both | | yes | yes | | Gaussian noise with outliers |
#' | [loss_tipl()] | both | | | yes | yes | lopsided noise with outliers |
#' | [loss_canal()] | regress | | | yes | yes | dropping outliers altogether |
#' | [loss_ramp()] | classify | | | yes | | dropping wrong labels altogether |
#' | [loss_hawkeye()] | regress | | yes | yes | yes | outliers; the default regression |
#' | [loss_roboss()] | classify | | yes | yes | | wrong labels, with a smooth loss |
#' | [loss_aroboss()] | classify | | yes | yes | | wrong labels and feature noise |
#' | [loss_qni()] | regress | | | | yes | outliers that should keep a small pull |
#'
#' [loss_bounded()], [loss_truncated()] and [loss_rescaled()] make any convex loss bounded.
#'
#' @section Rare classes:
#' With a rare class, choose a smooth loss or set `class_weights = "balanced"`. Where one class is
#' the more likely throughout, a loss with a kink, such as the hinge, is least for a constant. Its
#' decision values then rank the rows poorly, and its probabilities stay near the classes' shares.
#'
#' @section Local minima:
#' A robust loss has several local minima. Under the default losses, rounding does not choose among
#' them: fits on different processors agree to 1% of the response's standard deviation. A loss that
#' is cut off sharply, such as [loss_ramp()] or [loss_canal()], has a minimum for each set of rows
#' that it could drop. On dirty data, another processor or order of the rows can then move a few
#' predictions by several standard deviations. Use a smooth loss where that matters.
#'
#' @section Published models:
#' The HawkEye and BAEN papers penalise the intercept: add `intercept = "penalised"` to follow them.
#'
#' | Model | Arguments of `sturdy_svm()` |
#' | --- | --- |
#' | Hinge-SVM, L2-SVM | `loss = loss_hinge()`, `loss_hinge(power = 2)` |
#' | SVR | `loss = loss_epsilon()` |
#' | LS-SVM, LS-SVR | `loss = loss_squared()` |
#' | Pin-SVM, SVQR | `loss = loss_pinball()` |
#' | ALS-SVM | `loss = loss_als()` |
#' | EN-SVM, AEN-SVM | `loss = loss_aen(tau = 0)`, `loss_aen()` |
#' | BAEN-SVM | `loss = loss_baen(), solver = "clipdcd"` |
#' | BQ-SVM, BALS-SVM, BLSSVR | `loss = loss_bq()`, `loss_bals()`, `loss_bls()` |
#' | Ramp SVM | `loss = loss_ramp()` |
#' | Rescaled hinge SVM | `loss = loss_rescaled(loss_hinge())` |
#' | Truncated least squares SVR | `loss = loss_truncated(loss_squared())` |
#' | RoBoSS-SVM | `loss = loss_roboss()` |
#' | HE-LSSVR | `loss = loss_hawkeye(), solver = "adam"` |
#' | BT-SVR | `loss = loss_epsilon(), downweight = bias_term(percentile = 10)` |
#'
#' TIPOSVR is `online_svm(loss = loss_tipl(), method = "ogd")`, and NROR is the same with
#' `loss_canal()`. aRSGTSVM and aRSGTSVR are `twin_svm()`.
#'
#' @family losses
#' @examples
#' loss_baen()
#' plot(loss_hawkeye())
#' @name losses
NULL
