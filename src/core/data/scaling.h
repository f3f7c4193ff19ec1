#ifndef STURDYSVM_CORE_DATA_SCALING_H_
#define STURDYSVM_CORE_DATA_SCALING_H_

#include "core/data/features.h"
#include "core/runtime.h"

namespace sturdy {

struct ColumnScaling {
  Doubles center;
  Doubles scale;
};

// The mean and sd of each of `columns`; the others get 0 and 1, and a constant column a scale of 1.
// If `robust`, wild cells are left out of both. Weights are positive frequencies, or empty.
ColumnScaling learn_scaling(const Features& x, const Doubles& weights, const Indices& columns,
                            bool robust, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_SCALING_H_
