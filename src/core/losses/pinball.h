#ifndef STURDYSVM_CORE_LOSSES_PINBALL_H_
#define STURDYSVM_CORE_LOSSES_PINBALL_H_

#include "core/losses/registry.h"

namespace sturdy {

// max(v - epsilon, -tau v - epsilon, 0). In regression only tau = 1 aims at the centre.
inline Piecewise choose_pinball(LossSpec& spec, const LossContext& context) {
  const double tau = spec.choose("tau", context.classification ? 0.1 : 1);
  const double epsilon = spec.choose("epsilon", context.tube());
  return {Arm::linear(1, epsilon), tau > 0 ? Arm::linear(tau, epsilon / tau) : Arm::flat()};
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_PINBALL_H_
