#include "core/tracking/algebra.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/simd/buffer.h"
#include "core/simd/loops.h"

namespace sturdy::tracking {
namespace {

using simd::kTile;

double work_of(Index a, Index b, Index c) {
  return static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c);
}

// The rows of a matrix, cut into tiles of kTile columns for the vector loops.
class RowTiles {
 public:
  RowTiles(Index rows, Index tiles) : rows_(rows), values_(rows * tiles * kTile) {}

  // Copies one tile of columns from row `top` down, padded with zeros.
  void pack(const Matrix& a, Index tile, Index top) {
    const Index width = std::min(kTile, a.cols() - tile * kTile);
    for (Index row = top; row < rows_; ++row) {
      double* packed = &values_[(tile * rows_ + row) * kTile];
      for (Index c = 0; c < width; ++c) packed[c] = a(row, tile * kTile + c);
      std::fill(packed + width, packed + kTile, 0.0);
    }
  }

  // Adds to out(i, j) the product of rows i and j over the first `tiles` tiles, for the kTile
  // values of j from `left` on, and every i from `left` on.
  void add_products(Index left, Index tiles, Matrix& out) const {
    for (Index tile = 0; tile < tiles; tile += kTilesAtOnce) {
      for (Index top = left; top < rows_; top += kTile) {
        simd::loops<double>().inner_products(block(tile, left), block(tile, top),
                                             std::min(kTilesAtOnce, tiles - tile), &out(top, left),
                                             out.rows());
      }
    }
  }

 private:
  static constexpr Index kTilesAtOnce = 4;

  simd::Rows<const double> block(Index tile, Index top) const {
    return {&values_[(tile * rows_ + top) * kTile], rows_ * kTile, std::min(kTile, rows_ - top)};
  }

  Index rows_;
  Buffer<double> values_;
};

}  // namespace

Vector times(const Matrix& a, const Vector& v) { return a * v; }

Vector transpose_times(const Matrix& a, const Vector& v) { return a.transpose() * v; }

Matrix outer_gram(const Matrix& a, const Runtime& runtime) {
  const Index size = a.rows();
  const Index tiles = simd::tiles_for(a.cols());
  RowTiles rows(size, tiles);
  for (Index tile = 0; tile < tiles; ++tile) rows.pack(a, tile, 0);
  Matrix gram = Matrix::Zero(size, size);
  runtime.parallel_for(simd::tiles_for(size), work_of(size, size, a.cols()) / 2,
                       [&](Index panel) { rows.add_products(panel * kTile, tiles, gram); });
  return gram;
}

// Works on the negated matrix, since the vector loop can only add products.
Cholesky::Cholesky(Matrix a, const Runtime& runtime) : lower_(std::move(a)) {
  const Index size = lower_.rows();
  const Vector least_pivots = 1e-15 * lower_.diagonal();
  RowTiles done(size, (size - 1) / kTile);
  for (Index first = 0; first < size; first += kTile) {
    runtime.check_interrupt();
    const Index width = std::min(kTile, size - first);
    lower_.block(first, first, size - first, width) *= -1;
    if (first > 0) done.pack(lower_, first / kTile - 1, first);
    done.add_products(first, first / kTile, lower_);
    for (Index j = first; j < first + width; ++j) {
      auto column = lower_.col(j).tail(size - j);
      column.noalias() += lower_.block(j, first, size - j, j - first) *
                          lower_.row(j).segment(first, j - first).transpose();
      column[0] = std::min(column[0], -least_pivots[j]);
      column *= -1 / std::sqrt(-column[0]);
    }
  }
}

void Cholesky::solve_lower(Vector& v, Index first_nonzero) const {
  for (Index j = first_nonzero; j < v.size(); ++j) {
    const Index below = v.size() - j - 1;
    v[j] /= lower_(j, j);
    v.tail(below) -= v[j] * lower_.col(j).tail(below);
  }
}

Vector Cholesky::solve(Vector v) const {
  solve_lower(v, 0);
  for (Index j = v.size() - 1; j >= 0; --j) {
    const Index below = v.size() - j - 1;
    v[j] = (v[j] - lower_.col(j).tail(below).dot(v.tail(below))) / lower_(j, j);
  }
  return v;
}

Matrix Cholesky::inverse_root(const Runtime& runtime) const {
  Matrix root(lower_.rows(), lower_.rows());
  const Index size = root.rows();
  runtime.parallel_for(size, work_of(size, size, size) / 6, [&](Index j) {
    Vector unit = Vector::Unit(size, j);
    solve_lower(unit, j);
    root.row(j) = unit.transpose();
  });
  return root;
}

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
