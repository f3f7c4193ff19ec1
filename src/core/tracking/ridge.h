#ifndef STURDYSVM_CORE_TRACKING_RIDGE_H_
#define STURDYSVM_CORE_TRACKING_RIDGE_H_

#include "core/tracking/algebra.h"

namespace sturdy::tracking {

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

#endif  // STURDYSVM_CORE_TRACKING_RIDGE_H_
