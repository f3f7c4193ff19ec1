#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr hinge(LossSpec& spec, const LossContext& /*context*/) {
  const bool squared = spec.choose("power", 1) == 2;
  return convex_loss({squared ? Arm::quadratic(2) : Arm::linear(1), Arm::flat()});
}

const RegisterLoss kHinge("hinge", hinge);

}  // namespace
}  // namespace sturdy
