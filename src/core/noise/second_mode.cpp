#include "core/noise/second_mode.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/data/statistics.h"

namespace sturdy {

void keep_second_mode(const std::vector<TailPoint>& side, const Doubles& y, const Indices& order,
                      const Doubles& weights, Doubles& trust) {
  // Of this many errors at random, a quarter of the rows gets under a fifth of its share in about 1
  // table in 30, and of twice as many in 1 in 1,000.
  constexpr double kFewestErrors = 24;
  constexpr double kMissingShare = 0.2;
  Doubles sizes;
  Doubles errors;
  for (const TailPoint& point : side) {
    sizes.push_back(point.size);
    errors.push_back(trust[point.row] < 0.5 ? point.weight : 0);
  }
  const double count = std::accumulate(errors.begin(), errors.end(), 0.0);
  if (count < kFewestErrors) return;
  // Where the noise is large an error goes unnoticed, so a residual of its size counts as one.
  const double usual = weighted_quantile(sizes, errors, 0.5);
  std::vector<bool> struck(y.size());
  for (const TailPoint& point : side)
    struck[point.row] = trust[point.row] < 0.5 || point.size >= usual;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::array<double, 4> by_quarter{};
  double passed = 0;
  double lowest = kInfinity;
  double highest = -kInfinity;
  for (const Index row : order) {
    if (struck[row])
      by_quarter[std::min<Index>(3, static_cast<Index>(4 * passed / total))] += weights[row];
    passed += weights[row];
    if (trust[row] < 0.5) continue;
    lowest = std::min(lowest, y[row]);
    highest = std::max(highest, y[row]);
  }
  if (*std::min_element(by_quarter.begin(), by_quarter.end()) >= kMissingShare * count / 4) return;
  for (const TailPoint& point : side) {
    if (y[point.row] >= lowest && y[point.row] <= highest) trust[point.row] = 1;
  }
}

}  // namespace sturdy
