#include "core/kernels/points.h"

#include <algorithm>
#include <array>

#include "core/simd/buffer.h"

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

bool is_mostly_zero(const Doubles& values) {
  constexpr Index kRun = 4096;
  const Index size = size_of(values);
  Index others = 0;
  for (Index first = 0; first < size && 2 * others < size; first += kRun) {
    const Index end = std::min(first + kRun, size);
    others += end - first - std::count(values.data() + first, values.data() + end, 0.0);
  }
  return 2 * others < size;
}

// An empty vector with room for `size` values.
Doubles room_for(Index size) {
  Doubles values;
  values.reserve(size);
  prefer_huge_pages(values.data(), size);
  return values;
}

}  // namespace

Points Points::subset(const Indices& rows) const {
  Points picked{features, room_for(size_of(rows) * features), gather(squared_norms, rows)};
  for (const Index i : rows) picked.values.insert(picked.values.end(), row(i), row(i + 1));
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
  Points points{x.columns, room_for(x.rows * x.columns), Doubles(x.rows)};
  Doubles factors = x.scale;
  for (double& factor : factors) factor = kernel.stretch / factor;
  // A band of rows by a cache line's worth of columns keeps both sides of the transpose in cache.
  constexpr Index kBandRows = 256;
  constexpr Index kTogether = 8;
  for (Index first = 0; first < x.rows; first += kBandRows) {
    const Index end = std::min(first + kBandRows, x.rows);
    points.values.resize(end * x.columns);
    for (Index start = 0; start < x.columns; start += kTogether) {
      const Index stop = std::min(start + kTogether, x.columns);
      for (Index i = first; i < end; ++i) {
        double norm = points.squared_norms[i];
        for (Index k = start; k < stop; ++k) {
          const double value = (x.column(k)[i] - origin[k]) * factors[k];
          points.values[i * x.columns + k] = value;
          norm += value * value;
        }
        points.squared_norms[i] = norm;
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
  const bool sparse = !kernel.is_linear() && is_mostly_zero(sources.values);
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
