#ifndef STURDYSVM_CORE_KERNELS_TILES_H_
#define STURDYSVM_CORE_KERNELS_TILES_H_

#include <algorithm>
#include <array>

#include "core/kernels/points.h"
#include "core/simd/buffer.h"

namespace sturdy {

// The two operands of the vector loops. With products, two extra features carry the terms that are
// not products: (x, -|x|^2, 1) . (2z, 1, -|z|^2) for a radial kernel, (x, 0, 1) . (z, 0, coef0)
// else.
inline Index depth_of(const Points& points, Pairing pairing) {
  return points.features + (is_by_differences(pairing) ? 0 : 2);
}

template <typename T>
class TargetTiles {
 public:
  TargetTiles(const Kernel& kernel, Pairing pairing, const Points& points, const Indices& rows)
      : count_(simd::tiles_for(size_of(rows))),
        depth_(depth_of(points, pairing)),
        values_(count_ * std::max<Index>(depth_, 1) * simd::kTile) {
    const Index features = points.features;
    prefer_huge_pages(values_.data(), count_ * depth_ * simd::kTile);
    if (count_ > 0) std::fill_n(tile(count_ - 1), depth_ * simd::kTile, T{0});
    // Rows go a cache line's worth at a time, so that each line is written once.
    constexpr Index kTogether = 16;
    const Index grouped = size_of(rows) / kTogether * kTogether;
    for (Index i = 0; i < grouped; i += kTogether) transpose<kTogether>(points, rows, i);
    for (Index i = grouped; i < size_of(rows); ++i) transpose<1>(points, rows, i);
    for (Index i = 0; depth_ > features && i < size_of(rows); ++i) {
      T* cell = tile(i / simd::kTile) + i % simd::kTile;
      const double offset = kernel.radial ? -points.squared_norms[rows[i]] : 0;
      cell[features * simd::kTile] = static_cast<T>(offset);
      cell[(features + 1) * simd::kTile] = 1;
    }
  }

  Index count() const { return count_; }
  T* tile(Index t) const { return values_.data() + t * depth_ * simd::kTile; }

 private:
  template <Index kRows>
  void transpose(const Points& points, const Indices& rows, Index first) {
    std::array<const double*, kRows> from{};
    for (Index r = 0; r < kRows; ++r) from[r] = points.row(rows[first + r]);
    T* cell = tile(first / simd::kTile) + first % simd::kTile;
    for (Index k = 0; k < points.features; ++k, cell += simd::kTile) {
#pragma GCC unroll 16
      for (Index r = 0; r < kRows; ++r) cell[r] = static_cast<T>(from[r][k]);
    }
  }

  Index count_;
  Index depth_;
  Buffer<T> values_;
};

template <typename T>
class SourceRows {
 public:
  SourceRows(const Kernel& kernel, Pairing pairing, const Points& points, const Indices& rows)
      : pairing_(pairing), depth_(depth_of(points, pairing)), values_(size_of(rows) * depth_ + 1) {
    const bool sparse = pairing == Pairing::kSparseProducts;
    const double factor = kernel.radial && !is_by_differences(pairing) ? 2 : 1;
    if (sparse) columns_.reserve(size_of(rows) * depth_ + 1);
    Index used = 0;
    const auto append = [&](Index column, double value) {
      values_[used] = static_cast<T>(value);
      if (sparse) columns_[used] = static_cast<int>(column);
      used += !sparse || value != 0 ? 1 : 0;
    };
    for (const Index i : rows) {
      const double* row = points.row(i);
      Index k = 0;
      // The compiler vectorises a run of fixed length.
      for (constexpr Index kRun = 8; !sparse && k + kRun <= points.features;
           k += kRun, used += kRun) {
        T* const __restrict run = &values_[used];
        for (Index r = 0; r < kRun; ++r) run[r] = static_cast<T>(factor * row[k + r]);
      }
      for (; k < points.features; ++k) append(k, factor * row[k]);
      if (depth_ > points.features) {
        append(depth_ - 2, kernel.radial ? 1 : 0);
        append(depth_ - 1, kernel.radial ? -points.squared_norms[i] : kernel.coef0);
      }
      if (sparse) starts_.push_back(used);
    }
  }

  // Writes the kernel's argument for `count` sources from `first` against a tile.
  void pair(const T* tile, Index first, Index count, T* out, Index out_stride) const {
    const simd::Loops<T>& loops = simd::loops<T>();
    if (pairing_ == Pairing::kSparseProducts) {
      const simd::SparseRows<T> rows{values_.data(), columns_.data(), &starts_[first], count};
      loops.sparse_products(tile, rows, out, out_stride);
    } else {
      const auto loop = pairing_ == Pairing::kProducts   ? loops.products
                        : pairing_ == Pairing::kAbsolute ? loops.absolute_distances
                                                         : loops.distances;
      loop(tile, depth_, {values_.data() + first * depth_, depth_, count}, out, out_stride);
    }
  }

 private:
  Pairing pairing_;
  Index depth_;
  Buffer<T> values_;
  Buffer<int> columns_;
  Indices starts_{0};
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_TILES_H_
