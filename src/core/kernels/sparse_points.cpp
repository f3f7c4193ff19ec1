#include "core/kernels/sparse_points.h"

#include <algorithm>

namespace sturdy {
namespace {

// From this density on, the vector loops are quicker than visiting the entries.
constexpr double kCommonDensity = 0.1;
// A centre this many scales from zero would cancel the digits of a product.
constexpr double kFarCenter = 1e3;

// A dense copy of some columns, held in `storage`.
Features dense_columns(const Features& x, const Indices& columns, Doubles& storage) {
  storage.assign(x.rows * columns.size(), 0);
  for (Index j = 0; j < size_of(columns); ++j) {
    x.for_entries(columns[j], [&](Index row, double value) { storage[j * x.rows + row] = value; });
  }
  return {x.rows,  size_of(columns),          storage.data(),          nullptr,
          nullptr, gather(x.center, columns), gather(x.scale, columns)};
}

Doubles offsets_of(const Kernel& kernel, const CompressedRows& rare, const Doubles& center) {
  double shared = 0;
  for (const double value : center) shared += value * value / 2;
  Doubles offsets(rare.size(), kernel.radial ? 0 : shared);
  for (Index i = 0; i < rare.size(); ++i) {
    rare.for_entries(i, [&](Index k, double value) {
      offsets[i] -= value * (kernel.radial ? value : center[k]);
    });
  }
  return offsets;
}

}  // namespace

SparsePoints SparsePoints::subset(const Indices& rows) const {
  return {common.subset(rows), rare.subset(rows), gather(offsets, rows)};
}

double SparsePoints::squared_distance(Index row, const SparsePoints& other, Index other_row) const {
  const CompressedRows& theirs = other.rare;
  Index at = theirs.starts[other_row];
  const Index end = theirs.starts[other_row + 1];
  double total = 0;
  const auto add = [&total](double difference) { total += difference * difference; };
  rare.for_entries(row, [&](Index k, double value) {
    while (at < end && theirs.columns[at] < k) add(theirs.values[at++]);
    add(at < end && theirs.columns[at] == k ? value - theirs.values[at++] : value);
  });
  while (at < end) add(theirs.values[at++]);
  return total;
}

SparseOperands make_sparse_points(const Kernel& kernel, const Features& targets,
                                  const Features& sources, const Runtime& runtime) {
  Indices common;
  Indices rare;
  Doubles rare_center;
  for (Index k = 0; k < sources.columns; ++k) {
    const double center = sources.center[k] / sources.scale[k];
    if (std::min(targets.density(k), sources.density(k)) >= kCommonDensity ||
        std::abs(center) > kFarCenter) {
      common.push_back(k);
    } else {
      rare.push_back(k);
      rare_center.push_back(kernel.stretch * center);
    }
  }
  Doubles storage;
  const Doubles origin = choose_origin(kernel, dense_columns(sources, common, storage));
  const auto split = [&](const Features& x) {
    auto points = std::make_shared<SparsePoints>();
    points->common = make_points(kernel, dense_columns(x, common, storage), origin);
    points->rare = compress_rows(x, rare, Doubles(rare.size()), kernel.stretch, runtime);
    points->offsets = offsets_of(kernel, points->rare, rare_center);
    return points;
  };
  const auto own = split(sources);
  return {&targets == &sources ? own : split(targets), own};
}

}  // namespace sturdy
