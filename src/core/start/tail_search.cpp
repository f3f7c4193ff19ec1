#include "core/start/tail_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/statistics.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

using Fit = TailModel::Fit;

constexpr double kUsualShare = 0.1;
constexpr double kLargestShare = 0.22;
// Fewer wrong labels than this do not mislead the convex start.
constexpr double kSmallestShare = 0.03;
// Evidence, as log-likelihood.
constexpr double kLeastGain = 7;
constexpr double kGainPerColumn = 0.3;
constexpr double kGainPerRow = 0.3;
constexpr double kLeastTrend = 5;
// Each round takes this many steps from this many of the best starts.
constexpr std::pair<Index, int> kRounds[] = {{30, 5}, {8, 8}, {3, 25}};

// Scores that may run along the tail. Their signs mean nothing, since a tail can reverse them.
std::vector<Doubles> candidate_scores(const LabelledRows& rows, const TailModel& model) {
  Doubles labels = rows.y;
  view(labels).array() -= weighted_moments(rows.y, rows.weights).mean;
  const Doubles between_means = rows.times(rows.transposed_times(labels));

  Doubles lengths(rows.size());
  for (Index i = 0; i < size_of(rows.x); ++i) lengths[i % rows.size()] += rows.x[i] * rows.x[i];
  const double median = weighted_quantile(lengths, rows.weights, 0.5);
  Doubles inner_labels = labels;
  for (Index i = 0; i < rows.size(); ++i) inner_labels[i] *= lengths[i] <= median ? 1 : 0;

  Doubles widest = between_means;
  for (int step = 0; step < 10; ++step) {
    Doubles slopes = rows.transposed_times(widest);
    slopes[0] = 0;
    view(slopes).normalize();
    widest = rows.times(slopes);
  }
  return {rows.times(model.regress(labels)), rows.times(model.regress(inner_labels)), between_means,
          widest};
}

std::vector<Fit> starts(const LabelledRows& rows, const TailModel& model) {
  const double lean = weighted_moments(rows.y, rows.weights).mean;
  std::vector<Fit> fits;
  for (Doubles& score : candidate_scores(rows, model)) {
    const Moments moments = weighted_moments(score, rows.weights);
    if (!(moments.sd > 0)) continue;
    for (const double sign : {1.0, -1.0}) {
      Doubles logits = score;
      view(logits) =
          sign * (view(score).array() - moments.mean) / moments.sd + 2 * std::atanh(lean);
      const Doubles slopes = model.regress(logits);
      logits = rows.times(slopes);
      const auto cut = [&](double share) { return weighted_quantile(logits, rows.weights, share); };
      const auto add = [&](double lower, double upper) {
        Doubles& parameters = fits.emplace_back(Fit{slopes}).parameters;
        parameters.insert(parameters.end(), {lower, upper});
      };
      add(cut(kUsualShare), TailModel::kNoCut);
      add(-TailModel::kNoCut, cut(1 - kUsualShare));
      add(cut(kUsualShare / 2), cut(1 - kUsualShare / 2));
    }
  }
  return fits;
}

struct Evidence {
  double tail = 0;   // the weight of the reversed rows
  double trend = 0;  // the log-likelihood of the score over a constant's, on the other rows
};

Evidence weigh(const LabelledRows& rows, const Doubles& parameters) {
  const Doubles scores = rows.times(parameters);
  Evidence evidence;
  double classes[2] = {};
  for (Index i = 0; i < rows.size(); ++i) {
    if (TailModel::reversal(parameters, scores[i], rows.y[i]) > 0.5) {
      evidence.tail += rows.weights[i];
    } else {
      classes[rows.y[i] > 0 ? 1 : 0] += rows.weights[i];
      evidence.trend -=
          rows.weights[i] * std::min(std::log1p(std::exp(-rows.y[i] * scores[i])), 5.0);
    }
  }
  for (const double weight : classes) {
    if (weight > 0) evidence.trend -= weight * std::log(weight / (classes[0] + classes[1]));
  }
  return evidence;
}

}  // namespace

std::optional<Doubles> search_tails(const LabelledRows& rows, const Runtime& runtime) {
  const TailModel model(rows);
  const double total = view(rows.weights).sum();
  Doubles zero(rows.columns);
  zero.insert(zero.end(), {-TailModel::kNoCut, TailModel::kNoCut});
  const Fit plain = model.improve(zero, 30);
  const Doubles scores = rows.times(plain.parameters);
  double wrong = 0;
  for (Index i = 0; i < rows.size(); ++i) wrong += rows.y[i] * scores[i] <= 0 ? rows.weights[i] : 0;
  if (wrong < kSmallestShare * total) return std::nullopt;

  std::vector<Fit> fits = starts(rows, model);
  for (const std::pair<Index, int>& round : kRounds) {
    fits.resize(std::min(round.first, size_of(fits)));
    const auto work =
        static_cast<double>(size_of(fits) * round.second * rows.size() * (200 + rows.columns));
    runtime.parallel_for(size_of(fits), work, [&](Index k) {
      fits[k] = model.improve(fits[k].parameters, round.second);
      if (weigh(rows, fits[k].parameters).tail > kLargestShare * total) fits[k].loss = kInfinity;
    });
    std::stable_sort(fits.begin(), fits.end(),
                     [](const Fit& a, const Fit& b) { return a.loss < b.loss; });
  }

  // The gain must beat what searching gains on sound labels, also per row, as any curvature adds up
  // in many rows. Without a trend in the other rows, the tail is just a rare class.
  const auto columns = static_cast<double>(rows.columns);
  for (const Fit& fit : fits) {
    const Evidence evidence = weigh(rows, fit.parameters);
    const double needed =
        std::max(kLeastGain + kGainPerColumn * columns, kGainPerRow * evidence.tail);
    if (plain.loss - fit.loss > needed && evidence.tail > 0 &&
        evidence.trend > kLeastTrend + columns / 2)
      return fit.parameters;
  }
  return std::nullopt;
}

}  // namespace sturdy
