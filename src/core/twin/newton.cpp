#include <optional>

#include "core/twin/quadratic.h"
#include "core/twin/solvers.h"

namespace sturdy::twin {
namespace {

class Newton {
 public:
  Newton(Objective& objective, Doubles& coef)
      : objective_(objective),
        coef_(coef),
        value_(objective.smooth(coef) + objective.penalty(coef)),
        gradient_(objective.gradient()) {}

  Outcome run(double tolerance, Index budget) {
    // A Hessian costs about this many steps, so it is kept while the steps still gain enough.
    const Index patience = 1 + objective_.size() / 64;
    double previous = kInfinity;
    for (Index iteration = 0;; ++iteration) {
      const double violation = objective_.violation(coef_, gradient_);
      if (violation <= tolerance || iteration >= budget || idle_ > kMostIdleSteps) {
        return {value_, violation, iteration};
      }
      if (violation > 0.5 * previous && age_ >= patience) quadratic_.reset();
      previous = violation;
      const double before = value_;
      step(violation);
      idle_ = value_ < before - rounding_slack(before) ? 0 : idle_ + 1;
    }
  }

 private:
  // In a row, without a fall in the objective: rounding then hides the way on.
  static constexpr Index kMostIdleSteps = 20;

  // Damping in proportion to the violation leaves the last steps Newton's own.
  void approximate(double violation, double concavity) {
    Doubles hessian = objective_.hessian(concavity);
    const Index size = objective_.size();
    const double lambda = objective_.penalties().back();
    const double c2 = objective_.model().c2;
    const double shift = damping_ * std::max(std::min(violation * (lambda + 1e-3 * c2), c2), 1e-8);
    for (Index j = 0; j < size; ++j) {
      double& diagonal = hessian[j * size + j];
      diagonal += shift * objective_.norms()[j] * objective_.norms()[j] + 1e-12 * diagonal;
    }
    quadratic_.emplace(std::move(hessian), objective_.penalties(), objective_.runtime());
    age_ = 0;
  }

  bool propose(Doubles& target) {
    target = coef_;
    return quadratic_->minimise(target, gradient_);
  }

  void step(double violation) {
    Doubles target;
    bool found = quadratic_ && propose(target);
    // The true Hessian converges fastest, but away from a minimum it can be indefinite.
    for (const double concavity : {1.0, 0.0}) {
      if (found) break;
      approximate(violation, concavity);
      found = propose(target);
    }
    const double length = found ? search(target) : 0;
    if (length < 1) {
      if (age_ == 0) damping_ *= length > 0 ? 2 / length : 100;
      quadratic_.reset();
    } else if (age_ == 0) {
      damping_ = std::max(damping_ / 4, 1e-3);
    }
    ++age_;
  }

  // Backtracks from `target`, and returns the share of the way that it went.
  double search(const Doubles& target) {
    double promise = objective_.penalty(target) - objective_.penalty(coef_);
    for (Index j = 0; j < size_of(coef_); ++j) promise += gradient_[j] * (target[j] - coef_[j]);
    Doubles trial = target;
    for (int halvings = 0; halvings < 10; ++halvings) {
      const double length = std::ldexp(1.0, -halvings);
      const double value = objective_.smooth(trial) + objective_.penalty(trial);
      if (value <= value_ + 0.1 * length * promise + rounding_slack(value_)) {
        coef_ = trial;
        value_ = value;
        gradient_ = objective_.gradient();
        return length;
      }
      for (Index j = 0; j < size_of(coef_); ++j) trial[j] = (trial[j] + coef_[j]) / 2;
    }
    objective_.smooth(coef_);
    return 0;
  }

  Objective& objective_;
  Doubles& coef_;
  double value_;
  Doubles gradient_;
  std::optional<PenalisedQuadratic> quadratic_;
  Index age_ = 0;  // of the quadratic, in steps
  Index idle_ = 0;
  double damping_ = 0.1;
};

}  // namespace

Outcome newton(Objective& objective, Doubles& coef, double tolerance, Index budget) {
  return Newton(objective, coef).run(tolerance, budget);
}

}  // namespace sturdy::twin
