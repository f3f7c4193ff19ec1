#include "core/data/wild_cells.h"

#include <cmath>

namespace sturdy {

Moments moments_without_wild_cells(const Sample& sample) {
  const Moments plain = summarise(sample).moments;
  if (plain.sd == 0) return plain;
  Doubles values;
  Doubles weights;
  sample.for_each([&](double value, double weight) {
    values.push_back(value);
    weights.push_back(weight);
  });
  const double median = weighted_quantile(values, weights, 0.5);
  for (Index i = 0; i < size_of(values); ++i) {
    values[i] = std::abs(values[i] - median);
    if (values[i] == 0) weights[i] = 0;
  }
  const double reach = 30 * weighted_quantile(values, weights, 0.75);
  const Moments bulk = summarise(sample, median - reach, median + reach).moments;
  return plain.sd > 10 * bulk.sd ? bulk : plain;
}

}  // namespace sturdy
