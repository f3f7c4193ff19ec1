#ifndef STURDYSVM_CORE_TRACKING_ALLOCATION_H_
#define STURDYSVM_CORE_TRACKING_ALLOCATION_H_

#include "core/tracking/weight_program.h"

namespace sturdy::tracking {

// The best weights on the given stocks, less those that get none. `quadratic` is the risk near
// the answer, and `guide` is any portfolio that is likely to trade as the answer does.
Portfolio allocate(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                   const Mandate& mandate, const Portfolio& guide, const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_ALLOCATION_H_
