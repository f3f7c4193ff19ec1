#include "core/tracking/algebra.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdy::tracking {
namespace {

constexpr Index kPanel = 48;
constexpr Index kRowBlock = 192;

Index count_of(Index size, Index block) { return (size + block - 1) / block; }

double work_of(Index a, Index b, Index c) {
  return static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c);
}

}  // namespace

Vector times(const Matrix& a, const Vector& v) { return a * v; }

Vector transpose_times(const Matrix& a, const Vector& v) { return a.transpose() * v; }

Matrix outer_gram(const Matrix& a, const Runtime& runtime) {
  const Index size = a.rows();
  Matrix gram = Matrix::Zero(size, size);
  runtime.parallel_for(count_of(size, kPanel), work_of(size, size, a.cols()) / 2, [&](Index panel) {
    const Index first = panel * kPanel;
    const Index width = std::min(kPanel, size - first);
    gram.block(first, first, size - first, width).noalias() +=
        a.block(first, 0, size - first, a.cols()) * a.block(first, 0, width, a.cols()).transpose();
  });
  return gram;
}

Cholesky::Cholesky(Matrix a, const Runtime& runtime) : lower_(std::move(a)) {
  const Index size = lower_.rows();
  const Vector least_pivots = 1e-15 * lower_.diagonal();
  const Matrix& done = lower_;
  for (Index first = 0; first < size; first += kPanel) {
    const Index width = std::min(kPanel, size - first);
    const Index blocks = first > 0 ? count_of(size - first, kRowBlock) : 0;
    runtime.parallel_for(blocks, work_of(size - first, width, first), [&](Index block) {
      const Index top = first + block * kRowBlock;
      const Index height = std::min(kRowBlock, size - top);
      lower_.block(top, first, height, width).noalias() -=
          done.block(top, 0, height, first) * done.block(first, 0, width, first).transpose();
    });
    for (Index j = first; j < first + width; ++j) {
      auto column = lower_.col(j).tail(size - j);
      for (Index c = first; c < j; ++c) column -= lower_(j, c) * lower_.col(c).tail(size - j);
      column[0] = std::max(column[0], least_pivots[j]);
      column *= 1 / std::sqrt(column[0]);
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

Matrix Cholesky::inverse_root() const {
  Matrix root(lower_.rows(), lower_.rows());
  Vector unit(lower_.rows());
  for (Index j = 0; j < root.rows(); ++j) {
    unit.setZero();
    unit[j] = 1;
    solve_lower(unit, j);
    root.row(j) = unit.transpose();
  }
  return root;
}

}  // namespace sturdy::tracking
