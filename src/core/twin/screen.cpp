#include "core/twin/screen.h"

#include <Eigen/Core>

namespace sturdy::twin {
namespace {

using ArrayView = Eigen::Map<const Eigen::ArrayXd>;

ArrayView view(const Doubles& values) { return {values.data(), size_of(values)}; }

// Reads column k once for both planes. `slopes` has a value for each row of x, and sums to
// `totals`. The screen skips columns, so the hardware cannot foresee the `upcoming` one.
double pull(const Features& x, Index k, Index upcoming, const Both<Doubles>& slopes,
            const Both<double>& totals) {
  const double center = x.center[k];
  Both<double> sums{};
  const auto add = [&](Index row, double value) {
    sums[0] += value * slopes[0][row];
    sums[1] += value * slopes[1][row];
  };
  if (x.is_sparse()) {
    sums = {-center * totals[0], -center * totals[1]};
    x.for_entries(k, add);
  } else {
    constexpr Index kStep = 8;
    using Chunk = Eigen::Array<double, kStep, 1>;
    using ChunkView = Eigen::Map<const Chunk>;
    const double* column = x.column(k);
    Chunk first = Chunk::Zero();
    Chunk second = Chunk::Zero();
    Index row = 0;
    for (; row + kStep <= x.rows; row += kStep) {
      __builtin_prefetch(x.column(upcoming) + row);
      const Chunk values = ChunkView(column + row) - center;
      first += values * ChunkView(&slopes[0][row]);
      second += values * ChunkView(&slopes[1][row]);
    }
    sums = {first.sum(), second.sum()};
    for (; row < x.rows; ++row) add(row, column[row] - center);
  }
  return std::max(std::abs(sums[0]), std::abs(sums[1])) / x.scale[k];
}

// The features that pass `test` and are not among the sorted `skipped`.
template <typename Test>
Indices features_where(Index count, const Indices& skipped, const Test& test) {
  Indices found;
  auto next = skipped.begin();
  for (Index k = 0; k < count; ++k) {
    if (next != skipped.end() && *next == k) {
      ++next;
    } else if (test(k)) {
      found.push_back(k);
    }
  }
  return found;
}

}  // namespace

Doubles feature_norms(const Features& x) {
  Doubles norms(x.columns);
  for (Index k = 0; k < x.columns; ++k) {
    const Index stored = x.is_sparse() ? x.starts[k + 1] - x.starts[k] : x.rows;
    const ArrayView values(x.is_sparse() ? x.values + x.starts[k] : x.column(k), stored);
    const double factor = 1 / x.scale[k];
    const double zero = x.center[k] * factor;
    const double squares = ((values - x.center[k]) * factor).square().sum() +
                           static_cast<double>(x.rows - stored) * zero * zero;
    norms[k] = squares > 0 ? std::sqrt(squares / static_cast<double>(x.rows)) : 1;
  }
  return norms;
}

void Screen::update(const Model& model, const Indices& rows, const Both<Doubles>& row_slopes,
                    double level, const Indices& skipped, const Runtime& runtime) {
  const Features& x = model.x;
  if (!row_slopes_[0].empty()) {
    // The new slopes are a multiple of the old ones plus a remainder.
    const ArrayView before = view(row_slopes_[0]);
    const double overlap = (before * view(row_slopes[0])).sum();
    const double ratio = overlap > 0 ? overlap / before.square().sum() : 1;
    double remainder = 0;
    for (Index plane = 0; plane < 2; ++plane) {
      remainder = std::max(
          remainder, (view(row_slopes[plane]) - ratio * view(row_slopes_[plane])).square().sum());
    }
    remainder = std::sqrt(remainder * static_cast<double>(x.rows));
    for (Index k = 0; k < x.columns; ++k) {
      bounds_[k] = ratio * bounds_[k] + remainder * model.norms[k];
    }
  }
  row_slopes_ = row_slopes;

  const Indices unsure =
      features_where(x.columns, skipped, [&](Index k) { return !(bounds_[k] <= level); });
  if (unsure.empty()) return;
  Both<Doubles> spread{Doubles(x.rows), Doubles(x.rows)};
  for (Index plane = 0; plane < 2; ++plane) {
    for (Index i = 0; i < size_of(rows); ++i) spread[plane][rows[i]] = row_slopes[plane][i];
  }
  const Both<double> totals{view(spread[0]).sum(), view(spread[1]).sum()};
  constexpr Index kBatch = 256;
  const Index count = size_of(unsure);
  const double work = 2 * static_cast<double>(count) * static_cast<double>(x.rows);
  runtime.parallel_for((count + kBatch - 1) / kBatch, work, [&](Index batch) {
    for (Index at = batch * kBatch; at < std::min(count, (batch + 1) * kBatch); ++at) {
      const Index k = unsure[at];
      bounds_[k] = pull(x, k, unsure[std::min(at + 2, count - 1)], spread, totals);
    }
  });
}

Indices Screen::strongest(double level, Index count, const Indices& skipped) const {
  Indices found =
      features_where(size_of(bounds_), skipped, [&](Index k) { return bounds_[k] > level; });
  count = std::min(count, size_of(found));
  std::partial_sort(found.begin(), found.begin() + count, found.end(), [&](Index a, Index b) {
    return bounds_[a] != bounds_[b] ? bounds_[a] > bounds_[b] : a < b;
  });
  found.resize(count);
  return found;
}

}  // namespace sturdy::twin
