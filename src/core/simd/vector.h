#ifndef STURDYSVM_CORE_SIMD_VECTOR_H_
#define STURDYSVM_CORE_SIMD_VECTOR_H_

// Compiler vectors of the width in STURDYSVM_VECTOR_BYTES, and elementary functions on them.

#include <array>
#include <cfloat>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/simd/loops.h"

// These flags remove the tests for NaN and infinity, on which all of the core relies.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "sturdysvm cannot be built with -ffast-math, -Ofast or -ffinite-math-only. See ~/.R/Makevars."
#endif

#define STURDYSVM_INLINE STURDYSVM_TARGET inline __attribute__((always_inline))
// Loops over registers must be unrolled, which -O2 does not do by itself.
#define STURDYSVM_UNROLL _Pragma("GCC unroll 16")

namespace sturdy::simd {
namespace {

template <typename T>
struct VectorOf {
  typedef T Type __attribute__((vector_size(STURDYSVM_VECTOR_BYTES)));
  typedef T InMemory __attribute__((vector_size(STURDYSVM_VECTOR_BYTES), aligned(4), may_alias));
};

template <typename T>
using Vector = typename VectorOf<T>::Type;
template <typename T>
using Bits = Vector<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <typename T>
constexpr Index kLanes = STURDYSVM_VECTOR_BYTES / sizeof(T);
// Vectors worked on together, to hide the latency of each operation.
constexpr Index kGroup = 4;

template <typename T>
STURDYSVM_INLINE Vector<T> load(const T* from) {
  return *reinterpret_cast<const typename VectorOf<T>::InMemory*>(from);
}

template <typename T>
STURDYSVM_INLINE void store(T* to, Vector<T> value) {
  *reinterpret_cast<typename VectorOf<T>::InMemory*>(to) = value;
}

// sums[i] += values[i], for whole vectors of sums.
template <typename T>
STURDYSVM_INLINE void add_widened(const T* values, Index count, double* sums) {
  for (Index i = 0; i < count; i += kLanes<double>) {
    Vector<double> wide{};
    STURDYSVM_UNROLL
    for (Index lane = 0; lane < kLanes<double>; ++lane) wide[lane] = values[i + lane];
    store(sums + i, load(sums + i) + wide);
  }
}

template <typename T>
STURDYSVM_INLINE Vector<T> broadcast(T value) {
  return value - Vector<T>{};
}

// Hides a constant from g++, which otherwise spends a compare and a blend on each maximum.
template <typename T>
STURDYSVM_INLINE Vector<T> opaque(T value) {
  const volatile T hidden = value;
  return broadcast<T>(hidden);
}

template <typename V>
STURDYSVM_INLINE V larger(V a, V b) {
  return a > b ? a : b;
}

template <typename V>
STURDYSVM_INLINE V smaller(V a, V b) {
  return a < b ? a : b;
}

template <typename T>
STURDYSVM_INLINE Vector<T> magnitude(Vector<T> v) {
  return reinterpret_cast<Vector<T>>(reinterpret_cast<Bits<T>>(v) & (~Bits<T>{} >> 1));
}

template <typename T, std::size_t kDistance, std::size_t... kLane>
STURDYSVM_INLINE Vector<T> swap_lanes(Vector<T> v, std::index_sequence<kLane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(v, v, (kLane ^ kDistance)...);
#else
  return __builtin_shuffle(v, Bits<T>{(kLane ^ kDistance)...});
#endif
}

enum class Fold { kSum, kMin, kMax };

// Every lane of the result holds the sum, minimum or maximum of the lanes.
template <typename T, Fold kFold, std::size_t kDistance = kLanes<T> / 2>
STURDYSVM_INLINE Vector<T> fold(Vector<T> v) {
  if constexpr (kDistance == 0) {
    return v;
  } else {
    const Vector<T> other = swap_lanes<T, kDistance>(v, std::make_index_sequence<kLanes<T>>());
    if constexpr (kFold == Fold::kSum) v += other;
    if constexpr (kFold == Fold::kMin) v = smaller(v, other);
    if constexpr (kFold == Fold::kMax) v = larger(v, other);
    return fold<T, kFold, kDistance / 2>(v);
  }
}

// The polynomial for 2^r on [-1/2, 1/2]: minimax for float, Taylor's for double.
template <typename T>
constexpr auto exp2_series() {
  if constexpr (sizeof(T) == 4) {
    return std::array<T, 6>{1,
                            6.931469776e-01F,
                            2.402224209e-01F,
                            5.550733744e-02F,
                            9.671512649e-03F,
                            1.326472706e-03F};
  } else {
    std::array<T, 12> terms{1};
    for (int k = 1; k < 12; ++k) terms[k] = terms[k - 1] * 0.6931471805599453 / k;
    return terms;
  }
}

// The value, rounded to T. The x87 unit of 32-bit processors would keep more digits, and under
// -funsafe-math-optimizations g++ would cancel the terms around it.
template <typename T>
STURDYSVM_INLINE Vector<T> as_stored(Vector<T> v) {
#if FLT_EVAL_METHOD != 0 || (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
  __asm__("" : "+m"(v));
#endif
  return v;
}

// 2^t for t from the smallest exponent of T to about 0.
template <typename T>
STURDYSVM_INLINE Vector<T> exp2(Vector<T> t) {
#if defined(__clang__) && __clang_major__ >= 13
#pragma clang fp reassociate(off)
#endif
  constexpr int kMantissa = std::numeric_limits<T>::digits - 1;
  // Adding this rounds t to an integer, which lands in the lowest bits.
  constexpr T kRounder = 1.5 * static_cast<T>(std::uint64_t{1} << kMantissa);
  static constexpr auto kSeries = exp2_series<T>();
  const Vector<T> rounded = as_stored<T>(t + kRounder);
  const Vector<T> rest = t - as_stored<T>(rounded - kRounder);
  constexpr int kDegree = kSeries.size() - 1;
  Vector<T> power = broadcast(kSeries[kDegree]);
  STURDYSVM_UNROLL
  for (int k = kDegree - 1; k >= 0; --k) power = power * rest + kSeries[k];
  return reinterpret_cast<Vector<T>>(reinterpret_cast<Bits<T>>(power) +
                                     (reinterpret_cast<Bits<T>>(rounded) << kMantissa));
}

// Newton's iteration for 1/sqrt(x) from a guess that halves the exponent: vectors have no sqrt.
template <typename T>
STURDYSVM_INLINE Vector<T> inverse_root(Vector<T> x) {
  Bits<T> guess = reinterpret_cast<Bits<T>>(x) >> 1;
  if constexpr (sizeof(T) == 4) {
    guess = 0x5f375a86U - guess;
  } else {
    guess = 0x5fe6eb50c7b537a9U - guess;
  }
  Vector<T> inverse = reinterpret_cast<Vector<T>>(guess);
  const Vector<T> half = x * T{0.5};
  constexpr int kSteps = sizeof(T) == 4 ? 3 : 4;
  STURDYSVM_UNROLL
  for (int k = 0; k < kSteps; ++k) inverse *= T{1.5} - half * inverse * inverse;
  return inverse;
}

template <typename T>
STURDYSVM_INLINE Vector<T> root(Vector<T> x) {
  return x * inverse_root<T>(x);
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_VECTOR_H_
