#include "core/machine/linear_space.h"

#include <utility>

#include "core/linear/dense_basis.h"
#include "core/linear/sparse_basis.h"
#include "core/machine/basis_space.h"
#include "core/machine/kernel_space.h"

namespace sturdy {
namespace {

// With few rows for its columns, the problem is smaller in the rows' coefficients.
bool suits_kernel(const Features& x, double megabytes) {
  constexpr Index kFewColumns = 200;
  const auto rows = static_cast<double>(x.rows);
  const bool stored = rows * rows * sizeof(float) < megabytes * 1e6;
  const bool sparse = 10 * x.cells() < x.rows * x.columns;
  return x.columns > kFewColumns && stored && x.rows < (sparse ? 1000 : 2 * x.columns);
}

// Moves the centre of each column that lies far from it, which would be nearly parallel to the
// intercept. Returns the moves in scaled units.
Doubles recenter(Features& x) {
  constexpr Index kSample = 31;
  constexpr double kFar = 10;
  Doubles shift(x.columns);
  for (Index k = 0; k < x.columns; ++k) {
    if (x.density(k) < 1) continue;
    const double* const values = x.column(k);
    Doubles sample(kSample);
    for (Index i = 0; i < kSample; ++i) sample[i] = values[i * x.rows / kSample];
    std::sort(sample.begin(), sample.end());
    const double median = sample[kSample / 2];
    const double spread = std::max(sample[kSample * 3 / 4] - sample[kSample / 4], x.scale[k]);
    if (std::abs(median - x.center[k]) <= kFar * spread) continue;
    shift[k] = (median - x.center[k]) / x.scale[k];
    x.center[k] = median;
  }
  return shift;
}

}  // namespace

std::unique_ptr<Space> linear_space(const Features& x, const Settings& settings,
                                    const Runtime& runtime) {
  if (suits_kernel(x, settings.working_megabytes)) {
    return kernel_space(kernel_matrix(Kernel::linear(), x, runtime), settings.megabytes);
  }
  Features centered = x;
  Doubles shift = settings.penalised_intercept ? Doubles() : recenter(centered);
  if (x.is_sparse() || x.columns > kMostFactoredColumns) {
    return basis_space(sparse_basis(centered, runtime), std::move(shift));
  }
  return basis_space(dense_basis(centered, runtime), std::move(shift));
}

}  // namespace sturdy
