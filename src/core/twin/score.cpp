#include "core/twin/score.h"

#include "core/data/statistics.h"
#include "core/twin/block.h"

namespace sturdy::twin {
namespace {

// The margin violations, or the sizes of the residuals.
Doubles misses(const Model& model, const Planes& planes, const Cases& cases) {
  const auto block = make_block(model.x, cases.rows, planes.features);
  Doubles values = block->row_vector();
  block->multiply(predictor(model, planes).data(), values);
  values.resize(cases.size());
  for (Index i = 0; i < cases.size(); ++i) {
    values[i] = model.classification ? std::max(1 - cases.y[i] * values[i], 0.0)
                                     : std::abs(cases.y[i] - values[i]);
  }
  return values;
}

}  // namespace

double bounded_error(const Model& model, const Planes& planes, const Cases& cases) {
  const Doubles sizes = misses(model, planes, cases);
  double sum = 0;
  for (Index i = 0; i < cases.size(); ++i) {
    const double squared = std::pow(sizes[i] / (2 * model.unit), 2);
    const double error = model.classification ? std::min(squared, 1.0) : -std::expm1(-squared);
    sum += cases.weights[i] * error;
  }
  return sum;
}

double deviance(const Model& model, const Planes& planes, const Cases& cases) {
  // Around even odds, the binomial deviance moves about five times as far as the Brier score.
  if (model.classification) return 5 * bounded_error(model, planes, cases);
  const Doubles sizes = misses(model, planes, cases);
  const double cap = std::max(3 * weighted_quantile(sizes, cases.weights, 0.75), model.unit / 4);
  double squares = 0;
  for (Index i = 0; i < cases.size(); ++i) {
    squares += cases.weights[i] * std::pow(std::min(sizes[i], cap) / model.unit, 2);
  }
  const double total = cases.total_weight();
  return total * std::log(squares / total + 1e-12);
}

}  // namespace sturdy::twin
