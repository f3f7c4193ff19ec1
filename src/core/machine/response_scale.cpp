#include "core/machine/response_scale.h"

#include <algorithm>
#include <cmath>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

constexpr double kUnexplainedShare = 0.7;
constexpr double kManyOutliers = 0.07;
constexpr double kSmallestUnit = 0.9;  // of the typical distance from the median
constexpr int kMostScalePasses = 30;

// Falls smoothly from 1 to 0 around a ratio of 1, so that the scales follow the data continuously.
double kept_share(double ratio) {
  const double t = std::clamp(2 * ratio - 1.5, 0.0, 1.0);
  return 1 - t * t * (3 - 2 * t);
}

double relative_change(const LossContext& from, const LossContext& to) {
  return std::max(std::abs(to.unit / from.unit - 1), std::abs(to.reach() / from.reach() - 1));
}

}  // namespace

ResponseScale::ResponseScale(const Doubles& y, const Doubles& weights, double unit)
    : y_(y), weights_(weights), current_{false, unit, 0} {
  // Where y is mostly one value, trimming would otherwise go on until only that value is left.
  Doubles distances;
  Doubles their_weights;
  double total = 0;
  double away = 0;
  for (Index i = 0; i < size_of(y); ++i) {
    total += weights[i];
    if (y[i] == 0) continue;
    distances.push_back(std::abs(y[i]));
    their_weights.push_back(weights[i]);
    away += weights[i];
  }
  const double typical = away > 0 ? weighted_quantile(distances, their_weights, 0.5) : kInfinity;
  smallest_unit_ =
      away > 0 ? std::min(unit, kSmallestUnit * std::sqrt(away / total) * typical) : unit;
}

double ResponseScale::update(const Doubles& residuals) {
  const LossContext before = current_;
  Doubles sizes = residuals;
  for (double& size : sizes) size = std::abs(size);
  Doubles kept = weights_;
  const auto keep = [&] {
    const double reach = current_.reach();
    double total = 0;
    double lost = 0;
    for (Index i = 0; i < size_of(kept); ++i) {
      total += weights_[i];
      lost += weights_[i] * (1 - kept_share(sizes[i] / reach));
    }
    // A far y that the fit moves towards is a real tail, unless outliers are so many that it would
    // move towards some of those too.
    const double unexplained = kUnexplainedShare * kept_share(lost / total / kManyOutliers);
    for (Index i = 0; i < size_of(kept); ++i) {
      kept[i] = weights_[i] * kept_share(sizes[i] / std::max(reach, unexplained * std::abs(y_[i])));
    }
  };
  current_.spread = kSdPerMedianDistance * weighted_quantile(sizes, kept, 0.5);
  for (int pass = 0; pass < kMostScalePasses; ++pass) {
    const LossContext last = current_;
    keep();
    current_.spread = kSdPerMedianDistance * weighted_quantile(sizes, kept, 0.5);
    current_.unit = std::max(weighted_moments(y_, kept).sd, smallest_unit_);
    if (relative_change(last, current_) < 1e-3) break;
  }
  return relative_change(before, current_);
}

}  // namespace sturdy
