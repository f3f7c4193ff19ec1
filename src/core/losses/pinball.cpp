#include "core/losses/pinball.h"
#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr pinball(LossSpec& spec, const LossContext& context) {
  return convex_loss(choose_pinball(spec, context));
}

const RegisterLoss kPinball("pinball", pinball);

}  // namespace
}  // namespace sturdy
