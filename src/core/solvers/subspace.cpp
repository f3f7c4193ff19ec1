#include "core/solvers/subspace.h"

#include <utility>

#include "core/algebra/cholesky.h"

#include "core/vectors.h"

namespace sturdy {

double LocalModel::slope_along(const Step& step) const {
  return view(step.effect).dot(view(residual)) + step.intercept * imbalance;
}

const Step& Subspace::extend(Step direction, const LocalModel& model) {
  constexpr Index kMemory = 5;
  if (size_of(steps_) == kMemory) {
    steps_.pop_front();
    for (Member& member : steps_) member.norms.pop_front();
  }
  steps_.push_back({std::move(direction), {}});
  update_norms(model.prior);

  const Index size = size_of(steps_);
  Doubles mix(size);
  for (Index a = 0; a < size; ++a) mix[a] = -model.slope_along(steps_[a].step);
  Cholesky cholesky;
  const bool solvable = cholesky.factor(hessian(model.curvature), size) ||
                        cholesky.factor_with_lift(hessian(model.convex_curvature), size);
  mix = solvable ? cholesky.solve(mix) : Doubles(size);

  Step& best = steps_.back().step;
  view(best.coef) *= mix.back();
  view(best.effect) *= mix.back();
  best.intercept *= mix.back();
  for (Index a = 0; a + 1 < size; ++a) {
    view(best.coef) += mix[a] * view(steps_[a].step.coef);
    view(best.effect) += mix[a] * view(steps_[a].step.effect);
    best.intercept += mix[a] * steps_[a].step.intercept;
  }
  update_norms(model.prior);
  return best;
}

Doubles Subspace::hessian(const Doubles& curvature) const {
  // Keeps nearly parallel steps from being mixed with huge factors, which would magnify rounding.
  constexpr double kRidge = 1e-7;
  const Index size = size_of(steps_);
  Doubles lower(size * size);
  Doubles weighted(curvature.size());
  for (Index a = 0; a < size; ++a) {
    view(weighted) = view(curvature).cwiseProduct(view(steps_[a].step.effect));
    for (Index b = 0; b <= a; ++b) {
      lower[b * size + a] = steps_[a].norms[b] + view(weighted).dot(view(steps_[b].step.effect));
    }
    lower[a * size + a] *= 1 + kRidge;
  }
  return lower;
}

void Subspace::update_norms(double prior) {
  Member& last = steps_.back();
  const double total = view(last.step.coef).sum();
  last.norms.clear();
  for (const Member& member : steps_) {
    last.norms.push_back(view(last.step.coef).dot(view(member.step.effect)) +
                         member.step.intercept * (prior * last.step.intercept - total));
  }
}

}  // namespace sturdy
