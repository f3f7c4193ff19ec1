#include "core/kernels/kernel_matrix.h"

#include <cmath>
#include <stdexcept>

#include "core/kernels/dense_matrix.h"
#include "core/kernels/sparse_matrix.h"

namespace sturdy {

Filler KernelMatrix::filler(const Indices& targets) const {
  return [this, targets](const Indices& sources, Index first_tile, BlockLayout<float> out) {
    out.values = out.at(first_tile, 0);
    fill(Indices(targets.begin() + first_tile * simd::kTile, targets.end()), sources, out);
  };
}

Doubles KernelMatrix::multiply(const Doubles& coef, Precision precision) const {
  const Indices sources = nonzero_positions(coef);
  Doubles sums(simd::padded(size()));
  pack(sequence(size()), precision)->accumulate(sources, gather(coef, sources), sums.data());
  sums.resize(size());
  return sums;
}

double KernelMatrix::single_precision_error(const Indices& sources, const Doubles& coef) const {
  double variance = 0;
  for (Index s = 0; s < size_of(sources); ++s) {
    const double error = coef[s] * rounding_[sources[s]];
    variance += error * error;
  }
  return std::sqrt(variance);
}

std::unique_ptr<KernelMatrix> kernel_matrix(const Kernel& kernel, const Features& x,
                                            const Runtime& runtime) {
  return x.is_sparse() ? sparse_kernel_matrix(kernel, x, x, runtime)
                       : dense_kernel_matrix(kernel, x, runtime);
}

std::unique_ptr<KernelMatrix> kernel_matrix(const Kernel& kernel, const Features& targets,
                                            const Features& sources, const Runtime& runtime) {
  return targets.is_sparse() || sources.is_sparse()
             ? sparse_kernel_matrix(kernel, targets, sources, runtime)
             : dense_kernel_matrix(kernel, targets, sources, runtime);
}

void check_diagonal(const Doubles& diagonal) {
  constexpr double kLargestValue = 1e150;
  for (const double value : diagonal) {
    if (!(value < kLargestValue)) {
      throw std::invalid_argument(
          "The kernel's values overflow. Scale the data, or lower `gamma` or `degree`.");
    }
  }
}

Indices nonzero_positions(const Doubles& values) {
  Indices positions(values.size());
  Index count = 0;
  for (Index i = 0; i < size_of(values); ++i) {
    positions[count] = i;
    count += values[i] != 0 ? 1 : 0;
  }
  positions.resize(count);
  return positions;
}

}  // namespace sturdy
