#include "core/algebra/cholesky.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace sturdy {

bool Cholesky::factor(Doubles matrix, Index size) {
  size_ = size;
  if (size <= kTiny) {
    tiny_ = std::move(matrix);
    Eigen::Map<Eigen::MatrixXd> lower(tiny_.data(), size, size);
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(lower);
    return in_place.info() == Eigen::Success && lower.diagonal().allFinite();
  }
  const Runtime serial(1, [] {});
  lower_.reset(size, size);
  for (Index k = 0; k < size; ++k) {
    for (Index i = k; i < size;) {
      const Index count = std::min(simd::kTile - i % simd::kTile, size - i);
      std::copy_n(&matrix[k * size + i], count, &lower_.at(i, k));
      i += count;
    }
  }
  bool sound = factorise(lower_, runtime_ != nullptr ? *runtime_ : serial);
  for (Index k = 0; k < size; ++k) sound = sound && std::isfinite(lower_.at(k, k));
  return sound;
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
  if (size_ <= kTiny) {
    const Eigen::Map<const Eigen::MatrixXd> lower(tiny_.data(), size_, size_);
    Eigen::Map<Eigen::VectorXd> solution(values.data(), size_);
    lower.triangularView<Eigen::Lower>().solveInPlace(solution);
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
    return values;
  }
  values.resize(simd::padded(lower_.rows()));
  sturdy::solve(lower_, values);
  values.resize(lower_.rows());
  return values;
}

Doubles Cholesky::inverse_factor() const {
  const Index size = size_;
  Tiled tiny(size <= kTiny ? size : 0, size);
  for (Index k = 0; k < tiny.rows(); ++k) {
    std::copy_n(&tiny_[k * size + k], size - k, &tiny.at(k, k));
  }
  const Runtime serial(1, [] {});
  Tiled upper;
  inverse_transpose(size <= kTiny ? tiny : lower_, upper, runtime_ != nullptr ? *runtime_ : serial);
  Doubles inverse(size * size);
  for (Index k = 0; k < size; ++k) {
    for (Index i = 0; i <= k; ++i) inverse[k * size + i] = upper.at(i, k);
  }
  return inverse;
}

}  // namespace sturdy
