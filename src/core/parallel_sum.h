#ifndef STURDYSVM_CORE_PARALLEL_SUM_H_
#define STURDYSVM_CORE_PARALLEL_SUM_H_

#include <algorithm>
#include <utility>

#include "core/runtime.h"

namespace sturdy {

// Splits `count` items into ranges of at least `grain`, calls body(first, end, sums) for each with
// `size` zeros of its own, and adds those up. The ranges do not follow the threads, so neither does
// the rounding.
template <typename Body>
Doubles parallel_sum(const Runtime& runtime, Index count, Index grain, Index size, double work,
                     const Body& body) {
  constexpr Index kMostValues = 4000000;
  const Index most = std::clamp<Index>(kMostValues / (size + 1), 2, 8);
  const Index tasks = std::clamp<Index>(count / grain, 1, most);
  std::vector<Doubles> sums(tasks);
  runtime.parallel_for(tasks, work, [&](Index task) {
    sums[task].resize(size);
    body(task * count / tasks, (task + 1) * count / tasks, sums[task].data());
  });
  for (Index task = 1; task < tasks; ++task) {
    for (Index i = 0; i < size; ++i) sums[0][i] += sums[task][i];
  }
  return std::move(sums[0]);
}

// Calls body(first, end) for consecutive ranges of `length` items.
template <typename Body>
void parallel_ranges(const Runtime& runtime, Index count, Index length, double work,
                     const Body& body) {
  runtime.parallel_for((count + length - 1) / length, work, [&](Index range) {
    body(range * length, std::min((range + 1) * length, count));
  });
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_PARALLEL_SUM_H_
