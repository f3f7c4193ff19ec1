#include "core/data/scaling.h"

#include <numeric>

#include "core/data/statistics.h"
#include "core/data/wild_cells.h"

namespace sturdy {
namespace {

// Column k with its weights. `storage` holds those of a sparse column's entries.
Sample column_sample(const Features& x, Index k, const Doubles& weights, double total,
                     Doubles& storage) {
  if (!x.is_sparse()) return {x.column(k), weights.empty() ? nullptr : weights.data(), x.rows};
  const Index size = x.starts[k + 1] - x.starts[k];
  const double* const values = x.values + x.starts[k];
  if (weights.empty()) return {values, nullptr, size, static_cast<double>(x.rows - size)};
  x.for_entries(k, [&](Index row, double) { storage.push_back(weights[row]); });
  const double stored = std::accumulate(storage.begin(), storage.end(), 0.0);
  return {values, storage.data(), size, total - stored};
}

}  // namespace

Scaling learn_scaling(const Features& x, const Doubles& weights, const Indices& columns,
                      bool robust, const Runtime& runtime) {
  Scaling scaling{Doubles(x.columns, 0), Doubles(x.columns, 1)};
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double one_row = weight_of_one_row(weights);
  const Index cells = x.is_sparse() ? x.starts[x.columns] : x.rows * x.columns;
  runtime.parallel_for(size_of(columns), 20 * static_cast<double>(cells), [&](Index i) {
    runtime.check_interrupt();
    const Index k = columns[i];
    Doubles storage;
    Sample sample = column_sample(x, k, weights, total, storage);
    sample.one_row = one_row;
    const Moments moments = robust ? moments_without_wild_cells(sample) : summarise(sample).moments;
    scaling.center[k] = moments.mean;
    if (moments.sd > 0) scaling.scale[k] = moments.sd;
  });
  return scaling;
}

}  // namespace sturdy
