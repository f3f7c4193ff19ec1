#ifndef STURDYSVM_CORE_TRACKING_ALGEBRA_H_
#define STURDYSVM_CORE_TRACKING_ALGEBRA_H_

#include <Eigen/Core>

#include "core/runtime.h"

// Products and factorisations. The large ones go panel by panel through the vector loops, which
// also makes them interruptible.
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

// Ridge regressions on one design: the b that minimises
//   sum_t weights_t (data_t - design_t b)^2 + sum_j b_j^2 / variances_j.
// It factorises a matrix of the rows or of the columns, whichever are fewer.
class Ridge {
 public:
  Ridge(const Matrix& design, const Runtime& runtime);

  // Weights lie in (0, 1]. It is quickest when most are 1.
  void factorise(const Vector& weights, const Vector& variances);
  Vector solve(const Vector& data) const;
  Vector residuals(const Vector& data) const { return data - times(design_, solve(data)); }

 private:
  bool wide() const { return design_.cols() > design_.rows(); }

  const Matrix& design_;
  const Runtime& runtime_;
  Matrix gram_;
  Vector weights_;
  Vector variances_;
  Cholesky cholesky_;
};

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_ALGEBRA_H_
