#include "core/solvers/preconditioner.h"

#include <algorithm>
#include <cmath>

#include "core/vectors.h"

namespace sturdy {
namespace {

// Both are measured: see grow_if_worthwhile().
constexpr double kFirstWidth = 1.3;
constexpr double kProductsPerGrowth = 10;
constexpr double kProductsPerLateGrowth = 1;
constexpr Index kUsualSteps = 40;
// Less of the weighted trace than this cannot slow the steps.
constexpr double kHarmlessTrace = 1;
// Much of K - L L' lies in directions where it is smaller than its diagonal suggests.
constexpr double kResidualShare = 0.5;
constexpr double kAllowedLag = 0.3;
constexpr double kSmallCurvature = 0.1;

Index affordable_columns(const KernelMatrix& kernel, Precision precision, double megabytes) {
  constexpr double kFewestColumns = 32;
  // Factorising more than this would keep an interrupt waiting.
  constexpr double kMostColumns = 2000;
  const auto rows = static_cast<double>(kernel.size());
  const double fitting = megabytes * 1e6 / rows / (precision == Precision::kSingle ? 4 : 8);
  return static_cast<Index>(std::min(rows + 1, std::clamp(fitting, kFewestColumns, kMostColumns)));
}

}  // namespace

Preconditioner::Preconditioner(const KernelMatrix& kernel, Precision precision, double megabytes)
    : kernel_(kernel),
      factor_(LowRank::make(kernel, affordable_columns(kernel, precision, megabytes), precision)) {}

void Preconditioner::update(const LocalModel& model, const Doubles& cost, bool exact_zeros) {
  const Index rows = kernel_.size();
  if (grow_if_worthwhile(cost) || gram_.empty()) {
    curvature_.assign(rows, 0);
    damping_.assign(rows, 1);
    gram_.assign(factor_->columns() * factor_->columns(), 0);
    exact_zeros = true;
  }
  ++steps_;
  ++steps_since_growing_;

  // Only the rows whose curvature has changed much are brought up to date.
  Doubles change(rows);
  const double small = kSmallCurvature * view(model.convex_curvature).mean();
  bool changed = exact_zeros;
  for (Index i = 0; i < rows; ++i) {
    const double curvature = model.convex_curvature[i];
    const double allowed = kAllowedLag * std::max(curvature, curvature_[i]) + small;
    const bool insists = exact_zeros && (curvature == 0 || curvature_[i] == 0);
    if (!insists && std::abs(curvature - curvature_[i]) <= allowed) continue;
    change[i] = -curvature_[i] * damping_[i];
    curvature_[i] = curvature;
    damping_[i] = 1 / (1 + kResidualShare * curvature * factor_->residual()[i]);
    change[i] += curvature * damping_[i];
    changed = true;
  }
  if (!changed) return;
  view(gram_) += view(factor_->gram(change));
  factorise(model.prior);
}

// The first factor costs about one product with the kernel. It doubles whenever the products since
// have cost several times what that would, and sooner once the problem has proved to be hard.
bool Preconditioner::grow_if_worthwhile(const Doubles& cost) {
  const auto rows = static_cast<double>(kernel_.size());
  const double product = rows * rows * kernel_.work() / 2;
  const auto doubled = static_cast<double>(2 * wanted_columns_);
  const double growing = doubled * doubled * (rows + 3 * doubled);
  const double patience = steps_ < kUsualSteps ? kProductsPerGrowth : kProductsPerLateGrowth;
  if (static_cast<double>(steps_since_growing_) * product < patience * growing) return false;
  const double first = kFirstWidth * std::sqrt(product / rows);
  wanted_columns_ = static_cast<Index>(std::max(doubled, first));
  steps_since_growing_ = 0;
  const Index before = factor_->columns();
  factor_->grow(cost, kHarmlessTrace, wanted_columns_);
  return factor_->columns() > before;
}

void Preconditioner::factorise(double prior) {
  Doubles system = gram_;
  const Index size = factor_->columns();
  for (Index k = 1; k < size; ++k) system[k * size + k] += 1;
  // Where no row has curvature, the intercept moves as if it were penalised.
  system[0] = view(curvature_).dot(view(damping_)) + (view(curvature_).any() ? prior : 1);
  cholesky_.factor_with_lift(std::move(system), size);
}

Step Preconditioner::solve(const Doubles& residual, double imbalance) const {
  Doubles damped = residual;
  view(damped).array() *= -view(damping_).array();
  Doubles reduced = factor_->transposed_times(damped);
  reduced[0] -= imbalance;
  reduced = cholesky_.solve(std::move(reduced));
  Step step{factor_->times(reduced), reduced[0], {}};
  view(step.coef) = view(damped).array() -
                    view(curvature_).array() * view(damping_).array() * view(step.coef).array();
  return step;
}

}  // namespace sturdy
