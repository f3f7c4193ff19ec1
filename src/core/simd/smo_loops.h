#ifndef STURDYSVM_CORE_SIMD_SMO_LOOPS_H_
#define STURDYSVM_CORE_SIMD_SMO_LOOPS_H_

#include "core/simd/vector.h"

namespace sturdy::simd {
namespace {

// The largest value offered in each lane, and where it was. Positions are held as T, which is
// exact at these sizes and keeps every operation on one kind of register.
template <typename T>
struct Leader {
  Vector<T> value;
  Vector<T> position;

  STURDYSVM_INLINE void offer(Vector<T> candidate, Vector<T> at) {
    position = candidate > value ? at : position;
    value = larger(candidate, value);
  }
  STURDYSVM_INLINE T best() const { return fold<T, Fold::kMax>(value)[0]; }
  STURDYSVM_INLINE Index best_position() const {
    const Vector<T> winners = value == fold<T, Fold::kMax>(value) ? position : Vector<T>{};
    return static_cast<Index>(fold<T, Fold::kMax>(winners)[0]);
  }
};

template <typename T>
STURDYSVM_INLINE Leader<T> no_leader() {
  return {broadcast(-std::numeric_limits<T>::infinity()), Vector<T>{}};
}

template <typename T>
STURDYSVM_INLINE Vector<T> lane_numbers() {
  static constexpr T kNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kNumbers);
}

template <typename T>
STURDYSVM_TARGET Extremes step_and_scan(Slopes<T> slopes, T a, const T* row_a, T b,
                                        const T* row_b) {
  Leader<T> rise = no_leader<T>();
  Leader<T> fall = no_leader<T>();
  Vector<T> at = lane_numbers<T>();
  for (Index i = 0; i < slopes.size; i += kLanes<T>, at += T{kLanes<T>}) {
    const Vector<T> change = load(slopes.change + i) + load(row_a + i) * a + load(row_b + i) * b;
    store(slopes.change + i, change);
    rise.offer(-change - load(slopes.rise + i), at);
    fall.offer(change + load(slopes.fall + i), at);
  }
  return {rise.best_position(), fall.best_position(), -rise.best(), fall.best()};
}

template <typename T>
STURDYSVM_TARGET Index best_partner(Slopes<T> slopes, T rise, T curvature, const T* row,
                                    const T* curvatures) {
  const Vector<T> zero = opaque(T{0});
  const Vector<T> flattest = opaque(static_cast<T>(1e-12));
  Leader<T> gain = no_leader<T>();
  Vector<T> at = lane_numbers<T>();
  for (Index i = 0; i < slopes.size; i += kLanes<T>, at += T{kLanes<T>}) {
    const Vector<T> drop = larger(load(slopes.change + i) + load(slopes.fall + i) - rise, zero);
    const Vector<T> bend = load(curvatures + i) + curvature - load(row + i) * T{2};
    gain.offer(drop * drop / larger(bend, flattest), at);
  }
  return gain.best_position();
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_SMO_LOOPS_H_
