#ifndef STURDYSVM_CORE_TRACKING_ALGEBRA_H_
#define STURDYSVM_CORE_TRACKING_ALGEBRA_H_

#include <Eigen/Core>

#include "core/algebra/tiled.h"
#include "core/runtime.h"

// The shared tiled algebra, for matrices that are held column by column.
namespace sturdy::tracking {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

// a v
Vector times(const Matrix& a, const Vector& v);

// a'v
Vector transpose_times(const Matrix& a, const Vector& v);

Tiled to_tiled(const Matrix& a);
Matrix to_matrix(const Tiled& a);

// a'a, with both triangles.
Tiled gram(const Tiled& a, const Runtime& runtime);

// The upper triangular J for which J J' is the inverse of `a`, of which the lower triangle is read.
// Throws unless `a` is positive definite.
Tiled inverse_root(Tiled a, const Runtime& runtime);

// Independent normal beliefs about some unknowns.
struct Beliefs {
  Vector means;
  Vector variances;
};

// Bayesian regressions on one design. It factorises a matrix of the rows or of the columns,
// whichever are fewer.
class Ridge {
 public:
  Ridge(const Matrix& design, const Runtime& runtime);

  // Row t has noise of variance noise / weights_t. Weights lie in (0, 1], and it is quickest when
  // most are 1.
  void factorise(const Vector& weights, double noise, const Vector& prior_variances);
  // The posterior means for prior means of zero.
  Vector solve(const Vector& data) const;
  Vector posterior_variances() const;
  // For each row, 1 minus its leverage: its residual over that of a fit without it.
  Vector residual_shares() const;
  Vector residuals(const Vector& data) const { return data - times(design_, solve(data)); }

 private:
  bool wide() const { return design_.cols() > design_.rows(); }

  const Matrix& design_;
  const Runtime& runtime_;
  Tiled tiles_;
  Tiled products_;  // The transpose of a wide design, and the Gram matrix of a tall one.
  Vector precisions_;
  Vector variances_;
  Tiled root_;
};

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_ALGEBRA_H_
