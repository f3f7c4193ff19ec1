#ifndef STURDYSVM_CORE_DATA_FEATURES_H_
#define STURDYSVM_CORE_DATA_FEATURES_H_

#include "core/types.h"

namespace sturdy {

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
  // For a dense matrix only.
  const double* column(Index k) const { return values + k * rows; }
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
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_FEATURES_H_
