#include "core/solvers/cholesky.h"

#include <Eigen/Cholesky>
#include <utility>

namespace sturdy {

bool Cholesky::factor(Doubles matrix, Index size) {
  lower_ = std::move(matrix);
  size_ = size;
  Eigen::Map<Eigen::MatrixXd> lower(lower_.data(), size, size);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(lower);
  return in_place.info() == Eigen::Success && lower.diagonal().allFinite();
}

bool Cholesky::factor_with_lift(Doubles matrix, Index size) {
  double lift = 1e-9;
  for (int attempt = 0; attempt < 6; ++attempt, lift *= 100) {
    if (factor(matrix, size)) return true;
    for (Index i = 0; i < size; ++i) matrix[i * size + i] *= 1 + lift;
  }
  return false;
}

Doubles Cholesky::solve(Doubles values) const {
  const Eigen::Map<const Eigen::MatrixXd> lower(lower_.data(), size_, size_);
  Eigen::Map<Eigen::VectorXd> solution(values.data(), size_);
  lower.triangularView<Eigen::Lower>().solveInPlace(solution);
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
  return values;
}

Doubles Cholesky::inverse_factor() const {
  const Eigen::Map<const Eigen::MatrixXd> lower(lower_.data(), size_, size_);
  Doubles inverse(size_ * size_);
  for (Index k = 0; k < size_; ++k) {
    Eigen::Map<Eigen::VectorXd> row(&inverse[k * size_], k + 1);
    row[k] = 1;
    lower.topLeftCorner(k + 1, k + 1).transpose().triangularView<Eigen::Upper>().solveInPlace(row);
  }
  return inverse;
}

}  // namespace sturdy
