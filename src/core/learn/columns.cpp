#include "core/learn/columns.h"

#include <algorithm>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

// A step of learning takes time in proportion to the mapped columns.
constexpr Index kMostMapped = 400;
constexpr Index kMostScreened = 100;
// Per map. Twice as many predict no better.
constexpr double kSegments = 20;
// Closer knots would turn rounding into steps.
constexpr double kClosestKnots = 1e-6;

// Centred ranks of a response, scaled to a variance of 1, which no outlier can dominate.
Doubles rank_scores(const Doubles& y) {
  const Indices order = sorted_order(y);
  Doubles scores(y.size());
  for (Index first = 0, end = 0; first < size_of(y); first = end) {
    while (end < size_of(y) && y[order[end]] == y[order[first]]) ++end;
    for (Index at = first; at < end; ++at) {
      scores[order[at]] = static_cast<double>(first + end - size_of(y));
    }
  }
  const double sd = weighted_moments(scores, {}).sd;
  for (double& score : scores) score = sd > 0 ? score / sd : 0;
  return scores;
}

// The columns of wide data that are related to y beyond what chance gives the best of so many.
// Keeping merely the best would let chance into every held-out prediction.
Indices screen(const Features& x, const Response& response, const Indices& rows,
               const Runtime& runtime) {
  const Index groups = std::max<Index>(response.classes, 1);
  const Doubles y = gather(response.y, rows);
  const Doubles scores = rank_scores(y);
  const auto count = static_cast<double>(rows.size());
  Indices place(x.rows, -1);
  Doubles shares(groups);
  for (Index i = 0; i < size_of(rows); ++i) {
    place[rows[i]] = i;
    if (response.classes > 0) shares[static_cast<Index>(y[i])] += 1 / count;
  }
  Doubles weakness(x.columns);
  runtime.parallel_for(x.columns, 20 * static_cast<double>(x.cells()), [&](Index k) {
    const double zero = x.density(k) < 1 ? squash(-x.center[k] / x.scale[k]) : 0;
    Doubles products(groups);
    double sum = 0;
    double squares = 0;
    x.for_entries(k, [&](Index row, double cell) {
      if (place[row] < 0) return;
      const double value = squash((cell - x.center[k]) / x.scale[k]) - zero;
      sum += value;
      squares += value * value;
      if (response.classes == 0) products[0] += value * scores[place[row]];
      if (response.classes > 0) products[static_cast<Index>(y[place[row]])] += value;
    });
    const double variation = squares - sum * sum / count;
    for (Index g = 0; g < groups && variation > 1e-9; ++g) {
      const double variance = response.classes == 0 ? 1 : shares[g] * (1 - shares[g]);
      const double excess = products[g] - shares[g] * sum;
      if (variance > 0)
        weakness[k] = std::min(weakness[k], -excess * excess / variance / variation);
    }
  });
  const double needed = 2 * std::log(static_cast<double>(x.columns * (groups > 2 ? groups : 1)));
  Indices kept;
  for (const Index k : sorted_order(weakness)) {
    if (-weakness[k] > needed && size_of(kept) < kMostScreened) kept.push_back(k);
  }
  std::sort(kept.begin(), kept.end());
  return kept;
}

// Knots lie evenly on a scale halfway between the values and their ranks, so both the bulk and the
// tails get some.
void add_column(Doubles values, MappedColumns& mapped) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const double range = values.back() - values.front();
  Doubles at;
  Doubles ranks;
  double reached = -kInfinity;
  for (Index first = 0, end = 0; first < size_of(values); first = end) {
    while (end < size_of(values) && values[end] - values[first] < kClosestKnots) ++end;
    const double rank = static_cast<double>(first + end) / 2 / count;
    const double along = (rank + (values[first] - values.front()) / range) / 2;
    // The odd factor keeps evenly spaced data off the boundary, where rounding would decide.
    if (along < reached + 0.9871 / kSegments && end < size_of(values)) continue;
    reached = along;
    at.push_back(values[first]);
    ranks.push_back(rank);
  }
  Doubles mass(at.size());
  for (Index s = 0, i = 0; i < size_of(values); ++i) {
    while (s + 2 < size_of(at) && values[i] > at[s + 1]) ++s;
    const double past = std::min(1.0, (values[i] - at[s]) / (at[s + 1] - at[s]));
    mass[s] += (1 - past) / count;
    mass[s + 1] += past / count;
  }
  const double stretch = weighted_moments(at, mass).sd / weighted_moments(ranks, mass).sd;
  for (Index s = 0; s < size_of(at); ++s) {
    mapped.knots.at.push_back(at[s]);
    mapped.mass.push_back(mass[s]);
    mapped.straight.push_back(at[s]);
    mapped.ranked.push_back(stretch * ranks[s]);
  }
  mapped.knots.starts.push_back(size_of(mapped.mass));
}

}  // namespace

MappedColumns choose_columns(const Features& x, const Indices& variables, const Response& response,
                             const Indices& rows, const Runtime& runtime) {
  MappedColumns mapped;
  mapped.wide = x.columns > kMostMapped;
  Doubles storage;
  Doubles values(rows.size());
  for (const Index k : mapped.wide ? screen(x, response, rows, runtime) : sequence(x.columns)) {
    runtime.check_interrupt();
    const double* const all = x.dense_column(k, storage);
    for (Index i = 0; i < size_of(rows); ++i) {
      values[i] = squash((all[rows[i]] - x.center[k]) / x.scale[k]);
    }
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    if (*highest - *lowest < 2 * kClosestKnots) continue;
    add_column(values, mapped);
    mapped.knots.columns.push_back(k);
    mapped.variable.push_back(variables[k]);
  }
  return mapped;
}

}  // namespace sturdy
