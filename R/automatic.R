#' A kernel that is learnt from the data
#'
#' `kernel_learned()` asks [sturdy_svm()] to learn which variables matter, on what scale each acts,
#' and how smooth the function is. It is what `sturdy_svm()` uses when you name none of `loss`,
#' `kernel`, `cost` and `solver`. Name it yourself to have the same learning under a loss or a cost
#' of your choice.
#'
#' @section What is learnt:
#' The kernel is a weighted sum of four ordinary ones:
#'
#' | Part | Kernel | Suits |
#' | --- | --- | --- |
#' | straight | linear | trends |
#' | smooth | RBF | smooth curves and interactions |
#' | rough | Laplace | local detail |
#' | stepwise | a product of one Laplace kernel per column | thresholds, as in a tree |
#'
#' Each part sees a column through a rising curve of its own. A steep curve gives the column much
#' weight, and a level one drops it. The curve can also spread out a skewed column, or put a step
#' where the response changes. Values far beyond the rest of a column are drawn in, so a wild cell
#' counts as merely a large one. The columns are always scaled, whatever `scale` says.
#'
#' The curves, the parts' weights and the cost are chosen together, by how well each row is
#' predicted from the rows before it. This is the marginal likelihood of a Gaussian process, with
#' normal noise for numbers and a probit link for classes. A prior keeps a small table from bending
#' the curves much. For classes the cost is then refined by leave-one-out predictions. No random
#' numbers are drawn, and the order of the rows plays no part.
#'
#' `print()` gives each part's share of the fitted function's variance as the fit's shape.
#'
#' The result is one ordinary machine. Left open, its loss is [loss_hawkeye()] in regression. In
#' classification it is [loss_bls()] or [loss_roboss()], whichever predicts held-out rows better.
#'
#' @section Errors in the response:
#' While it learns, a regression judges each row's held-out residual by the noise model that
#' [sturdy_svm()] describes. Rows that are errors do not shape the kernel. Under a robust loss they
#' also get a weight of 0 in the machine, and [outliers()] lists them. Under a convex loss the
#' machine is fitted to all the rows.
#'
#' @section Held-out predictions:
#' The fit keeps a leave-one-out prediction for every row. Its printed error, its probabilities,
#' its intervals and its outliers come from those, at no further cost. Exact copies of a row are
#' left out together. The kernel itself has seen the rows, so the held-out error is a little too
#' hopeful, most of all on a table with few rows for its columns.
#'
#' @section Large and wide data:
#' The kernel is learnt on blocks of neighbouring or random rows, drawn at first from 8,192 distinct
#' rows and then from up to 65,536. A rare class keeps all of its rows in these samples.
#'
#' The machine is then fitted to every row. It is exact up to some
#' tens of thousands of rows, fewer if there are many columns. Beyond that it keeps 2,000 landmark
#' rows, unless you give a `rank`. A table of few distinct rows is fitted exactly at any length.
#'
#' With more than 400 columns, only those that are clearly related to the response get curves, 100
#' at most. A fifth part, an RBF kernel of all the columns, covers the rest and keeps sparse data
#' sparse.
#'
#' @return A kernel, of class `sturdy_kernel`. One that is taken from a fit is learnt afresh when it
#'   is used again.
#' @seealso [kernels] for the fixed kernels, and [var_imp()] for what a fit relies on.
#' @examples
#' sturdy_svm(mag ~ ., quakes)
#'
#' # The same learning, for the upper decile.
#' sturdy_svm(mag ~ ., quakes, kernel = kernel_learned(), loss = loss_quantile(0.9))
#' @export
kernel_learned <- function() new_kernel("learned")

# The losses that an automatic fit chooses from, the usual one first. Their bounds are wide, since a
# tight one costs accuracy on noisy labels. A two-sided loss learns more from few rows, and keeps a
# pair's machine modest on the other classes. For two classes and thousands of rows a one-sided one
# does better, by spending its detail near the boundary.
automatic_losses <- function(task, rows = 0, classes = 0) {
  if (task == "regression") {
    return(list(loss_hawkeye(epsilon = 0)))
  }
  losses <- list(loss_bls(eta = 0.05), loss_roboss(a = 0.3))
  if (classes == 2L && rows > 5000) rev(losses) else losses
}

# The core learns a weight for each of so many columns.
max_mapped_columns <- 400L

# In wider data most columns keep the weight that scaling gives them. The small sd of one that is
# mostly zero, such as the count of a rare word, would inflate it, so it takes its usual entry.
scaling_to_learn_on <- function(design, threads) {
  x <- design$x
  scaling <- learn_scaling(design, TRUE, threads)
  if (ncol(x) > max_mapped_columns) {
    sums <- if (isS4(x)) Matrix::colSums else colSums
    filled <- sums(x != 0)
    rare <- filled > 0 & filled < nrow(x) / 2
    scaling$scale[rare] <- pmax(scaling$scale, sums(abs(x)) / filled)[rare]
  }
  scaling
}

# A function for native_train() that shows a status line once a fit has taken two seconds.
learning_progress <- function(rows, env = parent.frame()) {
  if (!getOption("progressr.enable", interactive())) {
    return(NULL)
  }
  bar <- cli::cli_progress_bar(
    format = "{cli::pb_spin} {cli::pb_status} [{cli::pb_elapsed}]", .envir = env
  )
  function(share) {
    status <- if (share < 1) {
      sprintf("Learning the kernel: %.0f%%", 100 * share)
    } else {
      paste("Fitting", count_of(rows, "row"))
    }
    cli::cli_progress_update(status = status, id = bar, .envir = env)
  }
}

# The fit with what native_train() found out while it learnt the kernel.
with_lesson <- function(fit, learned, design, threads) {
  fit$kernel$mixture <- learned$mixture
  fit["rank"] <- list(if (learned$rank > 0) as.integer(learned$rank))
  fit$trust <- fit$trust * (fit$sound %||% 1)
  if (length(learned$held_out) > 0L) {
    fit$held_out <- held_out_decisions(fit, learned$held_out, design, threads)
  }
  fit
}

# `values` has each machine's held-out values at its own rows. Any other row is new to it anyway.
held_out_decisions <- function(fit, values, design, threads) {
  rows <- seq_along(design$y)
  if (length(values) == 1L) {
    return(list(rows = rows, decision = as.matrix(values[[1L]])))
  }
  # With many classes, so many rows are enough, and all would make the model huge.
  kept <- unique(round(seq(1, length(rows), length.out = min(length(rows), 1e7 / length(values)))))
  decision <- decide(fit, take_rows(design$x, kept), threads)
  pairs <- class_pairs(fit$levels)
  places <- match(rows, kept)
  members <- split(rows, design$y)
  for (m in seq_along(values)) {
    place <- places[sort(c(members[[pairs[1L, m]]], members[[pairs[2L, m]]]))]
    decision[place[!is.na(place)], m] <- values[[m]][!is.na(place)]
  }
  list(rows = kept, decision = decision)
}
