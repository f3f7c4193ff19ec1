#include "core/losses/registry.h"

namespace sturdy {
namespace {

// The loss whose tube, or whose cost, the nu solver goes on to choose.
LossPtr nu_start(LossSpec& /*spec*/, const LossContext& context) {
  if (context.classification) return convex_loss({Arm::linear(1), Arm::flat()});
  const Arm arm = Arm::linear(1, context.tube());
  return convex_loss({arm, arm});
}

const RegisterLoss kNu("nu", nu_start);

}  // namespace
}  // namespace sturdy
