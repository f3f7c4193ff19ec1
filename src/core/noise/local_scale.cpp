#include "core/noise/local_scale.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

// Enough sound rows to give a scale to within 15%.
constexpr double kSmallestBand = 50;
// With 40% of the rows in error, a band of this many has a sound majority 99 times in 100.
constexpr double kSmallestContaminatedBand = 140;
constexpr double kSdPerMeanDistance = 1.2533;

struct Band {
  double fitted = 0;
  double center = 0;
  double scale = 0;
  double weight = 0;
};

// The median of the values near the median, twice over. Errors on one side push a plain
// median towards them, and this walks back.
double core_center(const Doubles& values, const Doubles& weights) {
  double center = weighted_quantile(values, weights, 0.5);
  Doubles distances(values.size());
  Doubles inner(values.size());
  for (int pass = 0; pass < 2; ++pass) {
    for (Index i = 0; i < size_of(values); ++i) distances[i] = std::abs(values[i] - center);
    const double half = weighted_quantile(distances, weights, 0.5);
    for (Index i = 0; i < size_of(values); ++i)
      inner[i] = distances[i] <= 1.5 * half ? weights[i] : 0;
    center = weighted_quantile(values, inner, 0.5);
  }
  return center;
}

Band summarise_band(Doubles residuals, const Doubles& fitted, const Doubles& weights,
                    bool contaminated) {
  Band band{
      weighted_quantile(fitted, weights, 0.5),
      contaminated ? core_center(residuals, weights) : weighted_quantile(residuals, weights, 0.5)};
  for (double& value : residuals) value = std::abs(value - band.center);
  const double median = weighted_quantile(residuals, weights, 0.5);
  // A mean sees more of a heavy tail than a median. The cap is 4 standard deviations of a normal.
  const double cap = 6 * median;
  for (Index i = 0; i < size_of(residuals); ++i) {
    band.weight += weights[i];
    band.scale += weights[i] * std::min(residuals[i], cap);
  }
  band.scale *= kSdPerMeanDistance / band.weight;
  if (contaminated) band.scale = kSdPerMedianDistance * median;
  return band;
}

// The weight at which each band ends. They triple from both ends, where noise changes fastest.
Doubles band_ends(double total, double smallest) {
  Doubles ends{total};
  for (double end = smallest; 2 * end <= total; end *= 3) {
    const bool last = total - 2 * end < 2 * end;
    ends.push_back(last ? total / 2 : end);
    if (last) break;
    ends.push_back(total - end);
  }
  std::sort(ends.begin(), ends.end());
  return ends;
}

}  // namespace

LocalScale local_scale(const Doubles& residuals, const Doubles& fitted, const Indices& order,
                       const Doubles& weights, double most, bool contaminated) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double smallest = contaminated ? kSmallestContaminatedBand : kSmallestBand;
  const Doubles ends = band_ends(total, smallest);
  std::vector<Band> bands;
  Indices members;
  double passed = 0;
  double held = 0;
  for (Index at = 0, next = 0; at < size_of(order); ++at) {
    const Index row = order[at];
    if (weights[row] > 0) members.push_back(row);
    passed += weights[row];
    held += weights[row];
    const bool last = at + 1 == size_of(order);
    const bool full = passed >= ends[next] && std::min(held, total - passed) >= smallest / 2;
    if (members.empty() || (!last && (!full || fitted[order[at + 1]] == fitted[row]))) continue;
    bands.push_back(summarise_band(gather(residuals, members), gather(fitted, members),
                                   gather(weights, members), contaminated));
    members.clear();
    held = 0;
    while (next + 1 < size_of(ends) && ends[next] <= passed) ++next;
  }
  double typical = 0;
  for (Band& band : bands) {
    band.center = std::clamp(band.center, -most, most);
    band.scale = std::min(band.scale, most);
    typical += band.weight / total * band.scale;
  }
  // A residual that is small beside the typical noise does no harm, however quiet its band.
  const double least = 0.4 * typical;
  LocalScale local{Doubles(order.size()), Doubles(order.size())};
  Index upper = 0;
  for (const Index row : order) {
    while (upper + 1 < size_of(bands) && bands[upper].fitted < fitted[row]) ++upper;
    const Band& low = bands[std::max<Index>(upper - 1, 0)];
    const Band& high = bands[upper];
    const double span = high.fitted - low.fitted;
    const double t = span > 0 ? std::clamp((fitted[row] - low.fitted) / span, 0.0, 1.0) : 1;
    local.center[row] = low.center + t * (high.center - low.center);
    local.scale[row] = std::max(least, low.scale + t * (high.scale - low.scale));
  }
  return local;
}

}  // namespace sturdy
