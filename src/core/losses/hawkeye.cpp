#include "core/losses/exponential_cap.h"
#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr hawkeye(LossSpec& spec, const LossContext& context) {
  const Arm arm = Arm::quadratic(1, spec.choose("epsilon", context.tube()));
  const double usual = std::max(1.5 * context.spread, 0.5 * context.unit);
  return capped_loss({arm, arm}, ExponentialCap::choose(spec, context.reach() / 3, usual));
}

const RegisterLoss kHawkeye("hawkeye", hawkeye);

}  // namespace
}  // namespace sturdy
