#include "core/learn/block.h"

#include <algorithm>
#include <stdexcept>

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kCells = kTile * kTile;
constexpr double kLog2 = 0.6931471805599453;
// Rows that count for nothing keep this, which bounds the cancellation in their variance.
constexpr double kLeastPrecision = 1e-6;

const simd::Loops<float>& single() { return simd::loops<float>(); }

}  // namespace

void Block::Operand::reset(Index sites, Index columns) {
  width = columns;
  const Index cells = simd::padded(sites) * width;
  tiles.reserve(cells + 1);
  rows.reserve(cells + 1);
  std::fill_n(tiles.data(), cells, 0.0F);
}

void Block::Operand::set(Index site, Index column, float value) {
  tiles[(site / kTile * width + column) * kTile + site % kTile] = value;
  rows[site * width + column] = value;
}

double Block::work() const {
  const Index each = (mixture_->knots.width() + 10) * size_of(mixture_->parts);
  return static_cast<double>(size_of(sites_) * size_of(sites_) * each);
}

void Block::set_kernel(const SiteTable& table, const Mixture& mixture, const Indices& sites) {
  table_ = &table;
  mixture_ = &mixture;
  sites_ = sites;
  const Index size = size_of(sites);
  const Index tiles = simd::tiles_for(size);
  const Knots& knots = mixture.knots;
  mapped_.resize(mixture.parts.size());
  for (Index p = 0; p < size_of(mapped_); ++p) {
    if (mixture.parts[p].kind == MixturePart::kAllColumns) {
      all_columns_.reserve(tiles * kTile * size);
      float* const cells = all_columns_.data();
      table.all_columns->fill(sites, sites, BlockLayout<float>{cells, kTile, size * kTile});
      for (Index i = 0; i < tiles * kTile * size; ++i) cells[i] = std::log2(cells[i]);
      continue;
    }
    mapped_[p].reset(size, knots.width());
    for (Index i = 0; i < size; ++i) {
      const float* const row = table.positions.row(sites[i]);
      for (Index j = 0; j < knots.width(); ++j) {
        mapped_[p].set(i, j, static_cast<float>(mixture.parts[p].map(knots, j, row[j])));
      }
    }
  }
  // Only the tiles on and below the diagonal are kept.
  gram_.reserve(tiles * (tiles + 1) / 2 * kCells);
  runtime_.parallel_for(tiles, work() / 2, [&](Index task) {
    const Index t = tiles - 1 - task;
    for (Index j = 0; j <= t; ++j) {
      const Index count = std::min(kTile, size - j * kTile);
      alignas(64) float values[kCells];
      alignas(64) float sums[kCells] = {};
      for (Index p = 0; p < size_of(mapped_); ++p) {
        arguments(p, t, j * kTile, count, values);
        const simd::Link link = mixture.parts[p].kernel().link;
        if (link.kind != simd::Link::kIdentity) single().link(link, {values, kTile, count});
        const auto share = static_cast<float>(mixture.parts[p].share);
        for (Index at = 0; at < count * kTile; at += kTile) {
          for (Index r = 0; r < kTile; ++r) sums[at + r] += share * values[at + r];
        }
      }
      std::copy_n(sums, kCells, &gram_[(t * (t + 1) / 2 + j) * kCells]);
    }
  });
}

void Block::arguments(Index part, Index tile, Index first, Index count, float* out) const {
  const MixturePart& own = mixture_->parts[part];
  if (own.kind == MixturePart::kAllColumns) {
    const auto stretch = static_cast<float>(own.values[0] / table_->gamma);
    const float* const start = &all_columns_[(tile * size_of(sites_) + first) * kTile];
    for (Index i = 0; i < count * kTile; ++i) out[i] = stretch * start[i];
    return;
  }
  const Kernel kernel = own.kernel();
  const auto loop = !kernel.radial    ? single().products
                    : kernel.absolute ? single().absolute_distances
                                      : single().distances;
  const Operand& mapped = mapped_[part];
  loop(mapped.tile(tile), mapped.width, mapped.sources(first, count), out, kTile);
}

