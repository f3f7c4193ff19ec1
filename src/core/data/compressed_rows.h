#ifndef STURDYSVM_CORE_DATA_COMPRESSED_ROWS_H_
#define STURDYSVM_CORE_DATA_COMPRESSED_ROWS_H_

#include "core/data/features.h"
#include "core/runtime.h"
#include "core/simd/buffer.h"

namespace sturdy {

// A sparse matrix by rows: row i has the entries starts[i] to starts[i + 1] - 1, in column order.
struct CompressedRows {
  Index width = 0;
  Indices starts{0};
  Buffer<int> columns;
  Buffer<double> values;

  Index size() const { return size_of(starts) - 1; }
  Index cells() const { return starts.back(); }

  // Calls visit(column, value) for each entry of a row.
  template <typename Visit>
  void for_entries(Index row, const Visit& visit) const {
    const Index end = starts[row + 1];
    for (Index at = starts[row]; at < end; ++at) visit(Index{columns[at]}, values[at]);
  }

  double dot(Index row, const double* dense) const {
    // Two sums halve the wait for each addition.
    double even = 0;
    double odd = 0;
    Index at = starts[row];
    for (; at + 1 < starts[row + 1]; at += 2) {
      even += values[at] * dense[columns[at]];
      odd += values[at + 1] * dense[columns[at + 1]];
    }
    return even + odd + (at < starts[row + 1] ? values[at] * dense[columns[at]] : 0);
  }

  void add_to(Index row, double factor, double* dense) const {
    for_entries(row, [&](Index k, double value) { dense[k] += factor * value; });
  }

  CompressedRows subset(const Indices& rows) const;
  // The transpose of that subset.
  CompressedRows transposed(const Indices& rows) const;
};

// The given columns of `x`, as stretch * (value - origin) / scale. A column whose origin is not 0
// has an entry in every row. `origin` has a value for each of the given columns.
CompressedRows compress_rows(const Features& x, const Indices& columns, const Doubles& origin,
                             double stretch, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_COMPRESSED_ROWS_H_
