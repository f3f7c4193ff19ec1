#include "core/noise/tail.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/knob.h"

namespace sturdy {
namespace {

constexpr std::array<double, 5> kBends{0.1, 0.4, 1.2, 3.5, 20};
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
std::vector<Cut> error_models(const std::vector<TailPoint>& points, double most) {
  double total = 0;
  for (const TailPoint& point : points) total += point.weight;
  std::vector<Cut> cuts(points.size() + 1);
  cuts.back() = {size_of(points), 0};
  const double nearest = knob("N_NEAR", 3), narrow = knob("N_NARROW", 0.2), price = knob("N_PRICE", 6), wide = knob("N_WIDE", 2), ent = knob("N_ENT", 1);
  double weight = 0;
  double mean = 0;
  double squares = 0;
  double jacobian = 0;
  for (Index k = size_of(points) - 1; k > 0 && points[k].deviation > nearest; --k) {
    const TailPoint& point = points[k];
    weight += point.weight;
    if (weight > most) break;
    const double offset = std::log(point.size) - mean;
    mean += point.weight / weight * offset;
    squares += point.weight * offset * (std::log(point.size) - mean);
    jacobian += point.weight * std::log(point.deviation);
    if (points[k - 1].deviation == point.deviation) continue;
    // A few errors do not show how much errors vary, so they start from a wide guess.
    const double variance = std::max((squares + wide * 0.25) / (weight + wide), narrow * narrow);
    const double share = weight / total;
    const double labels = weight * std::log(share) + (total - weight) * std::log1p(-share);
    const double score = ent * labels - jacobian - weight * std::log(4 * variance) / 2 -
                         squares / variance / 2 - price;
    cuts[k] = {k, score, 0, 0, share, mean, variance};
  }
  return cuts;
}

Cut best_cut(const std::vector<TailPoint>& points, double most) {
  const std::vector<Cut> cuts = error_models(points, most);
  Cut best = cuts.back();
  best.score = -kInfinity;
  for (const double bend : kBends) {
    double weight = 0;
    double squares = 0;
    double jacobian = 0;
    for (Index k = 0; k < size_of(points); ++k) {
      const double radius = std::sqrt(points[k].deviation * points[k].deviation + bend * bend);
      const double bent = std::log((points[k].deviation + radius) / bend);
      weight += points[k].weight;
      squares += points[k].weight * bent * bent;
      jacobian += points[k].weight * std::log(radius);
      if (cuts[k + 1].score == -kInfinity) continue;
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
  const double error = std::log(cut.error_share / point.deviation) -
                       (std::log(4 * cut.log_variance) + short_of * short_of / cut.log_variance) / 2;
  return 1 / (1 + std::exp(std::min(error - sound, 700.0)));
}

}  // namespace

void find_errors(std::vector<TailPoint> points, double most, Doubles& trust) {
  std::sort(points.begin(), points.end(),
            [](const TailPoint& a, const TailPoint& b) { return a.deviation < b.deviation; });
  for (int group = 0; group < kMostGroups && size_of(points) > 1; ++group) {
    const Cut cut = best_cut(points, most);
    if (cut.sound == size_of(points)) return;
    const double lowest = knob("N_LOW", 2);
    for (Index k = 0; k < size_of(points); ++k) {
      if (k >= cut.sound) most -= points[k].weight;
      if (points[k].deviation < lowest) continue;
      double& own = trust[points[k].row];
      own = std::min(own, probability_sound(points[k], cut));
      // However slight its weight, an error that is far enough would still pull a fit.
      if (own < 0.01) own = 0;
    }
    points.resize(cut.sound);
  }
}

}  // namespace sturdy
