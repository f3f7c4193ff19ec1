#ifndef STURDYSVM_CORE_SIMD_PRODUCT_LOOPS_H_
#define STURDYSVM_CORE_SIMD_PRODUCT_LOOPS_H_

#include "core/simd/vector.h"

namespace sturdy::simd {
namespace {

// As many rows at once as the registers hold: AVX-512 has 32 of them, the others 16.
constexpr Index kRowsAtOnce = STURDYSVM_VECTOR_BYTES == 64 ? 4 : 2;

enum class Pair { kProduct, kSquare, kAbsolute };

template <typename T, Pair kPair, Index kSources>
STURDYSVM_INLINE void pair_block(const T* tile, Index depth, const T* sources, Index stride, T* out,
                                 Index out_stride) {
  for (Index row = 0; row < kTile; row += kGroup * kLanes<T>) {
    Vector<T> sums[kSources * kGroup];
    STURDYSVM_UNROLL
    for (Index i = 0; i < kSources * kGroup; ++i) sums[i] = Vector<T>{};
    for (Index k = 0; k < depth; ++k) {
      STURDYSVM_UNROLL
      for (Index i = 0; i < kSources * kGroup; ++i) {
        const Vector<T> feature = load(tile + k * kTile + row + i % kGroup * kLanes<T>);
        const T source = sources[i / kGroup * stride + k];
        if constexpr (kPair == Pair::kAbsolute) {
          sums[i] -= magnitude<T>(feature - source);
        } else if constexpr (kPair == Pair::kSquare) {
          const Vector<T> difference = feature - source;
          sums[i] -= difference * difference;
        } else {
          sums[i] += feature * source;
        }
      }
    }
    STURDYSVM_UNROLL
    for (Index i = 0; i < kSources * kGroup; ++i) {
      store(out + i / kGroup * out_stride + row + i % kGroup * kLanes<T>, sums[i]);
    }
  }
}

template <typename T, Pair kPair>
STURDYSVM_TARGET void pair_rows(const T* tile, Index depth, Rows<const T> sources, T* out,
                                Index out_stride) {
  Index s = 0;
  for (; s + kRowsAtOnce <= sources.count; s += kRowsAtOnce) {
    pair_block<T, kPair, kRowsAtOnce>(tile, depth, sources.values + s * sources.stride,
                                      sources.stride, out + s * out_stride, out_stride);
  }
  for (; s < sources.count; ++s) {
    pair_block<T, kPair, 1>(tile, depth, sources.values + s * sources.stride, 0,
                            out + s * out_stride, 0);
  }
}

template <typename T>
STURDYSVM_TARGET void add_tile_products(const T* tile, const T* other, Index depth, Index count,
                                        T sign, T* out) {
  for (Index row = 0; row < kTile; row += kGroup * kLanes<T>) {
    for (Index s = 0; s < count; s += kRowsAtOnce) {
      Vector<T> sums[kRowsAtOnce * kGroup];
      STURDYSVM_UNROLL
      for (Index i = 0; i < kRowsAtOnce * kGroup; ++i) sums[i] = Vector<T>{};
      for (Index at = 0; at < depth * kTile; at += kTile) {
        STURDYSVM_UNROLL
        for (Index i = 0; i < kRowsAtOnce * kGroup; ++i) {
          sums[i] += load(tile + at + row + i % kGroup * kLanes<T>) * other[at + s + i / kGroup];
        }
      }
      STURDYSVM_UNROLL
      for (Index i = 0; i < kRowsAtOnce * kGroup; ++i) {
        T* const cells = out + (s + i / kGroup) * kTile + row + i % kGroup * kLanes<T>;
        store(cells, load(cells) + sums[i] * sign);
      }
    }
  }
}

template <typename T>
STURDYSVM_TARGET void sparse_products(const T* tile, SparseRows<T> sources, T* out,
                                      Index out_stride) {
  for (Index s = 0; s < sources.count; ++s) {
    for (Index row = 0; row < kTile; row += kGroup * kLanes<T>) {
      Vector<T> sums[kGroup] = {};
      for (Index k = sources.starts[s]; k < sources.starts[s + 1]; ++k) {
        const T* feature = tile + sources.columns[k] * kTile + row;
        STURDYSVM_UNROLL
        for (Index g = 0; g < kGroup; ++g) {
          sums[g] += load(feature + g * kLanes<T>) * sources.values[k];
        }
      }
      STURDYSVM_UNROLL
      for (Index g = 0; g < kGroup; ++g) store(out + s * out_stride + row + g * kLanes<T>, sums[g]);
    }
  }
}

template <typename T, Index kLeft, Index kRight>
STURDYSVM_INLINE void inner_block(const T* left, Index left_stride, const T* right,
                                  Index right_stride, Index tiles, double* out, Index out_stride) {
  Vector<T> sums[kLeft * kRight];
  STURDYSVM_UNROLL
  for (Index i = 0; i < kLeft * kRight; ++i) sums[i] = Vector<T>{};
  for (Index t = 0; t < tiles; ++t, left += left_stride, right += right_stride) {
    for (Index row = 0; row < kTile; row += kLanes<T>) {
      STURDYSVM_UNROLL
      for (Index i = 0; i < kLeft * kRight; ++i) {
        sums[i] += load(left + i / kRight * kTile + row) * load(right + i % kRight * kTile + row);
      }
    }
  }
  STURDYSVM_UNROLL
  for (Index i = 0; i < kLeft * kRight; ++i) {
    out[i / kRight * out_stride + i % kRight] += fold<T, Fold::kSum>(sums[i])[0];
  }
}

template <typename T, Index kLeft>
STURDYSVM_INLINE void inner_strip(const T* left, Index left_stride, Rows<const T> right,
                                  Index tiles, double* out, Index out_stride) {
  Index b = 0;
  for (; b + kGroup <= right.count; b += kGroup) {
    inner_block<T, kLeft, kGroup>(left, left_stride, right.values + b * kTile, right.stride, tiles,
                                  out + b, out_stride);
  }
  for (; b < right.count; ++b) {
    inner_block<T, kLeft, 1>(left, left_stride, right.values + b * kTile, right.stride, tiles,
                             out + b, out_stride);
  }
}

template <typename T>
STURDYSVM_TARGET void inner_products(Rows<const T> left, Rows<const T> right, Index tiles,
                                     double* out, Index out_stride) {
  Index a = 0;
  for (; a + kRowsAtOnce <= left.count; a += kRowsAtOnce) {
    inner_strip<T, kRowsAtOnce>(left.values + a * kTile, left.stride, right, tiles,
                                out + a * out_stride, out_stride);
  }
  for (; a < left.count; ++a) {
    inner_strip<T, 1>(left.values + a * kTile, left.stride, right, tiles, out + a * out_stride, 0);
  }
}

template <typename T>
STURDYSVM_TARGET T dot(const T* left, const T* right, Index tiles) {
  Vector<T> sums[kGroup] = {};
  for (Index at = 0; at < tiles * kTile; at += kGroup * kLanes<T>) {
    STURDYSVM_UNROLL
    for (Index g = 0; g < kGroup; ++g) {
      sums[g] += load(left + at + g * kLanes<T>) * load(right + at + g * kLanes<T>);
    }
  }
  STURDYSVM_UNROLL
  for (Index g = 1; g < kGroup; ++g) sums[0] += sums[g];
  return fold<T, Fold::kSum>(sums[0])[0];
}

template <typename T>
STURDYSVM_TARGET void add_columns(const T* const* columns, const T* coef, Index count, Index first,
                                  Index end, double* sums) {
  // As many runs through memory as a processor prefetches well.
  constexpr Index kStreams = 8;
  T totals[kGroup * kLanes<T>];
  for (Index start = 0; start < count; start += kStreams) {
    const Index stop = count < start + kStreams ? count : start + kStreams;
    for (Index row = first; row < end; row += kGroup * kLanes<T>) {
      Vector<T> partial[kGroup] = {};
      for (Index s = start; s < stop; ++s) {
        STURDYSVM_UNROLL
        for (Index g = 0; g < kGroup; ++g)
          partial[g] += load(columns[s] + row + g * kLanes<T>) * coef[s];
      }
      STURDYSVM_UNROLL
      for (Index g = 0; g < kGroup; ++g) store(totals + g * kLanes<T>, partial[g]);
      add_widened(totals, kGroup * kLanes<T>, sums + row);
    }
  }
}

template <typename T>
STURDYSVM_TARGET void scale_rows(Rows<const T> block, const T* factors, T* out) {
  for (Index k = 0; k < block.count; ++k) {
    for (Index row = 0; row < kTile; row += kLanes<T>) {
      store(out + k * kTile + row,
            load(block.values + k * block.stride + row) * load(factors + row));
    }
  }
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_PRODUCT_LOOPS_H_
