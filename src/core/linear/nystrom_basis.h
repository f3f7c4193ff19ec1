#ifndef STURDYSVM_CORE_LINEAR_NYSTROM_BASIS_H_
#define STURDYSVM_CORE_LINEAR_NYSTROM_BASIS_H_

#include "core/kernels/kernel_matrix.h"
#include "core/linear/basis.h"

namespace sturdy {

// Rows from which landmarks may be drawn, and the weight that each stands for.
struct Candidates {
  Indices rows;
  Doubles weights;
};

// An orthonormal basis for the kernels of at most `rank` landmarks. Its features are computed again
// for each product, so memory does not grow with rows times rank.
std::unique_ptr<Basis> nystrom_basis(std::unique_ptr<KernelMatrix> matrix,
                                     const Candidates& candidates, Index rank);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_NYSTROM_BASIS_H_
