#include "core/learn/site_table.h"

#include "core/data/statistics.h"

namespace sturdy {

SiteTable tabulate_sites(const Features& x, const MappedColumns& columns, const Indices& rows,
                         const Runtime& runtime) {
  SiteTable table{positions_of(columns.knots, x, rows, runtime), nullptr};
  if (!columns.needs_all_columns()) return table;
  Doubles norms(x.rows);
  double shared = 0;
  for (Index k = 0; k < x.columns; ++k) {
    const double zero = x.density(k) < 1 ? std::pow(x.center[k] / x.scale[k], 2) : 0;
    shared += zero;
    x.for_entries(k, [&](Index row, double value) {
      norms[row] += std::pow((value - x.center[k]) / x.scale[k], 2) - zero;
    });
  }
  // Two typical rows start with a kernel value of exp(-1/2).
  const double typical = shared + weighted_quantile(gather(norms, rows), {}, 0.5);
  table.gamma = typical > 0 ? 0.25 / typical : 1;
  table.all_columns = kernel_matrix(Kernel::rbf(table.gamma), x, runtime)->subset(rows);
  return table;
}

}  // namespace sturdy
