#ifndef STURDYSVM_CORE_KERNELS_STORED_MATRIX_H_
#define STURDYSVM_CORE_KERNELS_STORED_MATRIX_H_

#include "core/kernels/kernel.h"
#include "core/kernels/kernel_matrix.h"

namespace sturdy {

// Kernel values that the caller computed and keeps alive: targets by sources.
std::unique_ptr<KernelMatrix> precomputed_kernel_matrix(const Features& values,
                                                        const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_STORED_MATRIX_H_
