#include "core/tracking/algebra.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace sturdy::tracking {
namespace {

using simd::kTile;
using Slice = Eigen::Map<Vector>;

// Calls visit(first row, column, values) for each column of each tile.
template <typename Visit>
void for_each_slice(const Tiled& a, Visit visit) {
  for (Index first = 0; first < a.rows(); first += kTile) {
    const Index height = std::min(kTile, a.rows() - first);
    for (Index j = 0; j < a.columns(); ++j) visit(first, j, Slice(&a.at(first, j), height));
  }
}

Vector squares_by_row(const Tiled& a) { return Slice(row_squares(a).data(), a.rows()); }

Vector squares_by_column(const Tiled& a) {
  Vector squares = Vector::Zero(a.columns());
  for_each_slice(a, [&](Index, Index j, const Slice& slice) { squares[j] += slice.squaredNorm(); });
  return squares;
}

// root root' v
Vector times_inverse(const Tiled& root, const Vector& v) {
  Doubles padded(simd::padded(v.size()));
  Doubles half(padded.size());
  std::copy_n(v.data(), v.size(), padded.begin());
  root.add_transposed_times(padded, half);
  return Slice(root.times(half).data(), v.size());
}

}  // namespace

Vector times(const Matrix& a, const Vector& v) { return a * v; }

Vector transpose_times(const Matrix& a, const Vector& v) { return a.transpose() * v; }

Tiled to_tiled(const Matrix& a) {
  Tiled tiled(a.rows(), a.cols());
  for_each_slice(tiled, [&](Index first, Index j, Slice slice) {
    slice = a.col(j).segment(first, slice.size());
  });
  return tiled;
}

Matrix to_matrix(const Tiled& a) {
  Matrix matrix(a.rows(), a.columns());
  for_each_slice(a, [&](Index first, Index j, const Slice& slice) {
    matrix.col(j).segment(first, slice.size()) = slice;
  });
  return matrix;
}

Tiled gram(const Tiled& a, const Runtime& runtime) {
  Tiled product = cross(a, a, runtime);
  product.mirror();
  return product;
}

Tiled inverse_root(Tiled a, const Runtime& runtime) {
  if (!factorise(a, runtime)) {
    throw std::invalid_argument(
        "The covariance of the returns in `x` cannot be factorised. Check them for errors.");
  }
  Tiled root;
  inverse_transpose(a, root, runtime);
  return root;
}

Ridge::Ridge(const Matrix& design, const Runtime& runtime)
    : design_(design),
      runtime_(runtime),
      tiles_(to_tiled(design)),
      products_(wide() ? tiles_.transposed() : cross(tiles_, tiles_, runtime)) {}

void Ridge::factorise(const Vector& weights, double noise, const Vector& prior_variances) {
  precisions_ = weights / noise;
  variances_ = prior_variances;
  Tiled system;
  if (wide()) {
    const Vector deviations = variances_.cwiseSqrt();
    Tiled scaled(products_.rows(), products_.columns());
    for_each_slice(scaled, [&](Index first, Index t, Slice slice) {
      slice = Slice(&products_.at(first, t), slice.size())
                  .cwiseProduct(deviations.segment(first, slice.size()));
    });
    system = cross(scaled, scaled, runtime_);
    for (Index t = 0; t < system.rows(); ++t) system.at(t, t) += 1 / precisions_[t];
  } else {
    Matrix discounts((weights.array() < 1).count(), design_.cols());
    for (Index t = 0, row = 0; t < weights.size(); ++t) {
      if (weights[t] < 1) discounts.row(row++) = std::sqrt(1 - weights[t]) * design_.row(t);
    }
    const Tiled discount_tiles = to_tiled(discounts);
    system = cross(discount_tiles, discount_tiles, runtime_);
    for_each_slice(system, [&](Index first, Index j, Slice slice) {
      slice = (Slice(&products_.at(first, j), slice.size()) - slice) / noise;
    });
    for (Index j = 0; j < system.rows(); ++j) system.at(j, j) += 1 / variances_[j];
  }
  root_ = inverse_root(std::move(system), runtime_);
}

Vector Ridge::solve(const Vector& data) const {
  if (wide()) return variances_.cwiseProduct(transpose_times(design_, times_inverse(root_, data)));
  return times_inverse(root_, transpose_times(design_, precisions_.cwiseProduct(data)));
}

Vector Ridge::posterior_variances() const {
  if (!wide()) return squares_by_row(root_);
  return variances_ -
         variances_.cwiseAbs2().cwiseProduct(squares_by_column(cross(root_, tiles_, runtime_)));
}

Vector Ridge::residual_shares() const {
  if (wide()) return squares_by_row(root_).cwiseQuotient(precisions_);
  return 1 - squares_by_column(cross(root_, tiles_.transposed(), runtime_)).array() *
                 precisions_.array();
}

}  // namespace sturdy::tracking
