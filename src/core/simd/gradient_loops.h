#ifndef STURDYSVM_CORE_SIMD_GRADIENT_LOOPS_H_
#define STURDYSVM_CORE_SIMD_GRADIENT_LOOPS_H_

// The derivative of a weighted sum of kernel values with respect to the rows' coordinates.

#include "core/simd/link_loops.h"
#include "core/simd/product_loops.h"

namespace sturdy::simd {
namespace {

template <typename T, bool kRooted>
STURDYSVM_TARGET double exponential_slopes(Rows<T> block, const T* factors) {
  const Vector<T> lowest = opaque(kLowestExponent<T>);
  // The root has no slope at zero, where the difference that it would multiply is zero too.
  const Vector<T> nearest = opaque(static_cast<T>(1e-12));
  Vector<T> total{};
  for (Index s = 0; s < block.count; ++s) {
    STURDYSVM_UNROLL
    for (Index row = 0; row < kTile; row += kLanes<T>) {
      const Index at = s * block.stride + row;
      Vector<T> exponent = load(block.values + at);
      Vector<T> inner = broadcast<T>(1);
      if constexpr (kRooted) {
        const Vector<T> square = larger(-exponent, nearest);
        inner = inverse_root<T>(square);
        exponent = -square * inner;
        inner *= T{0.5};
      }
      const Vector<T> term = exp2<T>(larger(exponent, lowest)) * load(factors + at);
      total += term;
      store(block.values + at, term * inner);
    }
  }
  return fold<T, Fold::kSum>(total)[0];
}

template <typename T>
double link_slopes(Link link, Rows<T> block, const T* factors) {
  return link.kind == Link::kExp2OfRoot ? exponential_slopes<T, true>(block, factors)
                                        : exponential_slopes<T, false>(block, factors);
}

template <typename T, bool kSigns, Index kFeatures>
STURDYSVM_INLINE void pull_block(const T* tile, Rows<const T> sources, const T* weights, T* out) {
  const Vector<T> one = opaque(T{1});
  const Vector<T> minus_one = opaque(T{-1});
  for (Index row = 0; row < kTile; row += kGroup * kLanes<T>) {
    const auto cell = [row](Index i) { return i / kGroup * kTile + row + i % kGroup * kLanes<T>; };
    Vector<T> sums[kFeatures * kGroup];
    STURDYSVM_UNROLL
    for (Index i = 0; i < kFeatures * kGroup; ++i) sums[i] = load(out + cell(i));
    for (Index s = 0; s < sources.count; ++s) {
      STURDYSVM_UNROLL
      for (Index i = 0; i < kFeatures * kGroup; ++i) {
        Vector<T> gap = load(tile + cell(i)) - sources.values[s * sources.stride + i / kGroup];
        if constexpr (kSigns) gap = smaller(larger(gap, minus_one), one);
        sums[i] += gap * load(weights + s * kTile + row + i % kGroup * kLanes<T>);
      }
    }
    STURDYSVM_UNROLL
    for (Index i = 0; i < kFeatures * kGroup; ++i) store(out + cell(i), sums[i]);
  }
}

template <typename T, bool kSigns>
STURDYSVM_TARGET void pull_features(const T* tile, Index depth, Rows<const T> sources,
                                    const T* weights, T* out) {
  constexpr Index kFeatures = kRowsAtOnce / 2;
  Index k = 0;
  for (; k + kFeatures <= depth; k += kFeatures) {
    pull_block<T, kSigns, kFeatures>(tile + k * kTile,
                                     {sources.values + k, sources.stride, sources.count}, weights,
                                     out + k * kTile);
  }
  for (; k < depth; ++k) {
    pull_block<T, kSigns, 1>(tile + k * kTile, {sources.values + k, sources.stride, sources.count},
                             weights, out + k * kTile);
  }
}

template <typename T>
void pulls(const T* tile, Index depth, Rows<const T> sources, const T* weights, bool signs,
           T* out) {
  (signs ? pull_features<T, true> : pull_features<T, false>)(tile, depth, sources, weights, out);
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_GRADIENT_LOOPS_H_
