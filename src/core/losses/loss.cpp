#include "core/losses/loss.h"

namespace sturdy {
namespace {

Arm relax(const Loss& loss, const Arm& arm, double direction, double unit) {
  constexpr int kSteps = 80;
  double steepest = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double past = unit * std::exp2((step - 60) / 4.0);
    steepest = std::max(steepest, std::abs(loss.at(direction * (arm.edge + past)).slope));
  }
  if (steepest == 0 || arm.max_slope == 0) return Arm::flat();
  const double weight = loss.at(0).weight;
  const double jump = arm.jump * weight;
  if (steepest <= jump || arm.curvature == 0) return Arm::linear(jump, arm.edge);
  return {arm.edge, jump, arm.curvature * weight, steepest};
}

}  // namespace

LossPtr convex_loss(const Piecewise& base) {
  return pointwise_loss(base, Loss::Shape::kConvex, [base](double v) { return base.at(v); });
}

LossPtr convex_relaxation(const Loss& loss, double unit) {
  return convex_loss(
      {relax(loss, loss.base().above, 1, unit), relax(loss, loss.base().below, -1, unit)});
}

}  // namespace sturdy
