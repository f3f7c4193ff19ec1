#include "core/start/suspects.h"

#include <algorithm>
#include <cmath>

#include "core/data/wild_cells.h"
#include "core/start/tail_search.h"

namespace sturdy {
namespace {

constexpr Index kMostColumns = 256;
constexpr Index kLargestSample = 2000;
constexpr double kFarthestCell = 12;

double standardise(double value, const Moments& moments) {
  return moments.sd > 0
             ? std::clamp((value - moments.mean) / moments.sd, -kFarthestCell, kFarthestCell)
             : 0;
}

Doubles cells(const Features& x, Index column, const Indices& rows) {
  Doubles values(rows.size());
  if (!x.is_sparse()) {
    for (Index i = 0; i < size_of(rows); ++i) values[i] = x.column(column)[rows[i]];
    return values;
  }
  Doubles whole(x.rows);
  x.for_entries(column, [&](Index row, double value) { whole[row] = value; });
  return gather(whole, rows);
}

// One row from each stretch of the data, at an offset that no period in its order can follow.
Indices spread_sample(Index size) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  if (size <= kLargestSample) return sequence(size);
  Indices sample(kLargestSample);
  for (Index k = 0; k < kLargestSample; ++k) {
    const Index first = k * size / kLargestSample;
    const Index end = (k + 1) * size / kLargestSample;
    const auto length = static_cast<double>(end - first);
    sample[k] =
        first + static_cast<Index>(length * std::fmod(static_cast<double>(k) * kGoldenRatio, 1));
  }
  return sample;
}

}  // namespace

Indices suspect_labels(const Features& x, const Indices& rows, const Doubles& y,
                       const Doubles& weights, const Runtime& runtime) {
  if (x.columns > kMostColumns) return {};
  const Indices positions = spread_sample(size_of(rows));
  LabelledRows sample{x.columns + 1, Doubles(positions.size(), 1), gather(y, positions),
                      gather(weights, positions)};
  if (weighted_moments(sample.y, sample.weights).sd == 0) return {};
  // Evidence counts rows, whatever the unit of their weights.
  const double typical = weighted_quantile(sample.weights, {}, 0.25);
  for (double& weight : sample.weights) weight /= typical;
  std::vector<Moments> moments;
  for (Index k = 0; k < x.columns; ++k) {
    const Doubles values = cells(x, k, gather(rows, positions));
    moments.push_back(
        moments_without_wild_cells({values.data(), sample.weights.data(), sample.size(), 0,
                                    weight_of_one_row(sample.weights)}));
    for (const double value : values) sample.x.push_back(standardise(value, moments[k]));
  }
  const std::optional<Doubles> parameters = search_tails(sample, runtime);
  if (!parameters) return {};

  Doubles scores(rows.size(), parameters->front());
  for (Index k = 0; k < x.columns; ++k) {
    const Doubles values = cells(x, k, rows);
    for (Index i = 0; i < size_of(rows); ++i)
      scores[i] += (*parameters)[k + 1] * standardise(values[i], moments[k]);
  }
  Indices suspects;
  for (Index i = 0; i < size_of(rows); ++i) {
    if (TailModel::reversal(*parameters, scores[i], y[i]) > 0.5) suspects.push_back(i);
  }
  return suspects;
}

}  // namespace sturdy
