#ifndef STURDYSVM_CORE_TRACKING_SELECTION_H_
#define STURDYSVM_CORE_TRACKING_SELECTION_H_

#include "core/tracking/search.h"

// A set of stocks may have no weights that satisfy the linear limits, and a search cannot leave
// such a set. Both functions therefore search first with the limits as a rising penalty.
namespace sturdy::tracking {

// The best portfolio found that satisfies the mandate, or an infeasible one.
Portfolio select_portfolio(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                           const Runtime& runtime);

// The portfolio that misses the linear limits by the least sum of squares, and satisfies the rest.
Portfolio closest_portfolio(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                            const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_SELECTION_H_
