#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr aen(LossSpec& spec, const LossContext& context) {
  const double p = spec.choose("p", 0.5);
  const double tau = spec.choose("tau", context.classification ? 0 : 1);
  return convex_loss(
      {Arm::quadratic(p, 0, 1 - p), Arm::quadratic(p * tau * tau, 0, tau * (1 - p))});
}

const RegisterLoss kAen("aen", aen);

}  // namespace
}  // namespace sturdy
