#ifndef STURDYSVM_CORE_START_LEVERAGE_H_
#define STURDYSVM_CORE_START_LEVERAGE_H_

#include "core/machine/space.h"

namespace sturdy {

// For each row, a share of its weight that limits its pull on a convex fit: 1 while K(x, x) is at
// most `multiple` times the median, then falling quickly to 0. All are 1 for a radial kernel.
Doubles leverage_shares(const Space& space, const Doubles& weights, double multiple);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_LEVERAGE_H_
