#ifndef STURDYSVM_CORE_LOSSES_TRUNCATION_H_
#define STURDYSVM_CORE_LOSSES_TRUNCATION_H_

#include "core/losses/loss.h"

namespace sturdy {

// Where a classifier's loss is cut off by default. Rows pile up on the other class's margin, at
// exactly 2, and rounding must not decide whether they count.
constexpr double kClassCut = 2.05;

inline LossPtr truncate(const Piecewise& base, double cap) {
  return capped_loss(base, [cap](double h) {
    return h < cap ? CapPoint{h, 1, 0} : CapPoint{cap, 0, 0};
  });
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_TRUNCATION_H_
