#include "core/solvers/preconditioner.h"

#include <algorithm>
#include <cmath>

#include "core/tune.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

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

void Preconditioner::update(const LocalModel& model, const Doubles& cost, bool exact) {
  const auto has_drifted = [&] {
    const double change = (view(model.convex_curvature) - view(curvature_)).lpNorm<1>();
    return change > TUNE(drift, 0.3) * view(curvature_).sum();
  };
  const bool grew = grow_if_worthwhile(cost);
  if (grew || exact || curvature_.empty() ||
      (steps_since_factorising_ >= TUNE(age, 3) && has_drifted())) {
    factorise(model);
  }
  ++steps_since_growing_;
  ++steps_since_factorising_;
}

// The first factor costs about one product with the kernel. It doubles whenever the products since
// have cost several times what that would.
bool Preconditioner::grow_if_worthwhile(const Doubles& cost) {
  const auto rows = static_cast<double>(kernel_.size());
  const double product = rows * rows * kernel_.work() / 2;
  const auto doubled = static_cast<double>(2 * wanted_columns_);
  const double growing = doubled * doubled * (rows + 3 * doubled);
  if (static_cast<double>(steps_since_growing_) * product < TUNE(patience, 3) * growing)
    return false;
  const double first = TUNE(rank, 1) * std::sqrt(product / rows);
  wanted_columns_ = static_cast<Index>(std::max(doubled, first));
  steps_since_growing_ = 0;
  const Index before = factor_->columns();
  factor_->grow(cost, TUNE(enough, 1), wanted_columns_);
  return factor_->columns() > before;
}

void Preconditioner::factorise(const LocalModel& model) {
  curvature_ = model.convex_curvature;
  damping_.resize(curvature_.size());
  view(damping_) = (1 + view(curvature_).array() * view(factor_->residual()).array()).inverse();
  Doubles weights = curvature_;
  view(weights).array() *= view(damping_).array();
  Doubles system = factor_->gram(weights);
  const Index size = factor_->columns();
  for (Index k = 1; k < size; ++k) system[k * size + k] += 1;
  // Where no row has curvature, the intercept is moved as if it were penalised.
  system[0] += system[0] > 0 ? model.prior : 1;
  cholesky_.factor_with_lift(std::move(system), size);
  steps_since_factorising_ = 0;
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
