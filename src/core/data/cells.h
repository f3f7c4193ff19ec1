#ifndef STURDYSVM_CORE_DATA_CELLS_H_
#define STURDYSVM_CORE_DATA_CELLS_H_

#include "core/data/features.h"

// Checks of a matrix's unscaled cells that make no copy of it.

namespace sturdy {

// The columns that hold an infinite or missing value.
Indices nonfinite_columns(const Features& x);

// Whether each column holds more than one value.
std::vector<bool> varying_columns(const Features& x);

// The largest |x[i, j] - x[j, i]| of a dense square matrix over its largest |x[i, j]|.
double asymmetry(const Features& x);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_CELLS_H_
