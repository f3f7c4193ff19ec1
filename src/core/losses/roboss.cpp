#include "core/losses/exponential_cap.h"
#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr roboss(LossSpec& spec, const LossContext& /*context*/) {
  return capped_loss({Arm::quadratic(1), Arm::flat()}, ExponentialCap::choose(spec, 1));
}

const RegisterLoss kRoboss("roboss", roboss);

}  // namespace
}  // namespace sturdy
