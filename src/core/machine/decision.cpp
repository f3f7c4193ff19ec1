#include "core/machine/decision.h"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "core/parallel_sum.h"

namespace sturdy {
namespace {

// The choice looks at the model alone, so that a row's value does not depend on the other rows.
Precision precision_for(const KernelMatrix& cross, const std::vector<Function>& functions) {
  constexpr Index kFewSources = 1024;
  constexpr double kLargestError = 4e-4;  // under half the default tolerance of a fit
  const bool rough = std::any_of(functions.begin(), functions.end(), [&](const Function& f) {
    return !(cross.single_precision_error(f.rows, f.coef) < kLargestError);
  });
  return rough || cross.size() < kFewSources ? Precision::kDouble : Precision::kSingle;
}

}  // namespace

void kernel_decisions(const KernelMatrix& cross, Index rows, const std::vector<Function>& functions,
                      double* out) {
  const auto targets = cross.pack(sequence(rows), precision_for(cross, functions));
  Doubles sums(simd::padded(rows));
  for (const Function& function : functions) {
    std::fill(sums.begin(), sums.end(), function.intercept);
    targets->accumulate(function.rows, function.coef, sums.data());
    out = std::copy_n(sums.begin(), rows, out);
  }
}

void linear_decisions(const Features& x, const std::vector<Function>& functions,
                      const Runtime& runtime, double* out) {
  // A range of sums stays in cache while the columns pass, but a sparse one must be searched for.
  const Index length = x.is_sparse() ? std::max<Index>(4096, x.rows / 2 + 1) : 2048;
  const auto work = static_cast<double>(10 * x.cells() * size_of(functions));
  parallel_ranges(runtime, x.rows, length, work, [&](Index first, Index end) {
    for (Index m = 0; m < size_of(functions); ++m) {
      double* const values = out + m * x.rows;
      Eigen::Map<Eigen::ArrayXd> sums(values + first, end - first);
      sums = 0;
      double constant = functions[m].intercept;
      for (Index k = 0; k < x.columns; ++k) {
        const double slope = functions[m].slopes[k] / x.scale[k];
        if (x.density(k) == 1) {
          sums += slope * (Eigen::Map<const Eigen::ArrayXd>(x.column(k) + first, end - first) -
                           x.center[k]);
        } else {
          // The zeros are not visited, so the centre goes into the constant.
          constant -= slope * x.center[k];
          x.for_entries(k, first, end, [&](Index row, double v) { values[row] += slope * v; });
        }
      }
      sums += constant;
    }
  });
}

Indices vote(const double* decisions, Index rows, Index classes) {
  Indices winners(rows);
  std::vector<std::pair<Index, double>> tally(classes);
  for (Index row = 0; row < rows; ++row) {
    std::fill(tally.begin(), tally.end(), std::pair<Index, double>{});
    const double* column = decisions;
    for (Index a = 0; a < classes; ++a) {
      for (Index b = a + 1; b < classes; ++b, column += rows) {
        ++tally[column[row] > 0 ? b : a].first;
        tally[a].second -= column[row];
        tally[b].second += column[row];
      }
    }
    winners[row] = std::max_element(tally.begin(), tally.end()) - tally.begin();
  }
  return winners;
}

Doubles collapse(const Features& x, const Function& function) {
  Doubles coef(x.rows);
  for (Index s = 0; s < size_of(function.rows); ++s) coef[function.rows[s]] = function.coef[s];
  const double total = std::accumulate(coef.begin(), coef.end(), 0.0);
  Doubles slopes(x.columns);
  for (Index k = 0; k < x.columns; ++k) {
    const double center = x.density(k) < 1 ? 0 : x.center[k];
    double sum = total * (center - x.center[k]);
    x.for_entries(k, [&](Index row, double value) { sum += coef[row] * (value - center); });
    slopes[k] = sum / x.scale[k];
  }
  return slopes;
}

}  // namespace sturdy
