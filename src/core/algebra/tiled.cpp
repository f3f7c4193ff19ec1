#include "core/algebra/tiled.h"

#include <algorithm>
#include <array>

namespace sturdy {
namespace {

using simd::kTile;

// Tiles whose products are summed at once, and stay in L2 meanwhile.
constexpr Index kBand = 8;
// A tile on the diagonal is summed in strips of this many columns, each from its own row down.
constexpr Index kStrip = 16;

const simd::Loops<double>& loops() { return simd::loops<double>(); }

}  // namespace

void Tiled::reset(Index rows, Index columns) {
  reshape(rows, columns);
  std::fill_n(values_.data(), cells(), 0.0);
}

void Tiled::reshape(Index rows, Index columns) {
  rows_ = rows;
  columns_ = columns;
  values_.reserve(cells());
}

Tiled Tiled::transposed() const {
  Tiled result(columns_, rows_);
  for (Index k = 0; k < columns_; ++k) {
    for (Index i = 0; i < rows_; ++i) result.at(k, i) = at(i, k);
  }
  return result;
}

void Tiled::mirror() {
  for (Index k = 0; k < columns_; ++k) {
    for (Index i = k + 1; i < rows_; ++i) at(k, i) = at(i, k);
  }
}

Doubles Tiled::times(const Doubles& values) const {
  Doubles product(tiles() * kTile);
  for (Index t = 0; t < tiles(); ++t) {
    loops().products(tile(t), columns_, {values.data(), 0, 1}, &product[t * kTile], 0);
  }
  return product;
}

void Tiled::add_transposed_times(const Doubles& values, Doubles& sums) const {
  loops().inner_products({values.data(), kTile, 1}, {tile(0), stride(), columns_}, tiles(),
                         sums.data(), 0);
}

void shrink(double* values, Index count, double factor) {
  std::array<double, kTile> factors;
  factors.fill(factor);
  loops().scale_rows({values, kTile, count / kTile}, factors.data(), values);
}

void add_cross(const Tiled& a, const Tiled& b, Tiled& out, const Runtime& runtime) {
  const auto work = static_cast<double>(a.cells() * b.columns());
  runtime.parallel_for(out.tiles(), work, [&](Index task) {
    runtime.check_interrupt();
    // The last rows of a triangle are the longest, so they go first.
    const Index first = (out.tiles() - 1 - task) * kTile;
    const Index end = std::min(first + kTile, a.columns());
    for (Index band = 0; band < a.tiles(); band += kBand) {
      const auto add_block = [&](Index row, Index column, Index columns) {
        loops().inner_products({b.tile(band) + column * kTile, b.stride(), columns},
                               {a.tile(band) + row * kTile, a.stride(), end - row},
                               std::min(kBand, a.tiles() - band), &out.at(row, column), kTile);
      };
      add_block(first, 0, &a == &b ? first : b.columns());
      for (Index k = first; &a == &b && k < end; k += kStrip) {
        add_block(k, k, std::min(kStrip, end - k));
      }
    }
  });
}

Tiled cross(const Tiled& a, const Tiled& b, const Runtime& runtime) {
  Tiled product(a.columns(), b.columns());
  add_cross(a, b, product, runtime);
  return product;
}

}  // namespace sturdy
