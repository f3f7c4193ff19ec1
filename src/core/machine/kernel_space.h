#ifndef STURDYSVM_CORE_MACHINE_KERNEL_SPACE_H_
#define STURDYSVM_CORE_MACHINE_KERNEL_SPACE_H_

#include "core/kernels/kernel_matrix.h"
#include "core/machine/space.h"

namespace sturdy {

// The exact space, with a coefficient for each row.
std::unique_ptr<Space> kernel_space(std::unique_ptr<KernelMatrix> matrix, double megabytes);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_KERNEL_SPACE_H_
