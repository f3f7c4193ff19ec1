#ifndef STURDYSVM_CORE_START_SUSPECTS_H_
#define STURDYSVM_CORE_START_SUSPECTS_H_

#include "core/data/features.h"
#include "core/runtime.h"

namespace sturdy {

// The positions in `rows` whose labels look reversed, because they fill an end of a linear trend
// and contradict it. `y` and `weights` have a value for each of `rows`. Data with more than 256
// columns is not searched.
Indices suspect_labels(const Features& x, const Indices& rows, const Doubles& y,
                       const Doubles& weights, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_SUSPECTS_H_
