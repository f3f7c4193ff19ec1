#ifndef STURDYSVM_CORE_KERNELS_CACHED_MATRIX_H_
#define STURDYSVM_CORE_KERNELS_CACHED_MATRIX_H_

#include "core/kernels/kernel_matrix.h"

namespace sturdy {

// A training kernel that keeps the single-precision columns that it is asked for, up to
// `megabytes`. Returns `matrix` itself when computing values again is about as quick as reading
// them back, or too few would fit. A cache serves one solver at a time; each subset has its own.
std::unique_ptr<KernelMatrix> cache_if_worthwhile(std::unique_ptr<KernelMatrix> matrix,
                                                  double megabytes);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_CACHED_MATRIX_H_
