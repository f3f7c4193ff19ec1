#ifndef STURDYSVM_CORE_DATA_FEATURES_H_
#define STURDYSVM_CORE_DATA_FEATURES_H_

#include <algorithm>
#include <cmath>

#include "core/types.h"

namespace sturdy {

// Close to the identity for ordinary scaled values, and within 4 for any, so that a wild cell is
// merely a large one.
inline double squash(double scaled) {
  return std::abs(scaled) > 1e100 ? std::copysign(4.0, scaled)
                                  : scaled / std::sqrt(1 + scaled * scaled / 16);
}

// The user's matrix, dense or sparse, by columns, which someone else owns. The models see column k
// as (value - center[k]) / scale[k].
struct Features {
  Index rows = 0;
  Index columns = 0;
  const double* values = nullptr;
  // If sparse, column k has the entries starts[k] to starts[k + 1] - 1 of `values` and `row_of`.
  const int* starts = nullptr;
  const int* row_of = nullptr;
  Doubles center;
  Doubles scale;

  bool is_sparse() const { return starts != nullptr; }
  // The stored values of column k.
  const double* column(Index k) const { return values + (is_sparse() ? starts[k] : k * rows); }
  // For a dense matrix only.
  double scaled(Index row, Index k) const { return (column(k)[row] - center[k]) / scale[k]; }

  // Calls visit(row, unscaled value) for each stored entry of column k.
  template <typename Visit>
  void for_entries(Index k, const Visit& visit) const {
    if (is_sparse()) {
      for (Index at = starts[k]; at < starts[k + 1]; ++at) visit(Index{row_of[at]}, values[at]);
    } else {
      for (Index row = 0; row < rows; ++row) visit(row, column(k)[row]);
    }
  }

  // The same for the rows from `first` to `end` - 1.
  template <typename Visit>
  void for_entries(Index k, Index first, Index end, const Visit& visit) const {
    if (is_sparse()) {
      Index at = std::lower_bound(row_of + starts[k], row_of + starts[k + 1], first) - row_of;
      for (; at < starts[k + 1] && row_of[at] < end; ++at) visit(Index{row_of[at]}, values[at]);
    } else {
      for (Index row = first; row < end; ++row) visit(row, column(k)[row]);
    }
  }

  // A value for every row of column k. A sparse one is spread out in `storage`.
  const double* dense_column(Index k, Doubles& storage) const {
    if (!is_sparse()) return column(k);
    storage.assign(rows, 0);
    for_entries(k, [&](Index row, double value) { storage[row] = value; });
    return storage.data();
  }

  Index cells() const { return is_sparse() ? starts[columns] : rows * columns; }
  // The share of column k that is stored.
  double density(Index k) const {
    if (!is_sparse() || rows == 0) return 1;
    return static_cast<double>(starts[k + 1] - starts[k]) / static_cast<double>(rows);
  }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_FEATURES_H_
