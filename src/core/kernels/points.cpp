#include "core/kernels/points.h"

#include <algorithm>
#include <array>

namespace sturdy {
namespace {

constexpr Index kOriginSample = 31;
constexpr Index kFewFeatures = 16;
// Above this squared norm, distances from products lose too many digits.
constexpr double kLargestSafeNorm = 64;
// Measured: the root mean square error of one single-precision term of a kernel sum.
constexpr double kUnitError = 4e-8;

double sampled_median(const double* values, Index count) {
  if (count == 0) return 0;
  std::array<double, kOriginSample> sample{};
  const Index size = std::min(count, kOriginSample);
  for (Index i = 0; i < size; ++i) sample[i] = values[i * count / size];
  std::nth_element(sample.begin(), sample.begin() + size / 2, sample.begin() + size);
  return sample[size / 2];
}

}  // namespace

Points Points::subset(const Indices& rows) const {
  Points picked{features, Doubles(rows.size() * features), gather(squared_norms, rows)};
  for (Index i = 0; i < size_of(rows); ++i) {
    std::copy_n(row(rows[i]), features, picked.values.data() + i * features);
  }
  return picked;
}

Doubles choose_origin(const Kernel& kernel, const Features& x) {
  Doubles origin = x.center;
  for (Index k = 0; kernel.radial && k < x.columns; ++k) {
    origin[k] = sampled_median(x.column(k), x.rows);
  }
  return origin;
}

Points make_points(const Kernel& kernel, const Features& x, const Doubles& origin) {
  Points points{x.columns, Doubles(x.rows * x.columns), Doubles(x.rows)};
  // Transposing a band of rows at a time keeps both sides in cache.
  for (Index first = 0; first < x.rows; first += simd::kTile) {
    const Index end = std::min(first + simd::kTile, x.rows);
    for (Index k = 0; k < x.columns; ++k) {
      const double factor = kernel.stretch / x.scale[k];
      for (Index i = first; i < end; ++i) {
        const double value = (x.column(k)[i] - origin[k]) * factor;
        points.values[i * x.columns + k] = value;
        points.squared_norms[i] += value * value;
      }
    }
  }
  return points;
}

Pairing choose_pairing(const Kernel& kernel, const Points& sources) {
  if (kernel.absolute) return Pairing::kAbsolute;
  const Doubles& norms = sources.squared_norms;
  const bool far =
      std::any_of(norms.begin(), norms.end(), [](double norm) { return norm > kLargestSafeNorm; });
  // A square root would magnify what cancellation leaves.
  const bool rooted = kernel.link.kind == simd::Link::kExp2OfRoot;
  if (kernel.radial && (far || rooted || sources.features <= kFewFeatures)) {
    return Pairing::kDifferences;
  }
  const Index zeros = std::count(sources.values.begin(), sources.values.end(), 0.0);
  const bool sparse = !kernel.is_linear() && 2 * zeros > size_of(sources.values);
  return sparse ? Pairing::kSparseProducts : Pairing::kProducts;
}

Doubles rounding_errors(const Kernel& kernel, const Doubles& squared_norms, Pairing pairing) {
  const double typical = sampled_median(squared_norms.data(), size_of(squared_norms));
  Doubles errors = squared_norms;
  for (double& error : errors) {
    const double norm = error;
    if (!kernel.radial) {
      const double largest = std::abs(kernel.diagonal(norm) * kernel.diagonal(typical));
      error = kUnitError * kernel.link.degree * std::sqrt(largest);
    } else if (is_by_differences(pairing)) {
      error = kUnitError * std::max(1.0, std::sqrt(norm) / 4);
    } else {
      error = kUnitError * (1 + norm);
    }
  }
  return errors;
}

}  // namespace sturdy
