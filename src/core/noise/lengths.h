#ifndef STURDYSVM_CORE_NOISE_LENGTHS_H_
#define STURDYSVM_CORE_NOISE_LENGTHS_H_

#include "core/noise/noise_model.h"

namespace sturdy {

// Fills in the lengths from which a loss takes its open parameters, once `noise` has its trust.
void set_lengths(const Doubles& y, Doubles residuals, const Doubles& weights, Noise& noise);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_LENGTHS_H_