std::vector<Belief> Block::fit(const Doubles& targets, const Doubles& precisions) {
  const Index size = size_of(sites_);
  // The intercept's variance, so large beside the kernel's that it is as good as free.
  double intercept = 0;
  for (Index i = 0; i < size; ++i) {
    const Index t = i / kTile;
    const double diagonal = gram_[(t * (t + 1) / 2 + t) * kCells + i % kTile * (kTile + 1)];
    intercept += 100 * diagonal / static_cast<double>(size);
  }
  for (const MixturePart& part : mixture_->parts) intercept += part.share;
  Doubles noise(size);
  for (Index i = 0; i < size; ++i) noise[i] = 1 / std::max(precisions[i], kLeastPrecision);
  factor_.reshape(size, size);
  // Rounding in single precision can leave the kernel slightly indefinite.
  for (double extra = 0;; extra = 10 * extra + 1e-7 * intercept) {
    runtime_.parallel_for(factor_.tiles(), 4 * static_cast<double>(size * size), [&](Index t) {
      const float* const from = &gram_[t * (t + 1) / 2 * kCells];
      double* const to = factor_.tile(t);
      for (Index at = 0; at < std::min((t + 1) * kTile, size) * kTile; at += kTile) {
        for (Index r = 0; r < kTile; ++r) to[at + r] = from[at + r] + intercept;
      }
    });
    for (Index i = 0; i < size; ++i) factor_.at(i, i) += noise[i] + extra;
    if (factorise(factor_, runtime_)) break;
    if (!(extra < intercept)) throw std::runtime_error("The learned kernel is not finite.");
  }
  coef_ = targets;
  coef_.resize(simd::padded(size));
  solve(factor_, coef_);
  inverse_transpose(factor_, upper_, runtime_);
  const Doubles diagonal = row_squares(upper_);
  std::vector<Belief> beliefs(size);
  for (Index i = 0; i < size; ++i) {
    const double variance = 1 / diagonal[i];
    beliefs[i] = {targets[i] - coef_[i] * variance, std::max(variance - noise[i], 1e-9 * noise[i])};
  }
  return beliefs;
}

void Block::add_gradient(MixtureGradient& gradient) {
  times_own_transpose(upper_, factor_, runtime_);
  const Index width = mixture_->knots.width();
  order_.reset(size_of(sites_), width);
  for (Index i = 0; i < size_of(sites_); ++i) {
    for (Index j = 0; j < width; ++j) order_.set(i, j, 1e7F * table_->positions.row(sites_[i])[j]);
  }
  std::vector<MixtureGradient> by_tile(factor_.tiles(), MixtureGradient(*mixture_));
  runtime_.parallel_for(factor_.tiles(), 2 * work(),
                        [&](Index t) { add_tile_gradient(t, by_tile[t]); });
  for (const MixtureGradient& own : by_tile) gradient.add(own);
}

// The derivative by a kernel value K[i, j] is (coef[i] coef[j] - inverse[i, j]) / 2.
void Block::add_tile_gradient(Index tile, MixtureGradient& gradient) const {
  const Index size = size_of(sites_);
  const Knots& knots = mixture_->knots;
  const Index stride = knots.width() * kTile;
  std::vector<float> pulls((mapped_.size() + 1) * stride + 1);
  const float* const origin = &pulls[mapped_.size() * stride];
  for (Index first = 0; first < size; first += kTile) {
    const Index count = std::min(kTile, size - first);
    alignas(64) float factors[kCells];
    alignas(64) float slopes[kCells];
    for (Index s = 0; s < count; ++s) {
      const double* const inverse = factor_.tile(tile) + (first + s) * kTile;
      const double* const own = &coef_[tile * kTile];
      const double other = coef_[first + s];
      for (Index r = 0; r < kTile; ++r) {
        factors[s * kTile + r] = static_cast<float>(own[r] * other - inverse[r]);
      }
    }
    for (Index p = 0; p < size_of(mapped_); ++p) {
      const MixturePart& part = mixture_->parts[p];
      const Operand& operand = part.kind == MixturePart::kProduct ? order_ : mapped_[p];
      if (part.kind == MixturePart::kLinear) {
        single().pulls(origin, operand.width, operand.sources(first, count), factors, false,
                       &pulls[p * stride]);
        continue;
      }
      arguments(p, tile, first, count, slopes);
      gradient.log_shares[p] +=
          part.share / 2 *
          single().link_slopes(part.kernel().link, {slopes, kTile, count}, factors);
      if (part.kind == MixturePart::kAllColumns) {
        arguments(p, tile, first, count, factors);  // This part comes last.
        gradient.values[p][0] += part.share * kLog2 / 2 * single().dot(slopes, factors, count);
        continue;
      }
      single().pulls(operand.tile(tile), operand.width, operand.sources(first, count), slopes,
                     part.kind == MixturePart::kProduct, &pulls[p * stride]);
    }
  }
  for (Index p = 0; p < size_of(mapped_); ++p) {
    const MixturePart& part = mixture_->parts[p];
    if (part.kind == MixturePart::kAllColumns) continue;
    const bool linear = part.kind == MixturePart::kLinear;
    const double factor = -part.share * (linear ? 1 : part.kernel().absolute ? kLog2 : 2 * kLog2);
    for (Index i = tile * kTile; i < std::min((tile + 1) * kTile, size); ++i) {
      const float* const row = table_->positions.row(sites_[i]);
      for (Index j = 0; j < knots.width(); ++j) {
        const double slope = factor * pulls[p * stride + j * kTile + i % kTile];
        const Index segment = segment_of(row[j], knots.count(j));
        const double past = row[j] - static_cast<double>(segment);
        gradient.values[p][knots.starts[j] + segment] += (1 - past) * slope;
        gradient.values[p][knots.starts[j] + segment + 1] += past * slope;
        if (linear) gradient.log_shares[p] += slope / 2 * mapped_[p].rows[i * knots.width() + j];
      }
    }
  }
}

}  // namespace sturdy
