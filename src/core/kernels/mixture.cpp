#include "core/kernels/mixture.h"

namespace sturdy {

Positions positions_of(const Knots& knots, const Features& x, const Indices& rows,
                       const Runtime& runtime) {
  // Columns per task: they fill a cache line of each row.
  constexpr Index kGroup = 16;
  const Index width = knots.width();
  Positions positions{width, std::vector<float>(rows.size() * width)};
  const auto work = 100 * static_cast<double>(positions.cells.size());
  runtime.parallel_for((width + kGroup - 1) / kGroup, work, [&](Index group) {
    Doubles storage;
    for (Index j = group * kGroup; j < std::min(width, (group + 1) * kGroup); ++j) {
      const Index k = knots.columns[j];
      const double* const values = x.dense_column(k, storage);
      const double* const at = &knots.at[knots.starts[j]];
      for (Index i = 0; i < size_of(rows); ++i) {
        const double value = squash((values[rows[i]] - x.center[k]) / x.scale[k]);
        Index segment = 0;
        for (Index s = 1; s + 1 < knots.count(j); ++s) segment += at[s] <= value ? 1 : 0;
        const double past = (value - at[segment]) / (at[segment + 1] - at[segment]);
        positions.cells[i * width + j] = static_cast<float>(static_cast<double>(segment) + past);
      }
    }
  });
  return positions;
}

Kernel MixturePart::kernel() const {
  switch (kind) {
    case kRbf:
      return Kernel::rbf(std::log(2.0));
    case kLaplace:
      return Kernel::laplace(std::log(2.0));
    case kProduct:
      return Kernel::product(std::log(2.0));
    case kAllColumns:
      return Kernel::rbf(values[0]);
    case kLinear:
      break;
  }
  return Kernel::linear();
}

}  // namespace sturdy
