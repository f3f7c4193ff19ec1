#include "core/noise/noise_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/data/statistics.h"
#include "core/noise/lengths.h"
#include "core/noise/local_scale.h"
#include "core/noise/second_mode.h"

namespace sturdy {
namespace {

// Errors are a clear minority.
constexpr double kMostErrors = 0.45;
// A value that this share of the rows hold is no error. It is the zeros of a table that had half
// zeros before 30% of its rows were struck.
constexpr double kPointMass = 0.35;
// A wary fit halves the weight here, which 1% of normal residuals pass.
constexpr double kWaryDeviation = 2.5;
// Its square stays finite.
constexpr double kFarthestDeviation = 1e100;

double sum_of(const Doubles& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Weights that average under 1 cannot be counts, so they are taken to average 1.
Doubles as_counts(Doubles weights, Index rows) {
  if (weights.empty()) return Doubles(rows, 1);
  const auto used = std::count_if(weights.begin(), weights.end(), [](double w) { return w > 0; });
  const double factor = std::max(1.0, static_cast<double>(used) / sum_of(weights));
  for (double& weight : weights) weight *= factor;
  return weights;
}

// What is discrete in y makes valleys of its own.
struct Grain {
  double point_mass = std::nan("");  // such as the zeros among claims
  double step = 0;                   // between neighbouring values, such as 1 for counts
};

Grain grain_of(const Doubles& y, const Doubles& weights) {
  Doubles values;
  Doubles masses;
  for (const Index row : sorted_order(y)) {
    if (weights[row] == 0) continue;
    if (values.empty() || y[row] != values.back()) {
      values.push_back(y[row]);
      masses.push_back(0);
    }
    masses.back() += weights[row];
  }
  Grain grain;
  const Index mode = std::max_element(masses.begin(), masses.end()) - masses.begin();
  if (masses[mode] > kPointMass * sum_of(masses)) grain.point_mass = values[mode];
  if (size_of(values) < 3) return grain;
  // A gap counts with its lighter side, so the one before an isolated error hardly does.
  for (Index k = 0; k + 1 < size_of(values); ++k) {
    values[k] = values[k + 1] - values[k];
    masses[k] = std::min(masses[k], masses[k + 1]);
  }
  values.pop_back();
  masses.pop_back();
  grain.step = weighted_quantile(values, masses, 0.4);
  return grain;
}

Doubles times(Doubles values, const Doubles& factors) {
  for (Index i = 0; i < size_of(values); ++i) values[i] *= factors[i];
  return values;
}

}  // namespace

Noise judge_residuals(const Doubles& y, const Doubles& fitted, const Doubles& given_weights,
                      Foreteller* foreteller) {
  const Index rows = size_of(y);
  const Doubles weights = as_counts(given_weights, rows);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (size_of(fitted) != rows || size_of(weights) != rows || !(sum_of(weights) > 0) ||
      !std::all_of(y.begin(), y.end(), is_finite) ||
      !std::all_of(fitted.begin(), fitted.end(), is_finite)) {
    throw std::invalid_argument("The fitted values have overflowed. Scale the data.");
  }
  const Grain grain = grain_of(y, weights);
  Doubles residuals(rows);
  Doubles judged = weights;
  for (Index i = 0; i < rows; ++i) {
    residuals[i] = y[i] - fitted[i];
    if (y[i] == grain.point_mass) judged[i] = 0;
  }
  Noise noise{Doubles(rows, 1), Doubles(rows, 1), {}};
  Doubles deviations(rows);
  const Indices order = sorted_order(fitted);
  const double most = kMostErrors * sum_of(weights);
  // A point mass says nothing of how far the other values may lie, so they set a floor of their
  // own. Their lowest quarter is sound even if most of them are errors.
  double floor = grain.step;
  if (!std::isnan(grain.point_mass) && sum_of(judged) > 0) {
    Doubles sizes = residuals;
    for (double& size : sizes) size = std::abs(size);
    floor = std::max(floor, 1.5 * weighted_quantile(sizes, judged, 0.25));
  }
  const auto [lowest, highest] = std::minmax_element(y.begin(), y.end());
  // Under a linear fit, errors of high leverage gather at one end of the fitted values. They must
  // not pass for a second mode, nor for the noise there, so the first pass takes all rows together.
  const bool linear = foreteller != nullptr && foreteller->levels_only();
  const Doubles level(linear ? rows : 0);
  // The first pass must withstand the errors, and the second can do without them.
  for (int pass = 0; pass < 2; ++pass) {
    const LocalScale local =
        local_scale(residuals, linear && pass == 0 ? level : fitted, order,
                    times(weights, noise.trust), *highest - *lowest, pass == 0);
    std::vector<TailPoint> sides[2];
    for (Index i = 0; i < rows; ++i) {
      const double size = residuals[i] - local.center[i];
      // Rounding in the fit is no noise either.
      const double least = std::max(floor, 1e-9 * std::abs(fitted[i]) + 1e-300);
      noise.sd[i] = std::max(local.scale[i], least);
      if (judged[i] == 0) continue;
      deviations[i] = std::min(std::abs(size) / noise.sd[i], kFarthestDeviation);
      const TailPoint point{deviations[i], std::abs(size), judged[i], i};
      if (size != 0) sides[size > 0 ? 1 : 0].push_back(point);
    }
    noise.trust.assign(rows, 1);
    for (const std::vector<TailPoint>& side : sides) {
      find_errors(side, sum_of(weights), most, noise.trust);
      if (foreteller != nullptr && !linear) keep_second_mode(side, y, order, judged, noise.trust);
    }
    // Where most rows are missed it is the fit that has failed, and it shows no errors.
    if (sum_of(times(weights, noise.trust)) < sum_of(weights) / 2) {
      noise.trust.assign(rows, 1);
      deviations.assign(rows, 0);
      break;
    }
  }
  noise.wary_trust = noise.trust;
  for (Index i = 0; i < rows; ++i) {
    const double ratio = deviations[i] / kWaryDeviation;
    noise.wary_trust[i] *= ratio > 4 ? 0 : 1 / (1 + ratio * ratio * ratio * ratio);
  }
  if (foreteller != nullptr) {
    foreteller->restore(residuals, weights, noise.trust);
    foreteller->restore(residuals, weights, noise.wary_trust);
  }
  Doubles standardised = residuals;
  for (Index i = 0; i < rows; ++i) standardised[i] /= noise.sd[i];
  const double stretch = weighted_moments(standardised, times(weights, noise.trust)).sd;
  for (double& sd : noise.sd) sd *= stretch > 0 ? stretch : 1;
  set_lengths(y, std::move(residuals), weights, noise);
  return noise;
}

}  // namespace sturdy
