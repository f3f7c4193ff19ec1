#include "core/linear/line_search.h"

namespace sturdy {
namespace {

constexpr int kMostTrials = 80;
// The share of the first slope that may be left.
constexpr double kFlat = 0.1;
constexpr double kRounding = 1e-13;

struct End {
  double length;
  double slope;
};

// A wild row or a narrow kink can put the minimum many orders of magnitude short of the first
// trial.
double between(const End& low, const End& high, double newton, int trial) {
  const double span = high.length - low.length;
  if (trial > 2 && low.length == 0) return high.length / std::exp2(trial);
  if (trial > 2 && high.length > 8 * low.length) return std::sqrt(low.length * high.length);
  if (newton > low.length + span / 100 && newton < high.length - span / 100) return newton;
  const bool secant = trial <= 2 && high.slope > 0;
  return low.length + span * (secant ? std::max(low.slope / (low.slope - high.slope), 0.01) : 0.5);
}

}  // namespace

double line_search(const LinePoint& start, const std::function<LinePoint(double)>& line) {
  End low{0, start.slope};
  End high{kInfinity, 0};
  double length = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    const LinePoint point = line(length);
    const bool lower = point.value <= start.value + 1e-4 * length * start.slope +
                                          kRounding * std::abs(start.value);
    if (lower && std::abs(point.slope) <= -kFlat * start.slope) return length;
    (lower && point.slope < 0 ? low : high) = {length, point.slope};
    if (high.length - low.length < kRounding * low.length) break;
    double newton = kInfinity;
    if (point.curvature > 0) newton = length - point.slope / point.curvature;
    length =
        high.length == kInfinity ? std::min(newton, 4 * length) : between(low, high, newton, trial);
  }
  line(low.length);
  return low.length;
}

}  // namespace sturdy
