#ifndef STURDYSVM_CORE_KERNELS_SPARSE_POINTS_H_
#define STURDYSVM_CORE_KERNELS_SPARSE_POINTS_H_

#include <memory>

#include "core/data/compressed_rows.h"
#include "core/kernels/points.h"

namespace sturdy {

// Sparse rows in two parts. The well-filled columns are dense, for the vector loops. The rare ones
// keep their zeros, so they are not centred, and two rows u and v add to the kernel's argument
//   (2 if it is radial, else 1) * u . v + offset(u) + offset(v).
struct SparsePoints {
  Points common;
  CompressedRows rare;
  Doubles offsets;

  SparsePoints subset(const Indices& rows) const;
  // Over the rare columns, from differences, which cannot cancel.
  double squared_distance(Index row, const SparsePoints& other, Index other_row) const;
};

struct SparseOperands {
  std::shared_ptr<const SparsePoints> targets;
  std::shared_ptr<const SparsePoints> sources;
};

// Either matrix may be dense. If they are the same object, so are the results.
SparseOperands make_sparse_points(const Kernel& kernel, const Features& targets,
                                  const Features& sources, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_SPARSE_POINTS_H_
