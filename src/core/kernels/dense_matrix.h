#ifndef STURDYSVM_CORE_KERNELS_DENSE_MATRIX_H_
#define STURDYSVM_CORE_KERNELS_DENSE_MATRIX_H_

#include "core/kernels/kernel.h"
#include "core/kernels/kernel_matrix.h"
#include "core/kernels/points.h"

namespace sturdy {

// Kernel matrices of dense rows. They keep their own copy of the data.
std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel, const Features& x,
                                                  const Runtime& runtime);
std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel, const Features& targets,
                                                  const Features& sources, const Runtime& runtime);
// The same for rows that are already centred and stretched.
std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel,
                                                  const std::shared_ptr<const Points>& targets,
                                                  const std::shared_ptr<const Points>& sources,
                                                  const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_DENSE_MATRIX_H_
