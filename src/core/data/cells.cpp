#include "core/data/cells.h"

#include <algorithm>
#include <cmath>

namespace sturdy {
namespace {

// Where column k's stored values begin.
const double* start_of(const Features& x, Index k) {
  return x.is_sparse() ? x.values + x.starts[k] : x.column(k);
}

}  // namespace

Indices nonfinite_columns(const Features& x) {
  Indices found;
  for (Index k = 0; k < x.columns; ++k) {
    if (!std::all_of(start_of(x, k), start_of(x, k + 1),
                     [](double value) { return std::isfinite(value); })) {
      found.push_back(k);
    }
  }
  return found;
}

std::vector<bool> varying_columns(const Features& x) {
  std::vector<bool> varying(x.columns);
  for (Index k = 0; k < x.columns; ++k) {
    const double* const first = start_of(x, k);
    const double* const last = start_of(x, k + 1);
    if (first == last) continue;
    const double common = last - first < x.rows ? 0 : *first;
    varying[k] = std::any_of(first, last, [common](double value) { return value != common; });
  }
  return varying;
}

double asymmetry(const Features& x) {
  // Bands of columns keep the transposed reads in the cache.
  constexpr Index kBand = 32;
  double difference = 0;
  double largest = 0;
  for (Index band = 0; band < x.columns; band += kBand) {
    for (Index i = band; i < x.rows; ++i) {
      for (Index j = band; j < std::min(band + kBand, x.columns); ++j) {
        difference = std::max(difference, std::abs(x.column(j)[i] - x.column(i)[j]));
        largest = std::max({largest, std::abs(x.column(j)[i]), std::abs(x.column(i)[j])});
      }
    }
  }
  return largest > 0 ? difference / largest : 0;
}

}  // namespace sturdy
