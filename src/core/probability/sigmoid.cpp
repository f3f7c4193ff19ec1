#include "core/probability/sigmoid.h"

#include <algorithm>

namespace sturdy {
namespace {

constexpr Index kMostBins = 200;
// The prior on the curve is normal and centred: the margin puts the slope near 1.
constexpr double kLogSlopeVariance = 1;
constexpr double kOffsetVariance = 9;
// The prior odds that no label is flipped, and the typical flipped share if some are.
constexpr double kCleanOdds = 2;
constexpr double kTypicalShare = 0.12;
// Clean data too has a few rows that defy a confident prediction, so this much of a floor stays.
constexpr double kKeptFloor = 0.04;

// Rows with neighbouring decision values.
struct Bin {
  double decision = 0;
  double weight = 0;
  double second = 0;  // the weight of the second class
  double rank = 0;    // the share of the weight that is more confident
};

// Labels are flipped at `rate` among the most confident `reach` of the rows.
struct Noise {
  double reach;
  double rate;
  double prior;
};

struct Curve {
  double log_slope = 0;
  double offset = 0;
};

// Minus the log posterior, with its gradient and Fisher's information.
struct Expansion {
  double value;
  Curve gradient;
  double slope_slope;
  double slope_offset;
  double offset_offset;

  double determinant() const { return slope_slope * offset_offset - slope_offset * slope_offset; }
};

// The weights come to a mean of 1, since it is the rows that carry evidence.
std::vector<Bin> make_bins(std::vector<LabelledDecision>& rows) {
  std::sort(rows.begin(), rows.end(),
            [](const auto& a, const auto& b) { return a.decision < b.decision; });
  const Index size = size_of(rows);
  double total = 0;
  for (const LabelledDecision& row : rows) total += row.weight;
  std::vector<Bin> bins(std::min(size, kMostBins));
  for (Index b = 0; b < size_of(bins); ++b) {
    const Index first = b * size / size_of(bins);
    const Index end = (b + 1) * size / size_of(bins);
    bins[b].decision = rows[(first + end) / 2].decision;
    for (Index i = first; i < end; ++i) {
      const double weight = rows[i].weight / total * static_cast<double>(size);
      bins[b].weight += weight;
      bins[b].second += rows[i].second ? weight : 0;
    }
  }
  std::stable_sort(bins.begin(), bins.end(), [](const Bin& a, const Bin& b) {
    return std::abs(a.decision) > std::abs(b.decision);
  });
  for (Index b = 1; b < size_of(bins); ++b) {
    bins[b].rank = bins[b - 1].rank + bins[b - 1].weight / static_cast<double>(size);
  }
  return bins;
}

// 1 when both classes are predicted equally often, and 0 when one never is.
double balance(const std::vector<LabelledDecision>& rows) {
  const auto second =
      std::count_if(rows.begin(), rows.end(), [](const auto& row) { return row.decision > 0; });
  const double share = static_cast<double>(second) / static_cast<double>(rows.size());
  return 2 * std::sqrt(share * (1 - share));
}

void add_kind(const Doubles& reaches, const Doubles& rates, double prior,
              std::vector<Noise>& models) {
  const Index first = size_of(models);
  double total = 0;
  for (const double reach : reaches) {
    for (const double rate : rates) {
      models.push_back({reach, rate, std::exp(-reach * rate / kTypicalShare)});
      total += models.back().prior;
    }
  }
  for (Index m = first; m < size_of(models); ++m) models[m].prior *= prior / total;
}

// Where only one class is predicted, flipped labels cannot be told from a rare class, so the prior
// for them falls with the `balance` of the predictions.
std::vector<Noise> noise_models(double balance) {
  std::vector<Noise> models{{1, 0, kCleanOdds}};
  add_kind({1}, {0.005, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4}, balance / 2, models);
  add_kind({0.1, 0.2, 0.35}, {0.1, 0.25, 0.4, 0.6, 0.8}, balance / 2, models);
  return models;
}

Expansion expand(const std::vector<Bin>& bins, const Noise& noise, const Curve& at) {
  constexpr double kLeast = 1e-9;
  Expansion sum{
      (at.log_slope * at.log_slope / kLogSlopeVariance + at.offset * at.offset / kOffsetVariance) /
          2,
      {at.log_slope / kLogSlopeVariance, at.offset / kOffsetVariance},
      1 / kLogSlopeVariance,
      0,
      1 / kOffsetVariance};
  const double slope = std::exp(at.log_slope);
  for (const Bin& bin : bins) {
    const double rate = std::max(bin.rank < noise.reach ? noise.rate : 0, kLeast);
    const double clean = Sigmoid{slope, at.offset, 0}(bin.decision);
    const double seen = rate + (1 - 2 * rate) * clean;
    sum.value -= bin.second * std::log(seen) + (bin.weight - bin.second) * std::log1p(-seen);
    const double rise = (1 - 2 * rate) * clean * (1 - clean);
    const double pull = (bin.weight * seen - bin.second) * rise / (seen * (1 - seen));
    const double information = bin.weight * rise * rise / (seen * (1 - seen));
    const double lever = slope * bin.decision;
    sum.gradient.log_slope += pull * lever;
    sum.gradient.offset += pull;
    sum.slope_slope += information * lever * lever;
    sum.slope_offset += information * lever;
    sum.offset_offset += information;
  }
  return sum;
}

// Moves `curve` to the posterior's mode by Fisher's scoring, and returns Laplace's approximation to
// the log evidence.
double fit_curve(const std::vector<Bin>& bins, const Noise& noise, Curve& curve) {
  constexpr int kMostSteps = 100;
  Expansion here = expand(bins, noise, curve);
  double length = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    const Curve& g = here.gradient;
    const Curve newton{
        (here.offset_offset * g.log_slope - here.slope_offset * g.offset) / here.determinant(),
        (here.slope_slope * g.offset - here.slope_offset * g.log_slope) / here.determinant()};
    if (length * (newton.log_slope * g.log_slope + newton.offset * g.offset) < 1e-6) break;
    const double factor = length / std::max(1.0, std::abs(newton.log_slope));
    const Curve next{curve.log_slope - factor * newton.log_slope,
                     curve.offset - factor * newton.offset};
    const Expansion there = expand(bins, noise, next);
    if (there.value < here.value) {
      curve = next;
      here = there;
      length = std::min(1.0, 2 * length);
    } else {
      length /= 4;
    }
  }
  return -here.value - std::log(here.determinant()) / 2;
}

}  // namespace

Sigmoid fit_sigmoid(std::vector<LabelledDecision> rows) {
  const std::vector<Bin> bins = make_bins(rows);
  const std::vector<Noise> models = noise_models(balance(rows));
  std::vector<Curve> curves(models.size());
  Doubles evidence(models.size());
  for (Index m = 0; m < size_of(models); ++m) {
    evidence[m] = std::log(models[m].prior) + fit_curve(bins, models[m], curves[m]);
  }

  const double best = *std::max_element(evidence.begin(), evidence.end());
  double total = 0;
  double floor = 0;
  Curve mean;
  for (Index m = 0; m < size_of(models); ++m) {
    const double posterior = std::exp(evidence[m] - best);
    total += posterior;
    floor += posterior * std::min(models[m].rate, kKeptFloor);
    mean.log_slope += posterior * curves[m].log_slope;
    mean.offset += posterior * curves[m].offset;
  }
  return {std::exp(mean.log_slope / total), mean.offset / total, floor / total};
}

}  // namespace sturdy
