#include "core/data/wild_cells.h"

#include <algorithm>

namespace sturdy {
namespace {

// Wild cells are at most this share of a column, lie this many of the bulk's sds out, and inflate
// its sd by this factor. Beyond kAbsurdInflation nothing vouches for them.
constexpr double kMaxShare = 0.25;
constexpr double kMinDistance = 6;
constexpr double kMinInflation = 1.4;
constexpr double kAbsurdInflation = 200;
// The share of the far cells that may lie inside the gap.
constexpr double kStragglers = 0.1;
// Gaps, as the ratio of the distances at their two ends.
constexpr double kNarrowGap = 1.5;
constexpr double kWideGap = 10;
constexpr double kHugeGap = 1000;
// In a power-law tail, (rows beyond a gap) * log(gap) is about exponential with a mean near 1.
constexpr double kMinEvidence = 8;
constexpr double kFewRows = 30;
constexpr int kMaxGaps = 16;

// The cells up to some distance from the median.
struct Shell {
  double distance, weight, sd;
};

// A shell for the inner cells and one for each larger distance that occurs.
struct Profile {
  double median;
  double median_weight;
  std::vector<Shell> shells;
};

Profile distance_profile(const Sample& sample) {
  Doubles values;
  Doubles weights;
  const bool weighted = sample.weights != nullptr || sample.zeros > 0;
  values.reserve(sample.size + 1);
  sample.for_each([&](double value, double weight) {
    values.push_back(value);
    if (weighted) weights.push_back(weight);
  });
  Profile profile{weighted_quantile(values, weights, 0.5), 0, {}};
  for (double& value : values) value = std::abs(value - profile.median);
  const double reach = weighted_quantile(values, weights, 1 - kMaxShare);

  struct Cell {
    double offset, weight;
  };
  std::vector<Cell> outer;
  double inner_distance = 0;
  double total = 0;
  double sum = 0;
  double squares = 0;
  double unit = reach;
  const auto add = [&](const Cell& cell) {
    // A unit of the bulk's size: only the squares of wild cells can overflow, which is harmless.
    if (unit == 0) unit = std::abs(cell.offset);
    const double offset = cell.offset == 0 ? 0 : cell.offset / unit;
    total += cell.weight;
    sum += cell.weight * offset;
    squares += cell.weight * offset * offset;
  };
  const auto shell = [&](double distance) {
    const double variance = std::isinf(squares) ? kInfinity : (squares - sum / total * sum) / total;
    return Shell{distance, total, unit * std::sqrt(std::max(0.0, variance))};
  };
  sample.for_each([&](double value, double weight) {
    const Cell cell{value - profile.median, weight};
    if (std::abs(cell.offset) > reach) {
      outer.push_back(cell);
    } else {
      add(cell);
      inner_distance = std::max(inner_distance, std::abs(cell.offset));
      if (cell.offset == 0) profile.median_weight += weight;
    }
  });
  std::sort(outer.begin(), outer.end(),
            [](const Cell& a, const Cell& b) { return std::abs(a.offset) < std::abs(b.offset); });
  profile.shells.reserve(outer.size() + 1);
  profile.shells.push_back(shell(inner_distance));
  for (const Cell& cell : outer) {
    add(cell);
    if (std::abs(cell.offset) == profile.shells.back().distance) profile.shells.pop_back();
    profile.shells.push_back(shell(std::abs(cell.offset)));
  }
  return profile;
}

// Whether a gap of this ratio, with `far_rows` beyond it, is more than chance. A column that is
// mostly one value has few `spread_rows` (inside the gap and off the median) and needs a wider one.
bool is_clear_gap(double ratio, double far_rows, double spread_rows) {
  if (ratio > kHugeGap) return true;
  if (ratio > kWideGap) return far_rows <= spread_rows;
  return 4 * far_rows <= spread_rows && far_rows * std::log(ratio) > kMinEvidence;
}

// The last shell before the widest clear gap between the shells `first` and `last`, if any.
std::optional<Index> widest_gap(const Profile& profile, Index first, Index last,
                                double rows_per_weight) {
  const std::vector<Shell>& shells = profile.shells;
  const Shell& whole = shells[last];
  // In a column that is nearly all one value, the rest come in clusters, the more so if few.
  const bool few = rows_per_weight * (whole.weight - profile.median_weight) < kFewRows;
  const double sparse_gap = few ? kHugeGap : kWideGap;
  const double least = shells[0].distance == 0 ? sparse_gap : kNarrowGap;
  double widest = least;
  Index from = 0;
  Index to = 0;
  Index beyond = first;
  for (Index i = first; i < last; ++i) {
    const Shell& bulk = shells[i];
    if (whole.sd < kMinInflation * bulk.sd) break;
    const double far_weight = whole.weight - bulk.weight;
    while (beyond < last && shells[beyond].weight <= bulk.weight + kStragglers * far_weight) {
      ++beyond;
    }
    if (bulk.sd == 0 || shells[beyond].distance < kMinDistance * bulk.sd) continue;
    const double ratio = shells[beyond].distance / bulk.distance;
    if (ratio > widest && is_clear_gap(ratio, rows_per_weight * far_weight,
                                       rows_per_weight * (bulk.weight - profile.median_weight))) {
      widest = ratio;
      from = i;
      to = beyond;
    }
  }
  if (widest == least) return std::nullopt;
  // The allowance for stragglers must not cut into the bulk: take the longest step in the gap.
  const auto step = [&](Index i) { return shells[i + 1].distance / shells[i].distance; };
  Index cut = from;
  for (Index i = from + 1; i < to; ++i) {
    if (step(i) > step(cut)) cut = i;
  }
  return cut;
}

}  // namespace

bool may_have_far_cells(const Summary& summary) {
  // 3 for a normal sample, and at least 3.67 if a quarter of the cells or fewer dominate the sd.
  return summary.kurtosis + summary.skewness * summary.skewness > 3.5;
}

std::optional<Bulk> find_bulk(const Sample& sample, double rows_per_weight,
                              const std::function<bool(const FarCells&)>& is_real) {
  const Profile profile = distance_profile(sample);
  const std::vector<Shell>& shells = profile.shells;
  Index first = 0;
  Index last = size_of(shells) - 1;
  for (int gaps = 0; gaps < kMaxGaps; ++gaps) {
    const std::optional<Index> cut = widest_gap(profile, first, last, rows_per_weight);
    if (!cut) break;
    if (is_real && shells[last].sd < kAbsurdInflation * shells[*cut].sd &&
        is_real({profile.median, shells[*cut].distance, shells[last].distance})) {
      first = *cut + 1;
    } else {
      last = *cut;
      first = 0;
    }
  }
  if (last == size_of(shells) - 1) return std::nullopt;
  const double reach =
      shells[last].distance +
      std::min(shells[last].distance, (shells[last + 1].distance - shells[last].distance) / 2);
  return Bulk{profile.median - reach, profile.median + reach};
}

Moments moments_without_wild_cells(const Sample& sample) {
  const Moments plain = summarise(sample).moments;
  if (plain.sd == 0) return plain;
  Doubles values;
  Doubles weights;
  sample.for_each([&](double value, double weight) {
    values.push_back(value);
    weights.push_back(weight);
  });
  const double median = weighted_quantile(values, weights, 0.5);
  for (Index i = 0; i < size_of(values); ++i) {
    values[i] = std::abs(values[i] - median);
    if (values[i] == 0) weights[i] = 0;
  }
  const double reach = 30 * weighted_quantile(values, weights, 0.75);
  const Moments bulk = summarise(sample, median - reach, median + reach).moments;
  return plain.sd > 10 * bulk.sd ? bulk : plain;
}

}  // namespace sturdy
