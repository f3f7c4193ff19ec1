#include "core/online/demands.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/online/expansion.h"

namespace sturdy::online {
namespace {

constexpr double kSmallestSpread = 0.02;
// A row with a smaller share of its weight counts as set aside.
constexpr double kDoubted = 0.25;
constexpr Index kNeighbours = 8;
constexpr Index kWitnesses = 6;
// Rows closer in time than this may belong to one burst.
constexpr Index kApart = 64;

}  // namespace

double Demands::misfit(const std::vector<Doubles>& values) const {
  double sum = 0;
  double total = 0;
  for (Index i = 0; i < size_of(weights); ++i) {
    if (weights[i] == 0) continue;
    total += weights[i];
    for (Index c = 0; c < size_of(values); ++c) {
      sum += weights[i] * std::pow(responses[c][i] - values[c][i], 2);
    }
  }
  return total > 0 ? sum / total : 0;
}

// The relaxation has to follow the loss all the way to its reach, or a step could overshoot.
Parabolas::Parabolas(LossPtr loss, const LossContext& context, double scale, double cost)
    : loss_(std::move(loss)),
      relaxation_(loss_->is_convex()
                      ? convex_loss(loss_->base())
                      : convex_relaxation(*loss_, std::max(context.unit, context.reach() / 8))),
      classification_(context.classification),
      scale_(scale),
      cost_(cost),
      usual_(loss_->base().above.edge +
             (classification_ ? 1 : std::max(context.spread, kSmallestSpread * context.unit))) {}

Pull Parabolas::at(double v, bool trusted) const {
  const double size = std::max(std::abs(v), usual_);
  const double curvature =
      (relaxation_->at(size).slope - relaxation_->at(-size).slope) / (2 * size);
  const double relaxed = relaxation_->at(v).slope;
  const double slope = trusted ? relaxed : loss_->at(v).slope;
  const double share = relaxed != 0 ? std::min(1.0, slope / relaxed) : 1;
  const double weight = share * curvature;
  return weight > 0 ? Pull{weight, -slope / weight, share} : Pull{0, 0, 0};
}

Demands Parabolas::demands(const Window& window, const Columns& columns, const Indices& slots,
                           const std::vector<Doubles>& scores, const Doubles& sound,
                           const std::function<bool(Index)>& is_trusted) const {
  Demands asked{Doubles(scores[0].size()), scores, {}};
  const Index outputs = size_of(scores);
  Doubles own(outputs);
  for (Index i = 0; i < size_of(slots); ++i) {
    const Index slot = slots[i];
    for (Index c = 0; c < outputs; ++c) own[c] = scores[c][i];
    const Index label = classification_ ? static_cast<Index>(window.y[slot]) : 0;
    const Index rival = classification_ ? strongest_rival(own, label) : 0;
    const double v =
        classification_ ? 1 - (own[label] - own[rival]) : (own[0] - window.target(slot)) / scale_;
    Pull pull = at(v, false);
    if (!sound.empty()) pull = {pull.weight * sound[slot], pull.step, pull.share * sound[slot]};
    if (pull.share < kDoubted && is_trusted(slot)) pull = at(v, true);
    if (columns.is_far(window.x.row(slot))) pull = {0, 0, 0};
    asked.weights[i] = cost_ * pull.weight;
    if (pull.share < kDoubted) asked.doubted.push_back(i);
    asked.responses[rival][i] += scale_ * pull.step;
    if (!classification_) continue;

    // The other classes give way as far as their own margins ask, and the scores keep their mean.
    double total = pull.step;
    for (Index c = 0; c < outputs; ++c) {
      if (c == label || c == rival) continue;
      const double step = at(1 - (own[label] - own[c]), true).step;
      asked.responses[c][i] += step;
      total += step;
    }
    for (Doubles& responses : asked.responses) responses[i] -= total / static_cast<double>(outputs);
  }
  return asked;
}

bool is_corroborated(const Window& window, Index at, const Tiled& points, bool classification) {
  Doubles point(points.columns());
  for (Index k = 0; k < points.columns(); ++k) point[k] = points.at(at, k);
  // Minus the squared distance, and the slot; the nearest first.
  std::array<std::pair<double, Index>, kNeighbours> nearest;
  nearest.fill({-kInfinity, -1});
  std::array<double, simd::kTile> closeness;
  for (Index first = 0; first < points.rows(); first += simd::kTile) {
    simd::loops<double>().distances(points.tile(first / simd::kTile), points.columns(),
                                    {point.data(), 0, 1}, closeness.data(), 0);
    for (Index other = first; other < std::min(first + simd::kTile, points.rows()); ++other) {
      const double value = closeness[other - first];
      if (!(value > nearest.back().first)) continue;
      const Index gap = std::abs(other - at);
      if (std::min(gap, window.capacity - gap) < kApart) continue;
      Index place = kNeighbours - 1;
      for (; place > 0 && nearest[place - 1].first < value; --place) {
        nearest[place] = nearest[place - 1];
      }
      nearest[place] = {value, other};
    }
  }
  const auto agrees = [&](const std::pair<double, Index>& neighbour) {
    const Index other = neighbour.second;
    if (other < 0) return false;
    if (classification) return window.y[other] == window.y[at];
    return std::abs(window.miss[other] - window.miss[at]) < std::abs(window.miss[at]) / 2;
  };
  return std::count_if(nearest.begin(), nearest.end(), agrees) >= kWitnesses;
}

}  // namespace sturdy::online
