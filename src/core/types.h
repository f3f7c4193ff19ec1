#ifndef STURDYSVM_CORE_TYPES_H_
#define STURDYSVM_CORE_TYPES_H_

#include <cstddef>
#include <limits>
#include <vector>

namespace sturdy {

using Index = std::ptrdiff_t;
using Indices = std::vector<Index>;
using Doubles = std::vector<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <typename Container>
Index size_of(const Container& container) {
  return static_cast<Index>(container.size());
}

// 0, 1, ..., count - 1.
inline Indices sequence(Index count) {
  Indices indices(count);
  for (Index i = 0; i < count; ++i) indices[i] = i;
  return indices;
}

template <typename T>
std::vector<T> gather(const std::vector<T>& values, const Indices& indices) {
  std::vector<T> picked(indices.size());
  for (Index i = 0; i < size_of(indices); ++i) picked[i] = values[indices[i]];
  return picked;
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_TYPES_H_
