#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr huber(LossSpec& spec, const LossContext& context) {
  const Arm arm{0, 0, 1, spec.choose("theta", 0.5 * context.unit)};
  return convex_loss({arm, arm});
}

const RegisterLoss kHuber("huber", huber);

}  // namespace
}  // namespace sturdy
