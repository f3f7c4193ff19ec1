#ifndef STURDYSVM_CORE_KERNELS_SPARSE_MATRIX_H_
#define STURDYSVM_CORE_KERNELS_SPARSE_MATRIX_H_

#include "core/kernels/kernel.h"
#include "core/kernels/kernel_matrix.h"

namespace sturdy {

// The kernel matrix where either side is sparse. Its memory follows the stored entries.
std::unique_ptr<KernelMatrix> sparse_kernel_matrix(const Kernel& kernel, const Features& targets,
                                                   const Features& sources, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_SPARSE_MATRIX_H_
