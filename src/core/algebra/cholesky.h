#ifndef STURDYSVM_CORE_ALGEBRA_CHOLESKY_H_
#define STURDYSVM_CORE_ALGEBRA_CHOLESKY_H_

#include "core/algebra/tiled.h"

namespace sturdy {

// Solves equations with a dense, positive definite matrix that is held by columns.
class Cholesky {
 public:
  // With a runtime, a large matrix is factorised on its threads.
  explicit Cholesky(const Runtime* runtime = nullptr) : runtime_(runtime) {}

  // Reads the lower triangle. Fails if the matrix is not positive definite.
  bool factor(Doubles matrix, Index size);
  // The same for a matrix that only rounding can have made indefinite: its diagonal is raised until
  // that is mended.
  bool factor_with_lift(Doubles matrix, Index size);
  Doubles solve(Doubles values) const;
  // The inverse of the lower triangular factor, by rows.
  Doubles inverse_factor() const;

 private:
  // Up to this size, Eigen is quicker than padding the matrix to whole tiles.
  static constexpr Index kTiny = simd::kTile;

  const Runtime* runtime_;
  Index size_ = 0;
  Doubles tiny_;
  Tiled lower_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_ALGEBRA_CHOLESKY_H_
