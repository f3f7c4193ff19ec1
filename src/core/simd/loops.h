#ifndef STURDYSVM_CORE_SIMD_LOOPS_H_
#define STURDYSVM_CORE_SIMD_LOOPS_H_

#include <string>
#include <vector>

#include "core/types.h"

// The hot loops, compiled once per instruction set and chosen at load.
namespace sturdy::simd {

// A tile holds kTile rows of data, feature by feature: tile[feature * kTile + row].
constexpr Index kTile = 64;
// The lanes of the widest vector.
constexpr Index kMaxLanes = 16;

constexpr Index tiles_for(Index rows) { return (rows + kTile - 1) / kTile; }
constexpr Index padded(Index rows) { return tiles_for(rows) * kTile; }

// Turns a product or a negated squared distance t into a kernel value.
struct Link {
  // t, t^degree, 2^t, 2^-sqrt(-t), 2^t (degree + t log 2)^2
  enum Kind { kIdentity, kPower, kExp2, kExp2OfRoot, kSquaredBias };
  Kind kind = kIdentity;
  int degree = 1;
};

// `count` rows, `stride` values apart.
template <typename T>
struct Rows {
  T* values;
  Index stride;
  Index count;
};

// Row s has the entries starts[s] to starts[s + 1] - 1 of `columns` and `values`.
template <typename T>
struct SparseRows {
  const T* values;
  const int* columns;
  const Index* starts;
  Index count;
};

// The dual's slope at coefficient i is change[i] + rise[i] going up, change[i] + fall[i] going
// down.
template <typename T>
struct Slopes {
  T* change;
  const T* rise;
  const T* fall;
  Index size;  // a multiple of kTile
};

struct Extremes {
  Index lowest_rise_at;
  Index highest_fall_at;
  double lowest_rise;
  double highest_fall;
};

template <typename T>
struct Loops {
  // out[s * out_stride + r] = the product of source s and row r of the tile.
  void (*products)(const T* tile, Index depth, Rows<const T> sources, T* out, Index out_stride);
  void (*sparse_products)(const T* tile, SparseRows<T> sources, T* out, Index out_stride);
  // The same with minus the squared distance, from differences, which cannot cancel.
  void (*distances)(const T* tile, Index depth, Rows<const T> sources, T* out, Index out_stride);

  // The same with minus the sum of the absolute differences.
  void (*absolute_distances)(const T* tile, Index depth, Rows<const T> sources, T* out,
                             Index out_stride);
  // out[s * kTile + r] += sign * the product of row r of `tile` and row s of `other`, for the first
  // `count` rows s, rounded up to a multiple of 4.
  void (*add_tile_products)(const T* tile, const T* other, Index depth, Index count, T sign,
                            T* out);

  // Applies the link in place to rows of kTile values.
  void (*link)(Link link, Rows<T> block);
  // sums[r] += sum over s of coef[s] * link(block[s][r]).
  void (*link_sums)(Link link, Rows<const T> block, const T* coef, double* sums);
  // Also adds tile_coef[r] * link(block[s][r]) to one of the kMaxLanes cells of mirror's row s.
  void (*link_sums_mirrored)(Link link, Rows<const T> block, const T* coef, double* sums,
                             const T* tile_coef, T* mirror);

  // Replaces each argument t in `block` by factor * link'(t) / log(2), and returns the sum of
  // factor * link(t). `factors` is laid out like the block. For the two exponential links.
  double (*link_slopes)(Link link, Rows<T> block, const T* factors);
  // out[k * kTile + r] += sum over s of weights[s * kTile + r] * (tile[k][r] - source s's value k).
  // With `signs`, the differences are cut to [-1, 1].
  void (*pulls)(const T* tile, Index depth, Rows<const T> sources, const T* weights, bool signs,
                T* out);

  // out[a * out_stride + b] += the product of feature a of `left` and feature b of `right`, over
  // `tiles` tiles that lie `stride` apart. `count` is the number of features.
  void (*inner_products)(Rows<const T> left, Rows<const T> right, Index tiles, double* out,
                         Index out_stride);

  // The product of two vectors of `tiles` times kTile values.
  T (*dot)(const T* left, const T* right, Index tiles);

  // sums[r] += sum over s of coef[s] * columns[s][r], for r in the tiles from `first` to `end`.
  void (*add_columns)(const T* const* columns, const T* coef, Index count, Index first, Index end,
                      double* sums);

  // out[k * kTile + r] = factors[r] * block[k][r].
  void (*scale_rows)(Rows<const T> block, const T* factors, T* out);

  // change += a * row_a + b * row_b, then the extremes of the slopes.
  Extremes (*step_and_scan)(Slopes<T> slopes, T a, const T* row_a, T b, const T* row_b);
  // The coefficient to lower against one that rises at slope `rise`: the largest second-order gain.
  Index (*best_partner)(Slopes<T> slopes, T rise, T curvature, const T* row, const T* curvatures);
};

struct InstructionSet {
  const char* name;
  Loops<float> single;
  Loops<double> twice;
};

template <typename T>
const Loops<T>& loops();

// What this CPU can run, slowest first. The last is in use until another is chosen.
std::vector<std::string> available_instruction_sets();
std::string instruction_set();
void use_instruction_set(const std::string& name);

}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_LOOPS_H_
