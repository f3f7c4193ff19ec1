#ifndef STURDYSVM_CORE_START_SUBSETS_H_
#define STURDYSVM_CORE_START_SUBSETS_H_

#include "core/data/features.h"
#include "core/data/response.h"
#include "core/runtime.h"

namespace sturdy {

// The fitted values of a linear regression that withstands errors in almost half of the rows, at
// any leverage: an MM-estimate, started from the exact fit to a subset with the smallest robust
// scale. The subsets follow from the rows' values, without a seed. Empty if there are too many
// columns.
Doubles high_breakdown_fit(const Features& x, const Doubles& y, const Doubles& weights,
                           const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_SUBSETS_H_
