#include "core/noise/tail.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sturdy {
namespace {

// From about lognormal to normal.
constexpr std::array<double, 5> kBends{0.1, 0.4, 1.2, 3.5, 20};
// In local standard deviations. A normal bulk has no valley before the first, and no row before the
// second is doubted, even if its size is that of an error.
constexpr double kNearestCut = 3;
constexpr double kNearestError = 2;
// Of the errors' log sizes: a guess that they vary by a factor of 1.6, and never by less than 1.2.
constexpr double kGuessedVariance = 0.25;
constexpr double kLeastVariance = 0.04;
// Fewer rows cannot show that a tail is heavy, and are made up to this many with normal ones.
constexpr double kRowsToShowTail = 64;
// The middles of ten equal shares of a half-normal variable.
constexpr std::array<double, 10> kHalfNormal{0.06, 0.19, 0.32, 0.45, 0.6,
                                             0.76, 0.93, 1.15, 1.44, 2.06};
// Each search takes off one group of errors, such as lost decimal points and then sentinel values.
constexpr int kMostGroups = 6;

struct Cut {
  Index sound = 0;  // the points before it
  double score = -kInfinity;
  double bend = 0;
  double variance = 0;  // of the transformed sound points
  double error_share = 0;
  double log_mean = 0;
  double log_variance = 0;
};

// The errors' part of the score, for a cut before each point. Constants that the two models share
// are left out.
std::vector<Cut> error_models(const std::vector<TailPoint>& points, double rows, double most) {
  double total = 0;
  for (const TailPoint& point : points) total += point.weight;
  std::vector<Cut> cuts(points.size() + 1);
  cuts.back() = {size_of(points), 0};
  // The price of the errors' three parameters, as in the Bayesian information criterion. At its cap
  // about 3 clean tables in 100 with a lognormal tail lose their extremes.
  const double price = std::clamp(1.5 * std::log(rows / 6), 0.0, 5.0);
  double weight = 0;
  double mean = 0;
  double squares = 0;
  double jacobian = 0;
  for (Index k = size_of(points) - 1; k > 0 && points[k].deviation > kNearestCut; --k) {
    const TailPoint& point = points[k];
    weight += point.weight;
    if (weight > most) break;
    const double offset = std::log(point.size) - mean;
    mean += point.weight / weight * offset;
    squares += point.weight * offset * (std::log(point.size) - mean);
    jacobian += point.weight * std::log(point.deviation);
    if (points[k - 1].deviation == point.deviation) continue;
    // A few errors do not show how much errors vary, so they start from a wide guess.
    const double variance =
        std::max((squares + 2 * kGuessedVariance) / (weight + 2), kLeastVariance);
    const double share = weight / total;
    const double labels = weight * std::log(share) + (total - weight) * std::log1p(-share);
    const double score =
        labels - jacobian - weight * std::log(4 * variance) / 2 - squares / variance / 2 - price;
    cuts[k] = {k, score, 0, 0, share, mean, variance};
  }
  return cuts;
}

Cut best_cut(const std::vector<TailPoint>& points, double rows, double most) {
  const std::vector<Cut> cuts = error_models(points, rows, most);
  Cut best = cuts.back();
  best.score = -kInfinity;
  for (const double bend : kBends) {
    double weight = 0;
    double squares = 0;
    double jacobian = 0;
    const auto add = [&](double deviation, double own_weight) {
      const double radius = std::sqrt(deviation * deviation + bend * bend);
      const double bent = std::log((deviation + radius) / bend);
      weight += own_weight;
      squares += own_weight * bent * bent;
      jacobian += own_weight * std::log(radius);
    };
    for (const double deviation : kHalfNormal) {
      add(deviation, std::max(0.0, kRowsToShowTail - rows) / 2 / kHalfNormal.size());
    }
    for (Index k = 0; k < size_of(points); ++k) {
      add(points[k].deviation, points[k].weight);
      if (cuts[k + 1].score == -kInfinity) continue;
      // An exact fit of the sound rows must not win by its vanishing variance.
      const double variance = std::max(squares / weight, std::pow(std::asinh(0.3 / bend), 2));
      const double score =
          cuts[k + 1].score - jacobian - (weight * std::log(variance) + squares / variance) / 2;
      if (!(score > best.score)) continue;
      best = cuts[k + 1];
      best.score = score;
      best.bend = bend;
      best.variance = variance;
    }
  }
  return best;
}

double probability_sound(const TailPoint& point, const Cut& cut) {
  const double bent = std::asinh(point.deviation / cut.bend);
  const double sound = std::log((1 - cut.error_share) / std::hypot(point.deviation, cut.bend)) -
                       (std::log(cut.variance) + bent * bent / cut.variance) / 2;
  // A size beyond that of the usual error is no less likely to be one.
  const double short_of = std::min(0.0, std::log(point.size) - cut.log_mean);
  const double error =
      std::log(cut.error_share / point.deviation) -
      (std::log(4 * cut.log_variance) + short_of * short_of / cut.log_variance) / 2;
  return 1 / (1 + std::exp(std::min(error - sound, 700.0)));
}

}  // namespace

void find_errors(std::vector<TailPoint> points, double rows, double most, Doubles& trust) {
  std::sort(points.begin(), points.end(),
            [](const TailPoint& a, const TailPoint& b) { return a.deviation < b.deviation; });
  for (int group = 0; group < kMostGroups && size_of(points) > 1; ++group) {
    const Cut cut = best_cut(points, rows, most);
    if (cut.sound == size_of(points)) return;
    for (Index k = 0; k < size_of(points); ++k) {
      if (k >= cut.sound) most -= points[k].weight;
      if (points[k].deviation < kNearestError) continue;
      double& own = trust[points[k].row];
      // Even a slight weight lets a flexible fit follow an error, so a doubted row loses all of
      // its.
      own = std::min(own, std::clamp((probability_sound(points[k], cut) - 0.4) / 0.3, 0.0, 1.0));
    }
    points.resize(cut.sound);
  }
}

}  // namespace sturdy
