#ifndef STURDYSVM_CORE_SIMD_GRAM_H_
#define STURDYSVM_CORE_SIMD_GRAM_H_

#include <algorithm>

#include "core/simd/loops.h"

namespace sturdy::simd {

// Tiles whose products are summed in the working precision, and stay in L2 meanwhile.
constexpr Index kGramBand = 4;

// Adds X' diag(weights) X to the lower triangle of the column-major `sums`. X is `tiles` tiles of
// x.count features, x.stride apart, and `weights` covers whole tiles.
template <typename T>
void add_gram(Rows<const T> x, Index tiles, const T* weights, double* sums) {
  constexpr Index kStrip = 8;
  constexpr Index kPanel = 256;
  const Loops<T>& run = loops<T>();
  alignas(64) T weighted[kGramBand * kStrip * kTile];
  for (Index t = 0; t < tiles; t += kGramBand) {
    const Index band = std::min(kGramBand, tiles - t);
    const T* const values = x.values + t * x.stride;
    for (Index panel = 0; panel < x.count; panel += kPanel) {
      const Index end = std::min(panel + kPanel, x.count);
      for (Index a = 0; a < end; a += kStrip) {
        const Index strip = std::min(kStrip, end - a);
        for (Index b = 0; b < band; ++b) {
          run.scale_rows({values + b * x.stride + a * kTile, kTile, strip},
                         weights + (t + b) * kTile, weighted + b * kStrip * kTile);
        }
        const Index from = std::max(a, panel);
        run.inner_products({weighted, kStrip * kTile, strip},
                           {values + from * kTile, x.stride, end - from}, band,
                           sums + a * x.count + from, x.count);
      }
    }
  }
}

}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_GRAM_H_
