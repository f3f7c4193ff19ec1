#ifndef STURDYSVM_CORE_TRACKING_ALGEBRA_H_
#define STURDYSVM_CORE_TRACKING_ALGEBRA_H_

#include <Eigen/Core>

#include "core/runtime.h"

// Eigen's products are slow to compile, so one file instantiates them. The large ones go panel by
// panel, which makes them threaded and interruptible.
namespace sturdy::tracking {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

// a v
Vector times(const Matrix& a, const Vector& v);

// a'v
Vector transpose_times(const Matrix& a, const Vector& v);

// The lower triangle of a a'.
Matrix outer_gram(const Matrix& a, const Runtime& runtime);

// The factorisation L L' of a positive definite matrix, of which the lower triangle is read.
class Cholesky {
 public:
  Cholesky() = default;
  Cholesky(Matrix a, const Runtime& runtime);

  Vector solve(Vector v) const;
  // The upper triangular J for which J J' is the inverse.
  Matrix inverse_root(const Runtime& runtime) const;

 private:
  void solve_lower(Vector& v, Index first_nonzero) const;

  Matrix lower_;
};

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_ALGEBRA_H_
