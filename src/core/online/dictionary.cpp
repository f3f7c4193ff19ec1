#include "core/online/dictionary.h"

#include <numeric>

#include "core/kernels/kernel_matrix.h"
#include "core/solvers/low_rank.h"

namespace sturdy::online {
namespace {

// Against a recent row. Past rows are known only at the old support vectors, so these should stay.
constexpr double kOldWeight = 8;

// The rows by columns, without the columns that play no part: their number must not matter.
Features as_points(const RowList& rows, const Embedding& embedding, bool radial, Doubles& values) {
  Features points;
  points.rows = rows.size();
  for (Index k = 0; k < rows.width(); ++k) {
    Doubles column = rows.column(k);
    const double origin = radial ? column[0] : embedding.center[k];
    const auto is_origin = [&](double value) { return value == origin; };
    if (embedding.factor[k] == 0 || std::all_of(column.begin(), column.end(), is_origin)) continue;
    for (const double value : column) {
      values.push_back((value - embedding.center[k]) * embedding.factor[k]);
    }
  }
  if (values.empty()) values.resize(points.rows);
  points.columns = size_of(values) / points.rows;
  points.values = values.data();
  points.center.assign(points.columns, 0);
  points.scale.assign(points.columns, 1);
  return points;
}

}  // namespace

RowList choose_support(const Window& window, const RowList& old, const Doubles& density,
                       const Columns& columns, const StreamSettings& settings,
                       const Runtime& runtime) {
  RowList candidates(window.x.width());
  Doubles weights;
  const double total = std::accumulate(density.begin(), density.end(), 0.0);
  for (Index i = 0; total > 0 && i < old.size(); ++i) {
    candidates.append(old.row(i));
    weights.push_back(kOldWeight *
                      std::min(1.0, density[i] / total * static_cast<double>(old.size())));
  }
  for (const Index at : window.newest(window.size())) {
    if (columns.is_far(window.x.row(at))) continue;
    candidates.append(window.x.row(at));
    weights.push_back(1);
  }
  RowList support(candidates.width());
  if (weights.empty()) return support;

  Kernel kernel = settings.kernel;
  kernel.stretch = 1;
  Doubles values;
  const auto matrix = kernel_matrix(
      kernel, as_points(candidates, columns.embedding(), kernel.radial, values), runtime);
  const Index capacity = std::min(settings.budget, candidates.size()) + 1;
  const auto factor =
      LowRank::make(*matrix, capacity, kernel.radial ? Precision::kSingle : Precision::kDouble);
  factor->grow(weights, 0, capacity);
  for (const Index i : factor->pivots()) support.append(candidates.row(i));
  return support;
}

}  // namespace sturdy::online
