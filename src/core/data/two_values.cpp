#include "core/data/two_values.h"

#include <algorithm>

namespace sturdy {

std::optional<TwoValues> two_values(const Features& x, Index k) {
  const Index stored = x.is_sparse() ? x.starts[k + 1] - x.starts[k] : x.rows;
  if (stored == 0) return std::nullopt;
  const double* const begin = x.column(k);
  const double* const end = begin + stored;
  const double first = stored < x.rows ? 0 : *begin;
  const double* const other = std::find_if(begin, end, [&](double cell) { return cell != first; });
  if (other == end) return std::nullopt;
  const double second = *other;
  if (std::any_of(other, end, [&](double cell) { return cell != first && cell != second; })) {
    return std::nullopt;
  }
  return TwoValues{std::min(first, second), std::max(first, second)};
}

}  // namespace sturdy
