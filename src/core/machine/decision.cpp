#include "core/machine/decision.h"

#include <algorithm>
#include <numeric>

namespace sturdy {
namespace {

// The choice looks at the model alone, so that a row's value does not depend on the other rows.
Precision precision_for(const KernelMatrix& cross, const std::vector<Function>& functions) {
  constexpr Index kFewSources = 1024;
  constexpr double kLargestError = 1e-4;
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
  const auto work = static_cast<double>(x.rows * x.columns * size_of(functions));
  runtime.parallel_for(size_of(functions), work, [&](Index m) {
    const Function& function = functions[m];
    double* values = out + m * x.rows;
    std::fill_n(values, x.rows, 0.0);
    double constant = function.intercept;
    for (Index k = 0; k < x.columns; ++k) {
      const double slope = function.slopes[k] / x.scale[k];
      // The zeros of a sparse column are not visited, so its centre goes into the constant.
      const double center = x.is_sparse() ? 0 : x.center[k];
      constant -= slope * (x.center[k] - center);
      x.for_entries(k, [&](Index row, double value) { values[row] += slope * (value - center); });
    }
    for (Index row = 0; row < x.rows; ++row) values[row] += constant;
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
    const double center = x.is_sparse() ? 0 : x.center[k];
    double sum = total * (center - x.center[k]);
    x.for_entries(k, [&](Index row, double value) { sum += coef[row] * (value - center); });
    slopes[k] = sum / x.scale[k];
  }
  return slopes;
}

}  // namespace sturdy
