#ifndef STURDYSVM_CORE_BIAS_BIAS_TERM_H_
#define STURDYSVM_CORE_BIAS_BIAS_TERM_H_

#include "core/kernels/kernel.h"
#include "core/kernels/kernel_matrix.h"

namespace sturdy {

// The squared bias term, exp(-u) (u - d)^2 with u the squared distance over sigma^2, in the form of
// a kernel, so that the tile code sums it.
Kernel squared_bias_kernel(double sigma, Index features);

// For each row i, the sum over the other rows j of shares[j] * matrix(i, j), to full relative
// accuracy however far it lies below `diagonal`, the value of matrix(i, i).
Doubles sums_over_others(const KernelMatrix& matrix, const Doubles& shares, double diagonal);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_BIAS_BIAS_TERM_H_
