#ifndef STURDYSVM_CORE_TRACKING_SEARCH_H_
#define STURDYSVM_CORE_TRACKING_SEARCH_H_

#include "core/tracking/allocation.h"

namespace sturdy::tracking {

// Both return an infeasible portfolio when they find none that satisfies the mandate.

// Forward selection, then swaps. Each of `restarts` more rounds replaces part of the best
// portfolio and swaps again.
Portfolio select_by_swaps(const Risk& risk, const Mandate& mandate, Index restarts,
                          const Runtime& runtime);

// Weights for stocks chosen elsewhere, the most wanted first. They are changed only to satisfy the
// mandate, or to fill the places of those that get no weight.
Portfolio refit_selection(const Indices& chosen, const Risk& risk, const Mandate& mandate,
                          const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_SEARCH_H_
