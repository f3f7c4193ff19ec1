#ifndef STURDYSVM_CORE_SOLVERS_BLOCK_SMO_H_
#define STURDYSVM_CORE_SOLVERS_BLOCK_SMO_H_

#include "core/kernels/kernel_matrix.h"
#include "core/simd/buffer.h"
#include "core/solvers/conjugate.h"

namespace sturdy {

// The dual, restricted to a working set.
struct DualBlock {
  Indices rows;
  std::vector<Conjugate> conjugates;
  Doubles coef;
  Doubles sums;  // K * coef, less the slope that all rows share at the optimum
  // Single steps move the coefficient whose clipped step gains most, instead of the steepest.
  bool by_gain = false;
};

// Sequential minimal optimisation with second-order pair selection, on a block whose kernel values
// stay in cache. With a penalised intercept the steps move one coefficient instead of a pair.
template <typename T>
class BlockSmo {
 public:
  // Moves block.coef until the gap is below `tolerance`, and returns the steps taken.
  Index solve(const KernelMatrix& kernel, DualBlock& block, bool penalised, double tolerance,
              Index max_steps);

 private:
  void load(const KernelMatrix& kernel, const DualBlock& block, bool penalised);
  void refresh(const DualBlock& block, Index i);
  simd::Extremes step_pair(DualBlock& block, Index up);
  simd::Extremes step_single(DualBlock& block, const simd::Extremes& extremes);
  simd::Extremes largest_gain(const DualBlock& block, simd::Extremes steepest) const;

  simd::Slopes<T> slopes() const { return {change_.data(), rise_.data(), fall_.data(), stride_}; }
  T* row(Index i) const { return values_.data() + i * stride_; }

  Index stride_ = 0;
  Buffer<T> values_, change_, rise_, fall_, curvature_;
  Doubles diagonal_;
  std::vector<Piece> rising_, falling_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_BLOCK_SMO_H_
