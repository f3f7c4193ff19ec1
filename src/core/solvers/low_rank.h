#ifndef STURDYSVM_CORE_SOLVERS_LOW_RANK_H_
#define STURDYSVM_CORE_SOLVERS_LOW_RANK_H_

#include "core/kernels/kernel_matrix.h"

namespace sturdy {

// A partial Cholesky factor L of a kernel matrix, K ~ L L', behind a leading column of ones for the
// intercept. Pivots are drawn in blocks, in proportion to the weighted diagonal of K - L L'.
class LowRank {
 public:
  static std::unique_ptr<LowRank> make(const KernelMatrix& kernel, Index max_columns,
                                       Precision precision);
  virtual ~LowRank() = default;

  // Adds columns until the weighted trace of K - L L' is below `enough`, or there are enough.
  virtual void grow(const Doubles& weights, double enough, Index max_columns) = 0;

  virtual Index columns() const = 0;
  // The rows whose kernels the columns span.
  virtual const Indices& pivots() const = 0;
  // The diagonal of K - L L'.
  virtual const Doubles& residual() const = 0;
  virtual Doubles times(const Doubles& coef) const = 0;
  virtual Doubles transposed_times(const Doubles& values) const = 0;
  // L' diag(weights) L, column-major. Only the lower triangle is complete.
  virtual Doubles gram(const Doubles& weights) const = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_LOW_RANK_H_
