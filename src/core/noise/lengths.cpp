#include "core/noise/lengths.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

// In standard deviations of the noise. So small a bias adds 0.06% to the squared error.
constexpr double kHarmlessShift = 0.025;

// From 0 to 1, as the residuals lean to one side by 1.5 to 3 standard errors. The inverse
// hyperbolic sine keeps a few extremes from deciding.
double lopsidedness(const Doubles& residuals, const Doubles& weights, double spread) {
  const double median = weighted_quantile(residuals, weights, 0.5);
  double sum = 0;
  double squares = 0;
  for (Index i = 0; i < size_of(residuals); ++i) {
    const double bent = std::asinh((residuals[i] - median) / spread);
    sum += weights[i] * bent;
    squares += weights[i] * bent * bent;
  }
  return squares > 0 ? std::clamp(std::abs(sum) / std::sqrt(squares) / 1.5 - 1, 0.0, 1.0) : 0;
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

// The reach, from `least` up, at which the errors' total pull on a fit comes to `harmless`.
double widest_reach(const Doubles& sizes, const Doubles& weights, double harmless, double least) {
  // Of the logarithm of a factor of up to e^8, which this finds to 1%.
  double low = 0;
  double high = 8;
  for (int halving = 0; halving < 10; ++halving) {
    const double middle = (low + high) / 2;
    const double decay = 3 / (least * std::exp(middle));
    double pull = 0;
    for (Index i = 0; i < size_of(sizes); ++i) {
      if (weights[i] > 0) pull += weights[i] * sizes[i] * std::exp(-decay * sizes[i]);
    }
    (pull < harmless ? low : high) = middle;
  }
  return least * std::exp(low);
}

}  // namespace

void set_lengths(const Doubles& y, Doubles residuals, const Doubles& weights, Noise& noise) {
  Doubles sound = weights;
  for (Index i = 0; i < size_of(y); ++i) sound[i] *= noise.trust[i];
  const double unit = weighted_moments(y, sound).sd;
  noise.unit = unit > 0 ? unit : 1;
  const Moments moments = weighted_moments(residuals, sound);
  Doubles sizes = residuals;
  Doubles errors = weights;
  for (Index i = 0; i < size_of(y); ++i) {
    residuals[i] = sound[i] > 0 ? residuals[i] - moments.mean : 0;
    sizes[i] = std::abs(sizes[i] - moments.mean);
    if (sound[i] > 0) noise.farthest = std::max(noise.farthest, sizes[i]);
    errors[i] = noise.trust[i] < 0.5 ? weights[i] : 0;
  }
  noise.rms = std::max(moments.sd, 1e-3 * noise.unit);
  // An exact fit has no noise, but a loss needs some width.
  const double least = 1e-3 * noise.unit;
  noise.spread = std::max(least, kSdPerMedianDistance * weighted_quantile(sizes, sound, 0.5));
  // Five standard deviations of a normal, and more where the tails are heavy.
  noise.reach = 3 * std::max(least, weighted_quantile(sizes, sound, 0.9));
  const double narrow = noise.reach;
  if (const double lean = lopsidedness(residuals, sound, noise.spread); lean > 0) {
    const double harmless = kHarmlessShift * moments.sd;
    double excess = shift_under(noise.reach, residuals, sound) / harmless;
    for (int doubling = 0; doubling < 30 && excess > 1; ++doubling) {
      const double next = shift_under(2 * noise.reach, residuals, sound) / harmless;
      // Interpolating keeps the reach continuous in the data.
      noise.reach *= next >= 1 || std::isinf(excess) ? 2 : 1 + (excess - 1) / (excess - next);
      excess = next;
    }
    noise.reach = narrow * std::pow(noise.reach / narrow, lean);
  }
  if (std::any_of(errors.begin(), errors.end(), [](double weight) { return weight > 0; })) {
    // There HawkEye leaves three quarters of the errors under 1% of their weight.
    const double short_of_errors =
        std::max(3 * noise.spread, 0.6 * weighted_quantile(sizes, errors, 0.25));
    noise.reach = std::min(noise.reach, short_of_errors);
    noise.widest =
        widest_reach(sizes, errors,
                     kHarmlessShift * moments.sd * std::accumulate(sound.begin(), sound.end(), 0.0),
                     noise.reach);
  }
}

}  // namespace sturdy
