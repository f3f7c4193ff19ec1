#include "core/noise/foretold.h"

#include <algorithm>
#include <cmath>

#include "core/data/two_values.h"

namespace sturdy {
namespace {

// The share of a real group that is doubted. Chance leaves a few of its rows near the fit.
constexpr double kFilledShare = 0.9;
// A row with a cell this many standard deviations out is damaged, not a member of a group.
constexpr double kWildCell = 50;
// In natural logs, beyond the number of places searched: at most one false group in 1,000 tables.
constexpr double kGroupEvidence = 7;

}  // namespace

void Foreteller::sort_columns() {
  std::vector<int> place(x_.rows, -1);
  for (Index i = 0; i < size_of(rows_); ++i) place[rows_[i]] = static_cast<int>(i);
  wild_.assign(rows_.size(), false);
  for (Index k = 0; k < x_.columns; ++k) {
    runtime_.check_interrupt();
    if (levels_only_ && !two_values(x_, k)) continue;
    std::vector<std::pair<double, int>> cells;
    x_.for_entries(k, [&](Index row, double value) {
      if (place[row] < 0 || value == 0) return;
      cells.emplace_back(value, place[row]);
      if (std::abs(value - x_.center[k]) > kWildCell * x_.scale[k]) wild_[place[row]] = true;
    });
    if (cells.size() < rows_.size()) cells.emplace_back(0, Column::kZeros);
    std::sort(cells.begin(), cells.end());
    Column& column = columns_.emplace_back();
    for (Index at = 0; at < size_of(cells); ++at) {
      column.order.push_back(cells[at].second);
      column.ends_tie.push_back(at + 1 == size_of(cells) || cells[at + 1].first != cells[at].first);
    }
  }
}

void Foreteller::restore_run(const Column& column, Index first, Index end, Doubles& trust) const {
  const auto begin = column.order.begin();
  std::vector<bool> inside(trust.size(),
                           std::find(begin + first, begin + end, Column::kZeros) != begin + end);
  for (Index at = 0; at < size_of(column.order); ++at) {
    if (column.order[at] != Column::kZeros) inside[column.order[at]] = at >= first && at < end;
  }
  for (Index i = 0; i < size_of(trust); ++i) {
    if (inside[i] && !wild_[i]) trust[i] = 1;
  }
}

void Foreteller::restore(const Doubles& residuals, const Doubles& weights, Doubles& trust) {
  for (const double side : {1.0, -1.0}) {
    std::vector<bool> is_doubted(trust.size());
    for (Index i = 0; i < size_of(trust); ++i)
      is_doubted[i] = trust[i] < 0.5 && side * residuals[i] > 0;
    restore_side(is_doubted, weights, trust);
  }
}

void Foreteller::restore_side(const std::vector<bool>& is_doubted, const Doubles& weights,
                              Doubles& trust) {
  double total = 0;
  double doubted = 0;
  for (Index i = 0; i < size_of(trust); ++i) {
    total += weights[i];
    doubted += is_doubted[i] ? weights[i] : 0;
  }
  if (doubted < 2 || doubted >= kFilledShare * total) return;
  if (wild_.empty()) sort_columns();
  // Each row's evidence that it lies in such a group, against errors at the overall rate.
  const double gain = std::log(kFilledShare * total / doubted);
  const double loss = std::log((1 - kFilledShare) * total / (total - doubted));
  Doubles evidence = weights;
  double all = 0;
  for (Index i = 0; i < size_of(trust); ++i) {
    evidence[i] *= is_doubted[i] && !wild_[i] ? gain : loss;
    all += evidence[i];
  }
  for (const Column& column : columns_) {
    const auto places = std::count(column.ends_tie.begin(), column.ends_tie.end(), true);
    const double needed =
        std::log(static_cast<double>(places * size_of(columns_))) + kGroupEvidence;
    double zeros = all;
    for (const int i : column.order) zeros -= i == Column::kZeros ? 0 : evidence[i];
    // Kadane's scan for the runs of largest sum.
    double sum = 0;
    double peak = 0;
    Index first = 0;
    Index end = 0;
    for (Index at = 0; at < size_of(column.order); ++at) {
      sum += column.order[at] == Column::kZeros ? zeros : evidence[column.order[at]];
      if (!column.ends_tie[at]) continue;
      if (sum > peak) {
        peak = sum;
        end = at + 1;
      }
      if (sum > 0 && at + 1 < size_of(column.order)) continue;
      if (peak > needed) restore_run(column, first, end, trust);
      sum = peak = 0;
      first = at + 1;
    }
  }
}

}  // namespace sturdy
