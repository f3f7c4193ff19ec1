#include "core/linear/smoothed_loss.h"

#include "core/parallel_sum.h"

namespace sturdy {
namespace {

constexpr Index kBlock = 256;
constexpr double kRowWork = 100;

Arm kink_of(const Arm& arm, double weight) { return Arm::linear(weight * arm.jump, arm.edge); }

}  // namespace

SmoothedLoss::SmoothedLoss(const Loss& loss, const Problem& problem, Doubles& multipliers,
                           const Runtime& runtime)
    : loss_(loss),
      problem_(problem),
      multipliers_(multipliers),
      runtime_(runtime),
      above_(kink_of(loss.base().above, loss.at(0).weight)),
      below_(kink_of(loss.base().below, loss.at(0).weight)),
      coef_(problem.size()),
      curvature_(problem.size()) {}

void SmoothedLoss::set_width(double width) {
  stiffness_ = std::max(above_.jump, below_.jump) / width;
  softness_ = 1 / stiffness_;
}

void SmoothedLoss::infer_multipliers(const Doubles& coef) {
  multipliers_.assign(problem_.size(), 0);
  for (Index i = 0; i < problem_.size(); ++i) {
    if (problem_.cost[i] == 0) continue;
    const double slope = -problem_.sign[i] * coef[i] / problem_.cost[i];
    multipliers_[i] = std::clamp(slope, -below_.jump, above_.jump);
  }
}

inline double SmoothedLoss::smoothed_slope(double v, double multiplier) const {
  const double up = multiplier + stiffness_ * (v - above_.edge);
  const double down = multiplier + stiffness_ * (v + below_.edge);
  return std::min(std::max(up, 0.0), above_.jump) + std::max(std::min(down, 0.0), -below_.jump);
}

inline void SmoothedLoss::smooth(double v, double multiplier, LossPoint& point) const {
  const double slope = smoothed_slope(v, multiplier);
  const double sharp = above_.jump * static_cast<double>(v > above_.edge) -
                       below_.jump * static_cast<double>(v < -below_.edge);
  // Only differences are added, and far from a kink they are exactly 0.
  if (slope == sharp && slope == multiplier) return;
  const auto conjugate = [this](double of) { return of * (of > 0 ? above_.edge : -below_.edge); };
  const double moved = slope - multiplier;
  point.value +=
      (slope - sharp) * v - (conjugate(slope) - conjugate(sharp)) - softness_ * moved * moved / 2;
  point.slope += slope - sharp;
  const bool on_kink = slope != 0 && slope < above_.jump && slope > -below_.jump;
  point.curvature += on_kink ? stiffness_ : 0;
}

LinePoint SmoothedLoss::evaluate(const Solution& at, const Doubles& effect, double length) {
  const bool kinked = has_kink();
  const auto add = [&](Index from, Index to, double* sums) {
    static constexpr double kStill[kBlock] = {};
    double v[kBlock];
    LossPoint points[kBlock];
    for (Index first = from; first < to; first += kBlock) {
      const Index count = std::min(kBlock, to - first);
      const double* const sign = &problem_.sign[first];
      const double* const along = effect.empty() ? kStill : &effect[first];
      for (Index r = 0; r < count; ++r) {
        const double excess = at.sums[first + r] + at.intercept - problem_.target[first + r];
        v[r] = sign[r] * (excess + length * along[r]);
      }
      loss_.evaluate(v, count, points);
      for (Index r = 0; kinked && r < count; ++r) smooth(v[r], multipliers_[first + r], points[r]);
      LinePoint total;
      for (Index r = 0; r < count; ++r) {
        const double cost = problem_.cost[first + r];
        const double coef = -cost * sign[r] * points[r].slope;
        const double curvature = cost * points[r].curvature;
        coef_[first + r] = coef;
        curvature_[first + r] = curvature;
        total.value += cost * points[r].value;
        total.slope -= coef * along[r];
        total.curvature += curvature * along[r] * along[r];
      }
      sums[0] += total.value;
      sums[1] += total.slope;
      sums[2] += total.curvature;
    }
  };
  const Doubles sums = parallel_sum(runtime_, problem_.size(), 8 * kBlock, 3,
                                    kRowWork * static_cast<double>(problem_.size()), add);
  return {sums[0], sums[1], sums[2]};
}

double SmoothedLoss::move_multipliers(const Solution& at) {
  double largest = 0;
  for (Index i = 0; i < problem_.size(); ++i) {
    const double v = problem_.sign[i] * (at.sums[i] + at.intercept - problem_.target[i]);
    const double slope = smoothed_slope(v, multipliers_[i]);
    // The true loss has this slope between two arguments, which are equal on a kink.
    const double lowest = slope > 0 ? above_.edge : -below_.edge;
    const double highest = slope < 0 ? -below_.edge : above_.edge;
    const double short_of = slope > -below_.jump ? lowest - v : 0;
    const double beyond = slope < above_.jump ? v - highest : 0;
    if (problem_.cost[i] > 0) largest = std::max({largest, short_of, beyond});
    multipliers_[i] = slope;
  }
  return largest;
}

}  // namespace sturdy
