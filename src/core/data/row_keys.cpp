#include "core/data/row_keys.h"

#include <random>

namespace sturdy {

Doubles row_keys(const Features& x) {
  std::mt19937_64 random(1);
  Doubles keys(x.rows);
  for (Index k = 0; k < x.columns; ++k) {
    const double factor = 1 + static_cast<double>(random() >> 11) * 0x1p-53;
    // A zero adds nothing, stored or not, so a sparse matrix gets the keys of its dense copy.
    const double zero = squash(-x.center[k] / x.scale[k]);
    x.for_entries(k, [&](Index row, double value) {
      keys[row] += factor * (squash((value - x.center[k]) / x.scale[k]) - zero);
    });
  }
  return keys;
}

}  // namespace sturdy
