#include "core/data/scaling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/statistics.h"
#include "core/data/wild_cells.h"

namespace sturdy {
namespace {

// Far rows are a real group if another column's mean differs on them by this many of its sds and
// this many standard errors. Wild cells strike rows that are otherwise ordinary.
constexpr double kWitnessShift = 0.5;
constexpr double kWitnessErrors = 4;
constexpr Index kMaxWitnesses = 100;

// A column without its far cells, real or wild.
struct Core {
  Bulk range{-kInfinity, kInfinity};
  Moments moments{0, 1};
};

class WeightedColumns {
 public:
  WeightedColumns(const Features& x, const Doubles& weights)
      : x_(x),
        weights_(weights),
        total_(weights.empty() ? static_cast<double>(x.rows)
                               : std::accumulate(weights.begin(), weights.end(), 0.0)),
        one_row_(weight_of_one_row(weights)) {}

  // Weights that average under 1 cannot be counts, so they are taken to average 1.
  double rows_per_weight() const { return std::max(1.0, static_cast<double>(x_.rows) / total_); }

  // `storage` holds the weights of a sparse column's entries.
  Sample sample(Index k, Doubles& storage) const {
    if (!x_.is_sparse()) {
      return {x_.column(k), weights_.empty() ? nullptr : weights_.data(), x_.rows, 0, one_row_};
    }
    const Index size = x_.starts[k + 1] - x_.starts[k];
    const double* const values = x_.values + x_.starts[k];
    if (weights_.empty()) return {values, nullptr, size, static_cast<double>(x_.rows - size)};
    x_.for_entries(k, [&](Index row, double) { storage.push_back(weights_[row]); });
    const double stored = std::accumulate(storage.begin(), storage.end(), 0.0);
    return {values, storage.data(), size, total_ - stored, one_row_};
  }

  Indices rows_in(Index k, const FarCells& cells) const {
    Indices rows;
    const bool with_zeros = x_.is_sparse() && cells.holds(0);
    for (Index row = 0; with_zeros && row < x_.rows; ++row) {
      if (cells.holds(value(row, k))) rows.push_back(row);
    }
    if (with_zeros) return rows;
    x_.for_entries(k, [&](Index row, double cell) {
      if (cells.holds(cell)) rows.push_back(row);
    });
    return rows;
  }

  // Whether column k is clearly different on `rows`. Its own far cells prove nothing.
  bool differs_on(const Indices& rows, Index k, const Core& core) const {
    const Moments& all = core.moments;
    Doubles values;
    Doubles weights;
    for (const Index row : rows) {
      const double cell = value(row, k);
      if (cell < core.range.lowest || cell > core.range.highest) continue;
      values.push_back(cell);
      weights.push_back(weights_.empty() ? 1 : weights_[row]);
    }
    if (values.empty()) return false;
    const Moments part = weighted_moments(values, weights);
    const double count = rows_per_weight() * std::accumulate(weights.begin(), weights.end(), 0.0);
    const double error = std::max(all.sd, part.sd) / std::sqrt(count);
    const double shift = std::abs(part.mean - all.mean);
    return shift > kWitnessShift * all.sd && shift > kWitnessErrors * error;
  }

 private:
  double value(Index row, Index k) const {
    if (!x_.is_sparse()) return x_.column(k)[row];
    const int* const last = x_.row_of + x_.starts[k + 1];
    const int* const found = std::lower_bound(x_.row_of + x_.starts[k], last, row);
    return found != last && *found == row ? x_.values[found - x_.row_of] : 0;
  }

  const Features& x_;
  const Doubles& weights_;
  double total_;
  double one_row_;
};

}  // namespace

ColumnScaling learn_scaling(const Features& x, const Doubles& weights, const Indices& columns,
                            bool robust, const Runtime& runtime) {
  const WeightedColumns data(x, weights);
  const Index cells = x.is_sparse() ? x.starts[x.columns] : x.rows * x.columns;
  const double column_work = 20 * static_cast<double>(cells) / static_cast<double>(x.columns);
  std::vector<Moments> moments(x.columns, {0, 1});
  std::vector<Core> cores(x.columns);
  const auto for_samples = [&](const Indices& which, const auto& visit) {
    const double work = column_work * static_cast<double>(which.size());
    runtime.parallel_for(size_of(which), work, [&](Index i) {
      runtime.check_interrupt();
      Doubles storage;
      visit(which[i], data.sample(which[i], storage));
    });
  };

  for_samples(columns, [&](Index k, const Sample& sample) {
    const Summary summary = summarise(sample);
    moments[k] = cores[k].moments = summary.moments;
    if (!robust || !may_have_far_cells(summary)) return;
    if (const auto bulk = find_bulk(sample, data.rows_per_weight(), {})) {
      cores[k] = {*bulk, summarise(sample, bulk->lowest, bulk->highest).moments};
    }
  });

  Indices suspects;
  Indices witnesses;
  for (const Index k : columns) {
    if (cores[k].range.highest < kInfinity) suspects.push_back(k);
    if (moments[k].sd > 0) witnesses.push_back(k);
  }
  // Where most columns have far cells, whole rows may be wild, and the rest prove nothing.
  if (2 * suspects.size() > witnesses.size()) {
    for (const Index k : suspects) moments[k] = cores[k].moments;
    suspects.clear();
  }
  witnesses.resize(std::min(size_of(witnesses), kMaxWitnesses));
  for_samples(suspects, [&](Index k, const Sample& sample) {
    const auto bulk = find_bulk(sample, data.rows_per_weight(), [&](const FarCells& far_cells) {
      const Indices rows = data.rows_in(k, far_cells);
      return std::any_of(witnesses.begin(), witnesses.end(), [&](Index other) {
        return other != k && data.differs_on(rows, other, cores[other]);
      });
    });
    if (bulk) moments[k] = summarise(sample, bulk->lowest, bulk->highest).moments;
  });

  ColumnScaling scaling;
  for (const Moments& column : moments) {
    scaling.center.push_back(column.mean);
    scaling.scale.push_back(column.sd > 0 ? column.sd : 1);
  }
  return scaling;
}

}  // namespace sturdy
