#include "core/bias/bias_term.h"

#include <algorithm>

namespace sturdy {
namespace {

using simd::kTile;

// A sum this far below the row's own term has lost too many digits by its subtraction.
constexpr double kCancelled = 1e-5;
// The loops stop a little under this, so smaller sums tell nothing apart.
constexpr double kVanished = 1e-100;
constexpr Index kSourcesPerBlock = 2048;

// Sums again for a tile of rows, this time never adding their own terms.
void resum(const KernelMatrix& matrix, const Indices& targets, const Indices& sources,
           const Doubles& shares, Doubles& sums) {
  Doubles block(std::min(kSourcesPerBlock, size_of(sources)) * kTile);
  Doubles totals(kTile);
  for (Index first = 0; first < size_of(sources); first += kSourcesPerBlock) {
    const Index end = std::min(first + kSourcesPerBlock, size_of(sources));
    const Indices part(sources.begin() + first, sources.begin() + end);
    matrix.fill(targets, part, BlockLayout<double>{block.data(), kTile});
    for (Index t = 0; t < size_of(targets); ++t) {
      const auto own = std::lower_bound(part.begin(), part.end(), targets[t]);
      if (own != part.end() && *own == targets[t]) block[(own - part.begin()) * kTile + t] = 0;
    }
    simd::loops<double>().link_sums({}, {block.data(), kTile, size_of(part)},
                                    gather(shares, part).data(), totals.data());
  }
  for (Index t = 0; t < size_of(targets); ++t) sums[targets[t]] = totals[t];
}

}  // namespace

Kernel squared_bias_kernel(double sigma, Index features) {
  Kernel kernel = Kernel::rbf(1 / (sigma * sigma));
  kernel.link = {simd::Link::kSquaredBias, static_cast<int>(features)};
  return kernel;
}

Doubles sums_over_others(const KernelMatrix& matrix, const Doubles& shares, double diagonal) {
  Doubles sums = matrix.multiply(shares, Precision::kDouble);
  const Indices sources = nonzero_positions(shares);
  std::vector<Indices> isolated;
  for (const Index i : sources) {
    const double own = shares[i] * diagonal;
    sums[i] -= own;
    if (sums[i] >= kCancelled * own) continue;
    if (isolated.empty() || size_of(isolated.back()) == kTile) isolated.emplace_back();
    isolated.back().push_back(i);
  }
  const double work = matrix.work() * static_cast<double>(size_of(isolated) * size_of(sources));
  matrix.runtime().parallel_for(size_of(isolated), work * kTile, [&](Index tile) {
    matrix.runtime().check_interrupt();
    resum(matrix, isolated[tile], sources, shares, sums);
  });
  std::replace_if(
      sums.begin(), sums.end(), [](double sum) { return sum < kVanished; }, 0.0);
  return sums;
}

}  // namespace sturdy
