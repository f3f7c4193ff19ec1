#ifndef STURDYSVM_CORE_SOLVERS_CHOLESKY_H_
#define STURDYSVM_CORE_SOLVERS_CHOLESKY_H_

#include "core/types.h"

namespace sturdy {

// Solves equations with a small, dense, positive definite matrix.
class Cholesky {
 public:
  // Takes the lower triangle of a column-major matrix. Fails if it is not positive definite.
  bool factor(Doubles matrix, Index size);
  // The same for a matrix that only rounding can have made indefinite: its diagonal is raised until
  // that is mended.
  bool factor_with_lift(Doubles matrix, Index size);
  Doubles solve(Doubles values) const;
  // The inverse of the lower triangular factor, by rows.
  Doubles inverse_factor() const;

 private:
  Doubles lower_;
  Index size_ = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_CHOLESKY_H_
