#include "core/noise/noise_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/statistics.h"
#include "core/knob.h"
#include "core/noise/local_scale.h"
#include "core/noise/tail.h"

namespace sturdy {
namespace {

// Errors are a clear minority. By the same token, a value that more rows share is no error.
constexpr double kMostErrors = 0.4;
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
  if (masses[mode] > (kMostErrors - 0.05) * sum_of(masses)) grain.point_mass = values[mode];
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

// Whether the residuals lean to one side by more than chance. The inverse hyperbolic sine keeps a
// few extremes from deciding.
bool is_lopsided(const Doubles& residuals, const Doubles& weights, double spread) {
  const double median = weighted_quantile(residuals, weights, 0.5);
  double sum = 0;
  double squares = 0;
  for (Index i = 0; i < size_of(residuals); ++i) {
    const double bent = std::asinh((residuals[i] - median) / spread);
    sum += weights[i] * bent;
    squares += weights[i] * bent * bent;
  }
  return sum * sum > 4 * squares;
}

// How far a loss with this reach moves the fit off the mean, by one Newton step on HawkEye's.
double shift_under(double reach, const Doubles& centered, const Doubles& weights) {
  double slope = 0;
  double curvature = 0;
  for (Index i = 0; i < size_of(centered); ++i) {
    const double past = 3 * std::abs(centered[i]) / reach;
    const double kept = weights[i] * std::exp(-past);
    slope += kept * centered[i];
    curvature += kept * (1 - past);
  }
  return curvature > 0 ? std::abs(slope) / curvature : kInfinity;
}

void set_lengths(const Doubles& y, Doubles residuals, const Doubles& weights, Noise& noise) {
  const Doubles sound = times(weights, noise.trust);
  const double unit = weighted_moments(y, sound).sd;
  noise.unit = unit > 0 ? unit : 1;
  const Moments moments = weighted_moments(residuals, sound);
  Doubles sizes = residuals;
  Doubles errors = weights;
  for (Index i = 0; i < size_of(y); ++i) {
    residuals[i] = sound[i] > 0 ? residuals[i] - moments.mean : 0;
    sizes[i] = std::abs(sizes[i] - moments.mean);
    errors[i] = noise.trust[i] < 0.5 ? weights[i] : 0;
  }
  // An exact fit has no noise, but a loss needs some width.
  const double least = 1e-3 * noise.unit;
  noise.spread = std::max(least, kSdPerMedianDistance * weighted_quantile(sizes, sound, 0.5));
  // Five standard deviations of a normal, and more where the tails are heavy.
  noise.reach = 3 * std::max(least, weighted_quantile(sizes, sound, 0.9));
  if (is_lopsided(residuals, sound, noise.spread)) {
    // So small a bias adds 0.04% to the squared error.
    const double harmless = 0.02 * moments.sd;
    double excess = shift_under(noise.reach, residuals, sound) / harmless;
    for (int doubling = 0; doubling < 30 && excess > 1; ++doubling) {
      const double next = shift_under(2 * noise.reach, residuals, sound) / harmless;
      // Interpolating keeps the reach continuous in the data.
      noise.reach *= next >= 1 || std::isinf(excess) ? 2 : 1 + (excess - 1) / (excess - next);
      excess = next;
    }
  }
  if (sum_of(errors) > 0) {
    noise.widest = std::max(3 * noise.spread, 0.6 * weighted_quantile(sizes, errors, 0.25));
    noise.reach = std::min(noise.reach, noise.widest);
  }
}

}  // namespace

Noise judge_residuals(const Doubles& y, const Doubles& fitted, const Doubles& given_weights,
                      const Doubles& uncertainty, Foreteller* foreteller) {
  const Index rows = size_of(y);
  const Doubles weights = as_counts(given_weights, rows);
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
  const double usual = uncertainty.empty() ? 1 : weighted_quantile(uncertainty, weights, 0.5);
  // A point mass says nothing of how far the other values may lie, so they set a floor of their own.
  // Their lowest quarter is sound even if most of them are errors.
  double floor = grain.step;
  if (!std::isnan(grain.point_mass) && sum_of(judged) > 0) {
    Doubles sizes = residuals;
    for (double& size : sizes) size = std::abs(size);
    floor = std::max(floor, knob("N_ATOM", 1.5) * weighted_quantile(sizes, judged, 0.25));
  }
  // The first pass must withstand the errors, and the second can do without them.
  for (int pass = 0; pass < 2; ++pass) {
    const LocalScale local =
        local_scale(residuals, fitted, order, times(weights, noise.trust), pass == 0);
    std::vector<TailPoint> sides[2];
    for (Index i = 0; i < rows; ++i) {
      const double size = residuals[i] - local.center[i];
      // Rounding in the fit is no noise either.
      const double least = std::max(floor, 1e-9 * std::abs(fitted[i]) + 1e-300);
      const double doubt = uncertainty.empty() ? 1 : std::max(1.0, std::pow(uncertainty[i] / usual, knob("N_UNC", 1)));
      noise.sd[i] = std::max(local.scale[i] * doubt, least);
      if (judged[i] == 0) continue;
      deviations[i] = std::min(std::abs(size) / noise.sd[i], kFarthestDeviation);
      const TailPoint point{deviations[i], std::abs(size), judged[i], i};
      if (size != 0) sides[size > 0 ? 1 : 0].push_back(point);
    }
    noise.trust.assign(rows, 1);
    for (std::vector<TailPoint>& side : sides) find_errors(std::move(side), most, noise.trust);
  }
  noise.wary_trust = noise.trust;
  const double at = knob("N_WARY", 2.5);
  for (Index i = 0; i < rows; ++i) {
    const double ratio = std::min(deviations[i] / at, 1e9);
    noise.wary_trust[i] /= 1 + ratio * ratio * ratio * ratio;
  }
  if (foreteller != nullptr) {
    foreteller->restore(weights, noise.trust);
    foreteller->restore(weights, noise.wary_trust);
  }
  Doubles standardised = residuals;
  for (Index i = 0; i < rows; ++i) standardised[i] /= noise.sd[i];
  const double stretch = weighted_moments(standardised, times(weights, noise.trust)).sd;
  for (double& sd : noise.sd) sd *= stretch > 0 ? stretch : 1;
  set_lengths(y, std::move(residuals), weights, noise);
  return noise;
}

}  // namespace sturdy
