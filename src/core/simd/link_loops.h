#ifndef STURDYSVM_CORE_SIMD_LINK_LOOPS_H_
#define STURDYSVM_CORE_SIMD_LINK_LOOPS_H_

#include "core/simd/vector.h"

namespace sturdy::simd {
namespace {

// Kernel values stop here, far above the denormal numbers that would slow later products.
template <typename T>
constexpr T kLowestExponent = sizeof(T) == 4 ? -60 : -400;

template <typename T, Link::Kind kKind>
STURDYSVM_INLINE Vector<T> linked(Vector<T> t, int degree, Vector<T> lowest) {
  if constexpr (kKind == Link::kExp2) return exp2<T>(larger(t, lowest));
  if constexpr (kKind == Link::kExp2OfRoot) {
    return exp2<T>(-root<T>(smaller(larger(-t, Vector<T>{}), lowest * lowest)));
  }
  if constexpr (kKind == Link::kSquaredBias) {
    const Vector<T> exponent = larger(t, lowest);
    const Vector<T> factor = exponent * static_cast<T>(0.6931471805599453) + static_cast<T>(degree);
    return exp2<T>(exponent) * factor * factor;
  }
  Vector<T> power = t;
  if constexpr (kKind == Link::kPower) {
    for (int k = 1; k < degree; ++k) power *= t;
  }
  return power;
}

enum class Use { kStore, kSum, kSumMirrored };

template <typename T>
struct LinkJob {
  Rows<const T> block;
  T* linked;
  const T* coef;
  double* sums;
  const T* tile_coef;
  T* mirror;
};

template <typename T, Use kUse, Link::Kind kKind>
STURDYSVM_TARGET void link_block(int degree, const LinkJob<T> job) {
  const Vector<T> lowest = opaque(kLowestExponent<T>);
  T totals[kTile];
  for (Index row = 0; row < kTile; row += kGroup * kLanes<T>) {
    Vector<T> sums[kGroup] = {};
    for (Index s = 0; s < job.block.count; ++s) {
      Vector<T> mirrored{};
      if constexpr (kUse == Use::kSumMirrored) mirrored = load(job.mirror + s * kMaxLanes);
      STURDYSVM_UNROLL
      for (Index g = 0; g < kGroup; ++g) {
        const Index lane = row + g * kLanes<T>;
        const Index at = s * job.block.stride + lane;
        const Vector<T> value = linked<T, kKind>(load(job.block.values + at), degree, lowest);
        if constexpr (kUse == Use::kStore) store(job.linked + at, value);
        if constexpr (kUse != Use::kStore) sums[g] += value * job.coef[s];
        if constexpr (kUse == Use::kSumMirrored) mirrored += value * load(job.tile_coef + lane);
      }
      if constexpr (kUse == Use::kSumMirrored) store(job.mirror + s * kMaxLanes, mirrored);
    }
    STURDYSVM_UNROLL
    for (Index g = 0; g < kGroup; ++g) store(totals + row + g * kLanes<T>, sums[g]);
  }
  if constexpr (kUse != Use::kStore) add_widened(totals, kTile, job.sums);
}

template <typename T, Use kUse>
void run_link(Link link, const LinkJob<T>& job) {
  switch (link.kind) {
    case Link::kIdentity:
      return link_block<T, kUse, Link::kIdentity>(link.degree, job);
    case Link::kPower:
      return link_block<T, kUse, Link::kPower>(link.degree, job);
    case Link::kExp2:
      return link_block<T, kUse, Link::kExp2>(link.degree, job);
    case Link::kExp2OfRoot:
      return link_block<T, kUse, Link::kExp2OfRoot>(link.degree, job);
    case Link::kSquaredBias:
      return link_block<T, kUse, Link::kSquaredBias>(link.degree, job);
  }
}

template <typename T>
void link_in_place(Link link, Rows<T> block) {
  const Rows<const T> input{block.values, block.stride, block.count};
  run_link<T, Use::kStore>(link, {input, block.values, nullptr, nullptr, nullptr, nullptr});
}

template <typename T>
void link_sums(Link link, Rows<const T> block, const T* coef, double* sums) {
  run_link<T, Use::kSum>(link, {block, nullptr, coef, sums, nullptr, nullptr});
}

template <typename T>
void link_sums_mirrored(Link link, Rows<const T> block, const T* coef, double* sums,
                        const T* tile_coef, T* mirror) {
  run_link<T, Use::kSumMirrored>(link, {block, nullptr, coef, sums, tile_coef, mirror});
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_LINK_LOOPS_H_
