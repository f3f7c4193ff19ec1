#ifndef STURDYSVM_CORE_START_LEVERAGE_H_
#define STURDYSVM_CORE_START_LEVERAGE_H_

#include "core/types.h"

namespace sturdy {

// Each row's K(x, x) over the median, which bounds its pull on a fit. All are 1 for a radial
// kernel.
Doubles leverages(Doubles diagonal, const Doubles& weights);

// For each row, a share of its weight that limits its pull on a convex fit: 1 up to a leverage of
// `usual`, then falling quickly to 0.
Doubles leverage_shares(Doubles leverages, double usual);

// Such a row could be fitted at no cost, and would leave no precision for the others.
inline bool is_out_of_reach(double leverage) { return leverage > 1e10; }

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_LEVERAGE_H_
