#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr squared(LossSpec& /*spec*/, const LossContext& /*context*/) {
  return convex_loss({Arm::quadratic(2), Arm::quadratic(2)});
}

const RegisterLoss kSquared("squared", squared);

}  // namespace
}  // namespace sturdy
