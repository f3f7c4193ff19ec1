#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr quantile(LossSpec& spec, const LossContext& /*context*/) {
  const double prob = spec.choose("prob", 0.5);
  return convex_loss({Arm::linear(1 - prob), Arm::linear(prob)});
}

const RegisterLoss kQuantile("quantile", quantile);

}  // namespace
}  // namespace sturdy
