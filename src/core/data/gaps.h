#ifndef STURDYSVM_CORE_DATA_GAPS_H_
#define STURDYSVM_CORE_DATA_GAPS_H_

#include "core/data/features.h"
#include "core/runtime.h"

namespace sturdy {

// Both are matrices, by columns.
struct ExpectedGaps {
  Doubles filled;
  // The weighted sum over the rows of the covariance of their gaps.
  Doubles uncertainty;
};

// Replaces each NaN of the dense matrix `x` by its expectation given the rest of its row, for rows
// that are normal with mean zero and the positive definite inverse covariance `precision`.
// Without `weights`, one per row, `uncertainty` stays zero.
ExpectedGaps expect_gaps(const Features& x, const Doubles& precision, const Doubles& weights,
                         const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_GAPS_H_
