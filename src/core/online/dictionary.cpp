#include "core/online/dictionary.h"

#include "core/kernels/kernel_matrix.h"
#include "core/solvers/low_rank.h"

namespace sturdy::online {
namespace {

// The share of the budget for which only the window's rows compete. Past rows can lie so far apart
// that they would otherwise take it all.
constexpr double kRecentShare = 0.75;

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

RowList choose_support(const Window& window, const Recollection& past, const Columns& columns,
                       const StreamSettings& settings, const Runtime& runtime) {
  RowList candidates = past.x;
  for (const Index at : window.newest(window.size())) {
    if (!columns.is_far(window.x.row(at))) candidates.append(window.x.row(at));
  }
  RowList support(candidates.width());
  if (candidates.size() == 0) return support;

  Kernel kernel = settings.kernel;
  kernel.stretch = 1;
  Doubles values;
  const auto matrix = kernel_matrix(
      kernel, as_points(candidates, columns.embedding(), kernel.radial, values), runtime);
  const Index capacity = std::min(settings.budget, candidates.size()) + 1;
  const auto factor =
      LowRank::make(*matrix, capacity, kernel.radial ? Precision::kSingle : Precision::kDouble);
  Doubles weights = past.left;
  weights.resize(candidates.size(), 1);
  if (past.x.size() > 0) {
    Doubles recent = weights;
    std::fill_n(recent.begin(), past.x.size(), 0.0);
    factor->grow(recent, 0, static_cast<Index>(kRecentShare * static_cast<double>(capacity)));
  }
  factor->grow(weights, 0, capacity);
  for (const Index i : factor->pivots()) support.append(candidates.row(i));
  return support;
}

}  // namespace sturdy::online
