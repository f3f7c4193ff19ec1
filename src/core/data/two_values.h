#ifndef STURDYSVM_CORE_DATA_TWO_VALUES_H_
#define STURDYSVM_CORE_DATA_TWO_VALUES_H_

#include <optional>

#include "core/data/features.h"

namespace sturdy {

struct TwoValues {
  double low, high;
};

// The values of column k, if it has exactly two. A measured column is told by its first rows.
std::optional<TwoValues> two_values(const Features& x, Index k);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_TWO_VALUES_H_
