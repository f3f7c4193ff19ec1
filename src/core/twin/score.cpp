#include "core/twin/score.h"

#include "core/data/statistics.h"
#include "core/twin/block.h"

namespace sturdy::twin {
namespace {

// In margins. A decision value beyond the first is wild, and values that spread less than the
// second differ by little more than the solver's tolerance.
constexpr double kWildDecision = 10;
constexpr double kLeastDecisionSpread = 1e-3;
// A fit that interpolates has a leverage of 1, and its residuals say nothing.
constexpr double kMostLeverage = 0.9;
// No label is held to be less likely than this, so that a few wrong ones cannot steer the BIC.
constexpr double kLeastLikely = 0.01;

// The first two derivatives of a row's loss by the value that it is fitted.
struct Pull {
  double slope;
  double curvature;
};

Pull pull_at(const Model& model, double eta, double y, double value) {
  if (model.classification) {
    const LossPoint point = model.loss->at(1 - y * value);
    return {-y * point.slope, std::max(point.curvature, 0.0)};
  }
  const LossPoint above = model.loss->at(1 - eta * (model.epsilon[0] + y - value));
  const LossPoint below = model.loss->at(1 - eta * (model.epsilon[1] - y + value));
  return {eta * (above.slope - below.slope),
          eta * eta * std::max(above.curvature + below.curvature, 0.0)};
}

}  // namespace

Doubles values_at(const Model& model, const Planes& planes, const Indices& rows) {
  const auto block = make_block(model.x, rows, planes.features);
  Doubles values = block->row_vector();
  block->multiply(predictor(model, planes).data(), values);
  values.resize(rows.size());
  return values;
}

// Leaving a row out moves its value by `give` times its slope, and its leverage is then
// give * curvature / (1 + give * curvature). `give` is such that the leverages, with the ridge's
// part, add up to the number of coefficients.
Doubles values_if_left_out(const Model& model, const Planes& planes, const Cases& cases) {
  constexpr int kMostSteps = 30;
  Doubles values = values_at(model, planes, cases.rows);
  const double eta = model.classification ? 1 : planes.sum(kEta);
  const double total = cases.total_weight();
  std::vector<Pull> pulls(cases.size());
  double curved = 0;
  for (Index i = 0; i < cases.size(); ++i) {
    pulls[i] = pull_at(model, eta, cases.y[i], values[i]);
    curved += pulls[i].curvature > 0 ? cases.weights[i] / total : 0;
  }
  const double ridge = model.ridge * eta * eta / (2 * model.c2);
  double wanted = static_cast<double>(planes.features.size() + 1) / (total * model.rows_per_weight);
  if (ridge == 0) wanted = std::min(wanted, kMostLeverage * curved);
  double give = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    double lack = wanted - ridge * give;
    double growth = ridge;
    for (Index i = 0; i < cases.size(); ++i) {
      const double rest = 1 / (1 + give * pulls[i].curvature);
      lack -= cases.weights[i] / total * (1 - rest);
      growth += cases.weights[i] / total * pulls[i].curvature * rest * rest;
    }
    if (!(lack > 1e-6 * wanted && growth > 0)) break;
    give += lack / growth;
  }
  for (Index i = 0; i < cases.size(); ++i) values[i] += give * pulls[i].slope;
  return values;
}

// The sigmoid's prior expects values that are centred and spread about as far as the margins.
Sigmoid calibrate(const Model& model, const Doubles& values, const Cases& cases) {
  Doubles tame = values;
  for (double& value : tame) value = std::clamp(value, -kWildDecision, kWildDecision);
  const Moments moments = weighted_moments(tame, cases.weights);
  const double spread = std::fmax(moments.sd, kLeastDecisionSpread);
  std::vector<LabelledDecision> rows(cases.size());
  for (Index i = 0; i < cases.size(); ++i) {
    rows[i] = {(tame[i] - moments.mean) / spread, cases.y[i] > 0, cases.weights[i]};
  }
  const Sigmoid fitted = fit_sigmoid(std::move(rows), cases.total_weight() * model.rows_per_weight);
  return {fitted.slope / spread, fitted.offset - fitted.slope * moments.mean / spread};
}

Doubles bounded_errors(const Model& model, const Doubles& values, const Cases& cases,
                       const Sigmoid& sigmoid) {
  Doubles errors(cases.size());
  for (Index i = 0; i < cases.size(); ++i) {
    errors[i] = model.classification
                    ? std::pow((cases.y[i] > 0 ? 1 : 0) - sigmoid(values[i]), 2)
                    : -std::expm1(-std::pow((cases.y[i] - values[i]) / (2 * model.unit), 2));
  }
  return errors;
}

double deviance(const Model& model, Doubles values, const Cases& cases, const Sigmoid& sigmoid) {
  double sum = 0;
  if (model.classification) {
    for (Index i = 0; i < cases.size(); ++i) {
      const double own = cases.y[i] > 0 ? sigmoid(values[i]) : 1 - sigmoid(values[i]);
      sum -= 2 * cases.weights[i] * std::log(std::max(own, kLeastLikely));
    }
    return sum;
  }
  for (Index i = 0; i < cases.size(); ++i) values[i] = std::abs(cases.y[i] - values[i]);
  const double cap = std::max(3 * weighted_quantile(values, cases.weights, 0.75), model.unit / 4);
  for (Index i = 0; i < cases.size(); ++i) {
    sum += cases.weights[i] * std::pow(std::min(values[i], cap) / model.unit, 2);
  }
  const double total = cases.total_weight();
  return total * std::log(sum / total + 1e-12);
}

}  // namespace sturdy::twin
