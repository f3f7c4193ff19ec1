#include "core/twin/quadratic.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/algebra/tiled.h"

namespace sturdy::twin {
namespace {

using View = Eigen::Map<Eigen::VectorXd>;
using ConstView = Eigen::Map<const Eigen::VectorXd>;

double dot(const double* a, const double* b, Index count) {
  return ConstView(a, count).dot(ConstView(b, count));
}

}  // namespace

PenalisedQuadratic::PenalisedQuadratic(Doubles hessian, Doubles penalties, const Runtime& runtime)
    : runtime_(runtime),
      hessian_(std::move(hessian)),
      penalties_(std::move(penalties)),
      size_(size_of(penalties_)),
      is_free_(size_),
      factor_(size_ * size_) {}

bool PenalisedQuadratic::start_from(const Indices& free) {
  const Index count = size_of(free);
  Tiled block(count, count);
  for (Index b = 0; b < count; ++b) {
    for (Index a = b; a < count; ++a) block.at(a, b) = hessian_[free[b] * size_ + free[a]];
  }
  if (!factorise(block, runtime_)) return false;
  for (Index a = 0; a < count; ++a) {
    for (Index b = 0; b <= a; ++b) factor_row(a)[b] = block.at(a, b);
    is_free_[free[a]] = true;
  }
  free_ = free;
  return true;
}

bool PenalisedQuadratic::release(Index j) {
  const Index count = size_of(free_);
  const double* column = &hessian_[j * size_];
  double* row = factor_row(count);
  for (Index a = 0; a < count; ++a) {
    row[a] = (column[free_[a]] - dot(factor_row(a), row, a)) / factor_row(a)[a];
  }
  const double pivot = column[j] - dot(row, row, count);
  if (!(pivot > 0)) return false;
  row[count] = std::sqrt(pivot);
  free_.push_back(j);
  is_free_[j] = true;
  return true;
}

// Deletes a row of the factor, and rotates the later ones back into a triangle.
void PenalisedQuadratic::hold(Index position) {
  is_free_[free_[position]] = false;
  free_.erase(free_.begin() + position);
  const Index count = size_of(free_);
  for (Index a = position; a < count; ++a) std::copy_n(factor_row(a + 1), a + 2, factor_row(a));
  for (Index a = position; a < count; ++a) {
    const double length = std::hypot(factor_row(a)[a], factor_row(a)[a + 1]);
    const double cosine = factor_row(a)[a] / length;
    const double sine = factor_row(a)[a + 1] / length;
    for (Index b = a; b < count; ++b) {
      double* pair = factor_row(b) + a;
      const double first = cosine * pair[0] + sine * pair[1];
      pair[1] = cosine * pair[1] - sine * pair[0];
      pair[0] = first;
    }
  }
}

void PenalisedQuadratic::solve(Doubles& values) const {
  const Index count = size_of(free_);
  for (Index a = 0; a < count; ++a) {
    values[a] = (values[a] - dot(factor_row(a), values.data(), a)) / factor_row(a)[a];
  }
  for (Index a = count - 1; a >= 0; --a) {
    values[a] /= factor_row(a)[a];
    View(values.data(), a) -= values[a] * ConstView(factor_row(a), a);
  }
}

bool PenalisedQuadratic::minimise(Doubles& coef, Doubles gradient) {
  Doubles signs(size_);
  for (Index a = size_of(free_) - 1; a >= 0; --a) {
    if (coef[free_[a]] == 0 && penalties_[free_[a]] > 0) hold(a);
  }
  Indices lacking;
  for (Index j = 0; j < size_; ++j) {
    signs[j] = std::copysign(1.0, coef[j]);
    if (!is_free_[j] && (coef[j] != 0 || penalties_[j] == 0)) lacking.push_back(j);
  }
  const bool definite = free_.empty() ? start_from(lacking)
                                      : std::all_of(lacking.begin(), lacking.end(),
                                                    [&](Index j) { return release(j); });
  if (!definite) return false;
  // Every round lowers the quadratic, so the limit only guards against cycles from rounding.
  for (Index round = 0; round < 10 * size_; ++round) {
    runtime_.check_interrupt();
    const Index count = size_of(free_);
    Doubles step(count);
    for (Index a = 0; a < count; ++a) {
      step[a] = -gradient[free_[a]] - penalties_[free_[a]] * signs[free_[a]];
    }
    const Doubles descent = step;
    solve(step);

    double length = 1;
    Index blocking = -1;
    for (Index a = 0; a < count; ++a) {
      const Index j = free_[a];
      if (penalties_[j] > 0 && signs[j] * (coef[j] + length * step[a]) < 0) {
        length = -coef[j] / step[a];
        blocking = a;
      }
    }
    Doubles move(size_);
    for (Index a = 0; a < count; ++a) {
      move[free_[a]] = length * step[a];
      coef[free_[a]] += length * step[a];
      gradient[free_[a]] += length * descent[a];
    }
    Index entering = -1;
    double worst = 0;
    for (Index j = 0; j < size_; ++j) {
      if (is_free_[j]) continue;
      gradient[j] += dot(&hessian_[j * size_], move.data(), size_);
      const double breach = std::abs(gradient[j]) - (1 + 1e-10) * penalties_[j];
      if (breach > worst) {
        worst = breach;
        entering = j;
      }
    }

    if (blocking >= 0) {
      coef[free_[blocking]] = 0;
      hold(blocking);
    } else if (entering >= 0) {
      signs[entering] = -std::copysign(1.0, gradient[entering]);
      if (!release(entering)) return false;
    } else {
      break;
    }
  }
  return true;
}

}  // namespace sturdy::twin
