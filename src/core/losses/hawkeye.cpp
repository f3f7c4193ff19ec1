#include "core/losses/exponential_cap.h"
#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr hawkeye(LossSpec& spec, const LossContext& context) {
  const Arm arm = Arm::quadratic(1, spec.choose("epsilon", context.tube()));
  return capped_loss(
      {arm, arm}, ExponentialCap::choose(spec, std::max(1.5 * context.spread, 0.5 * context.unit)));
}

const RegisterLoss kHawkeye("hawkeye", hawkeye);

}  // namespace
}  // namespace sturdy
