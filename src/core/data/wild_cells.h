#ifndef STURDYSVM_CORE_DATA_WILD_CELLS_H_
#define STURDYSVM_CORE_DATA_WILD_CELLS_H_

#include <cmath>
#include <functional>
#include <optional>

#include "core/data/statistics.h"

// Tells a column's wild cells from a heavy tail. A real tail thins out steadily, and the sd suits
// it. Wild cells lie beyond a gap in the distances from the median, and inflate the sd.

namespace sturdy {

// The cells whose distance from the median is in (inner, outer].
struct FarCells {
  double median, inner, outer;

  bool holds(double value) const {
    const double distance = std::abs(value - median);
    return distance > inner && distance <= outer;
  }
};

struct Bulk {
  double lowest, highest;
};

// False for columns with tails as light as a normal's, which need no search.
bool may_have_far_cells(const Summary& summary);

// The range of the values that are not wild, or nothing if none is. `is_real`, if given, can vouch
// for far cells, unless they are absurdly far. A unit of weight counts as `rows_per_weight` rows.
std::optional<Bulk> find_bulk(const Sample& sample, double rows_per_weight,
                              const std::function<bool(const FarCells&)>& is_real);

// A cruder rule that needs no gap, for a first scale of a response: the plain mean and sd, unless
// values far beyond the rest inflate the sd tenfold.
Moments moments_without_wild_cells(const Sample& sample);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_WILD_CELLS_H_
