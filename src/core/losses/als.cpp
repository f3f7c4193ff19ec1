#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr als(LossSpec& spec, const LossContext& context) {
  const double p = spec.choose("p", context.classification ? 0.9 : 0.5);
  return convex_loss({Arm::quadratic(2 * p), Arm::quadratic(2 * (1 - p))});
}

const RegisterLoss kAls("als", als);

}  // namespace
}  // namespace sturdy
