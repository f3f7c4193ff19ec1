#include "core/linear/sparse_basis.h"

#include <numeric>
#include <utility>

#include "core/kernels/kernel_matrix.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kSparseRange = 1024;
constexpr double kEntryWork = 25;

}  // namespace

SparseBasis::SparseBasis(CompressedRows entries, Doubles center, const Runtime& runtime)
    : Basis(entries.width, runtime), entries_(std::move(entries)), center_(std::move(center)) {
  squared_norms_.resize(entries_.size());
  const double shared = view(center_).squaredNorm();
  const double work = kEntryWork * static_cast<double>(entries_.cells());
  parallel_ranges(runtime, rows(), kSparseRange, work, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) {
      double norm = shared;
      entries_.for_entries(i, [&](Index k, double v) { norm += v * (v - 2 * center_[k]); });
      squared_norms_[i] = std::max(norm, 0.0);
    }
  });
}

double SparseBasis::work() const {
  return kEntryWork * (1 + static_cast<double>(entries_.cells()) / static_cast<double>(rows()));
}

Doubles SparseBasis::times(const double* w, double /*accuracy*/) const {
  const double shift = std::inner_product(center_.begin(), center_.end(), w, 0.0);
  Doubles product(rows());
  const double total = work() * static_cast<double>(rows());
  parallel_ranges(runtime(), rows(), kSparseRange, total, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) product[i] = entries_.dot(i, w) - shift;
  });
  return product;
}

Doubles SparseBasis::transposed_times(const Doubles& coef, double /*accuracy*/) const {
  Doubles product = sum_over(nonzero_positions(coef),
                             [&](Index i, double* sums) { entries_.add_to(i, coef[i], sums); });
  product.pop_back();
  view(product) -= view(coef).sum() * view(center_);
  return product;
}

void SparseBasis::fill(const Indices& rows, double* tiles, Index stride) const {
  for (Index first = 0; first < size_of(rows); first += kTile, tiles += stride) {
    for (Index k = 0; k < columns(); ++k) std::fill_n(tiles + k * kTile, kTile, -center_[k]);
    for (Index r = 0; r < std::min(kTile, size_of(rows) - first); ++r) {
      entries_.for_entries(rows[first + r], [&](Index k, double v) { tiles[k * kTile + r] += v; });
    }
  }
}

double SparseBasis::gram_work() const {
  return std::min(Basis::gram_work(), work() * work() / kEntryWork / 2);
}

void SparseBasis::add_gram(const Indices& rows, const Doubles& weights, double* sums) const {
  if (gram_work() == Basis::gram_work()) return Basis::add_gram(rows, weights, sums);
  const Index size = columns() + 1;
  Doubles moments(columns());
  for (Index at = 0; at < size_of(rows); ++at) {
    if (at % kSparseRange == 0) runtime().check_interrupt();
    const Index end = entries_.starts[rows[at] + 1];
    for (Index a = entries_.starts[rows[at]]; a < end; ++a) {
      const double factor = weights[at] * entries_.values[a];
      double* const column = sums + entries_.columns[a] * size;
      moments[entries_.columns[a]] += factor;
      for (Index b = a; b < end; ++b) column[entries_.columns[b]] += factor * entries_.values[b];
    }
  }
  const double total = view(weights).sum();
  for (Index a = 0; a < columns(); ++a) {
    const double centered = moments[a] - total * center_[a];
    for (Index b = a; b < columns(); ++b) {
      sums[a * size + b] -= centered * center_[b] + center_[a] * moments[b];
    }
    sums[a * size + columns()] += centered;
  }
  sums[size * size - 1] += total;
}

std::unique_ptr<Basis> SparseBasis::subset(const Indices& rows) const {
  return std::make_unique<SparseBasis>(entries_.subset(rows), center_, runtime());
}

std::unique_ptr<SparseBasis> sparse_basis(const Features& x, const Runtime& runtime) {
  // Only a well-filled column can lie far from zero, and centring it outright costs little.
  Doubles origin(x.columns);
  Doubles center(x.columns);
  for (Index k = 0; k < x.columns; ++k) {
    const bool far = x.density(k) > 0.5 && std::abs(x.center[k]) > x.scale[k];
    origin[k] = far ? x.center[k] : 0;
    center[k] = (x.center[k] - origin[k]) / x.scale[k];
  }
  return std::make_unique<SparseBasis>(compress_rows(x, sequence(x.columns), origin, 1, runtime),
                                       std::move(center), runtime);
}

}  // namespace sturdy
