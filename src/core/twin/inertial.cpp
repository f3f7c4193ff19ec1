#include "core/twin/solvers.h"

namespace sturdy::twin {
namespace {

double soft_threshold(double value, double threshold) {
  return std::abs(value) > threshold ? value - std::copysign(threshold, value) : 0;
}

// A proximal gradient step from `from`, scaled by each column's size. It raises `curvature` until
// the step is safe, and returns the objective where it ends.
double backtrack(Objective& objective, const Doubles& from, double& curvature, Doubles& to) {
  const double base = objective.smooth(from);
  const Doubles gradient = objective.gradient();
  for (; std::isfinite(curvature); curvature *= 2) {
    double bound = base + rounding_slack(base);
    for (Index j = 0; j < objective.size(); ++j) {
      const double own = curvature * objective.norms()[j] * objective.norms()[j];
      to[j] = soft_threshold(from[j] - gradient[j] / own, objective.penalties()[j] / own);
      const double move = to[j] - from[j];
      bound += move * (gradient[j] + own * move / 2);
    }
    const double value = objective.smooth(to);
    if (value <= bound) return value + objective.penalty(to);
  }
  return kInfinity;
}

}  // namespace

Outcome accelerated(Objective& objective, Doubles& coef, double tolerance, Index budget) {
  constexpr Index kStepsPerCheck = 5;
  double value = objective.smooth(coef) + objective.penalty(coef);
  double curvature = objective.model().c2;
  double streak = 0;
  Doubles ahead = coef;
  Doubles next = coef;
  for (Index iteration = 0;; ++iteration) {
    const bool spent = iteration >= budget || !std::isfinite(curvature);
    if (spent || iteration % kStepsPerCheck == 0) {
      const double violation = objective.violation(coef, objective.gradient());
      if (spent || violation <= tolerance) return {value, violation, iteration};
    }
    curvature *= 0.9;
    const double reached = backtrack(objective, ahead, curvature, next);
    if (reached > value + rounding_slack(value)) {
      streak = 0;
      ahead = coef;
      objective.smooth(coef);
      continue;
    }
    ++streak;
    for (Index j = 0; j < objective.size(); ++j) {
      ahead[j] = next[j] + streak / (streak + 3) * (next[j] - coef[j]);
    }
    coef = next;
    value = reached;
  }
}

Outcome ipiano(Objective& objective, Doubles& coef, double tolerance, Index budget) {
  constexpr double kMomentum = 0.5;
  const double step = (1 - kMomentum) / objective.lipschitz();
  Doubles previous = coef;
  for (Index iteration = 0;; ++iteration) {
    const double value = objective.smooth(coef);
    const Doubles gradient = objective.gradient();
    const double violation = objective.violation(coef, gradient);
    if (violation <= tolerance || iteration >= budget || !(step > 0)) {
      return {value + objective.penalty(coef), violation, iteration};
    }
    for (Index j = 0; j < objective.size(); ++j) {
      const double moved = coef[j] - step * gradient[j] + kMomentum * (coef[j] - previous[j]);
      previous[j] = coef[j];
      coef[j] = soft_threshold(moved, step * objective.penalties()[j]);
    }
  }
}

}  // namespace sturdy::twin
