#include "core/tracking/ridge.h"

#include <cmath>
#include <utility>

namespace sturdy::tracking {

Ridge::Ridge(const Matrix& design, const Runtime& runtime) : design_(design), runtime_(runtime) {
  if (!wide()) gram_ = outer_gram(design.transpose(), runtime);
}

void Ridge::factorise(const Vector& weights, const Vector& variances) {
  weights_ = weights;
  variances_ = variances;
  Matrix system;
  if (wide()) {
    Matrix scaled = design_;
    for (Index j = 0; j < scaled.cols(); ++j) scaled.col(j) *= std::sqrt(variances[j]);
    system = outer_gram(scaled, runtime_);
    system.diagonal() += weights.cwiseInverse();
  } else {
    Matrix discounts(design_.cols(), (weights.array() < 1).count());
    for (Index t = 0, column = 0; t < weights.size(); ++t) {
      if (weights[t] < 1) {
        discounts.col(column++) = std::sqrt(1 - weights[t]) * design_.row(t).transpose();
      }
    }
    system = gram_ - outer_gram(discounts, runtime_);
    system.diagonal() += variances.cwiseInverse();
  }
  cholesky_ = Cholesky(std::move(system), runtime_);
}

Vector Ridge::solve(const Vector& data) const {
  if (wide()) return variances_.cwiseProduct(transpose_times(design_, cholesky_.solve(data)));
  return cholesky_.solve(transpose_times(design_, weights_.cwiseProduct(data)));
}

}  // namespace sturdy::tracking
