#ifndef STURDYSVM_CORE_NOISE_LOCAL_SCALE_H_
#define STURDYSVM_CORE_NOISE_LOCAL_SCALE_H_

#include "core/types.h"

namespace sturdy {

// The centre and the robust standard deviation of the residuals, at each row's fitted value.
struct LocalScale {
  Doubles center;
  Doubles scale;
};

// If `contaminated`, both hold while under half of the residuals nearby are errors. `order` sorts
// `fitted`, and rows of weight 0 get values without counting. Neither exceeds `most`: where the fit
// itself is wild, that is not noise.
LocalScale local_scale(const Doubles& residuals, const Doubles& fitted, const Indices& order,
                       const Doubles& weights, double most, bool contaminated);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_LOCAL_SCALE_H_
