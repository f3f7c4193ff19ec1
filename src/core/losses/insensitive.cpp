#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr insensitive(LossSpec& spec, const LossContext& context) {
  const double epsilon = spec.choose("epsilon", context.tube());
  const Arm arm =
      spec.choose("power", 1) == 2 ? Arm::quadratic(2, epsilon) : Arm::linear(1, epsilon);
  return convex_loss({arm, arm});
}

const RegisterLoss kInsensitive("insensitive", insensitive);

}  // namespace
}  // namespace sturdy
