#include "core/solvers/low_rank.h"

#include <algorithm>
#include <cmath>

#include "core/parallel_sum.h"
#include "core/simd/buffer.h"
#include "core/simd/gram.h"

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kBlock = 32;
constexpr Index kBand = simd::kGramBand;

// Evenly spaced draws along the running total of the scores.
Indices draw(const Doubles& scores, double total, Index count) {
  Indices rows;
  const double spacing = total / static_cast<double>(count);
  double ahead = spacing / 2;
  for (Index i = 0; i < size_of(scores) && size_of(rows) < count; ++i) {
    ahead -= scores[i];
    if (ahead >= 0) continue;
    rows.push_back(i);
    ahead += spacing * std::ceil(-ahead / spacing);
  }
  return rows;
}

// Rows of the inverse Cholesky factor of `matrix`, pivoting on the largest diagonal entry and
// skipping those that have fallen under their floor. `order` gets the pivots.
std::vector<Doubles> inverse_factor(std::vector<Doubles> matrix, const Doubles& floors,
                                    Indices& order) {
  const Index size = size_of(matrix);
  std::vector<Doubles> basis(size, Doubles(size));
  for (Index i = 0; i < size; ++i) basis[i][i] = 1;
  std::vector<Doubles> accepted;
  while (true) {
    Index pivot = -1;
    for (Index i = 0; i < size; ++i) {
      if (matrix[i][i] > floors[i] && (pivot < 0 || matrix[i][i] > matrix[pivot][pivot])) pivot = i;
    }
    if (pivot < 0) return accepted;
    const Doubles column = matrix[pivot];
    Doubles row = basis[pivot];
    for (Index i = 0; i < size; ++i) {
      const double ratio = column[i] / column[pivot];
      for (Index j = 0; j < size; ++j) {
        matrix[i][j] -= ratio * column[j];
        basis[i][j] -= ratio * row[j];
      }
    }
    for (double& value : row) value /= std::sqrt(column[pivot]);
    order.push_back(pivot);
    accepted.push_back(std::move(row));
  }
}

template <typename T>
class TiledLowRank final : public LowRank {
 public:
  TiledLowRank(const KernelMatrix& kernel, Index max_columns)
      : kernel_(kernel),
        tiles_(simd::tiles_for(kernel.size())),
        capacity_(max_columns),
        stride_(max_columns * kTile),
        values_(tiles_ * stride_),
        residual_(kernel.diagonal()) {
    for (Index t = 0; t < tiles_; ++t) std::fill_n(tile(t), kTile, T{1});
  }

  Index columns() const override { return columns_; }
  const Indices& pivots() const override { return pivots_; }
  const Doubles& residual() const override { return residual_; }

  void grow(const Doubles& weights, double enough, Index max_columns) override {
    const Index limit = std::min(max_columns, capacity_);
    Doubles scores(weights.size());
    while (columns_ < limit) {
      double total = 0;
      for (Index i = 0; i < kernel_.size(); ++i) {
        scores[i] = residual_[i] > floor(i) ? weights[i] * residual_[i] : 0;
        total += scores[i];
      }
      if (!(total > enough)) return;
      if (!add_columns(draw(scores, total, std::min(kBlock, limit - columns_)))) return;
    }
  }

  Doubles times(const Doubles& coef) const override {
    const std::vector<T> narrow(coef.begin(), coef.end());
    Doubles product(tiles_ * kTile);
    kernel_.runtime().parallel_for(tiles_, work(kReadWork), [&](Index t) {
      loops_.link_sums({}, {tile(t), kTile, columns_}, narrow.data(), &product[t * kTile]);
    });
    product.resize(kernel_.size());
    return product;
  }

  Doubles transposed_times(const Doubles& values) const override {
    std::vector<T> narrow(values.begin(), values.end());
    narrow.resize(tiles_ * kTile);
    return sum_over_bands(tiles_, columns_, kReadWork, [&](Index first, Index count, double* sums) {
      for (Index t = first; t < first + count; t += kBand) {
        loops_.inner_products({&narrow[t * kTile], kTile, 1}, {tile(t), stride_, columns_},
                              std::min(kBand, first + count - t), sums, 0);
      }
    });
  }

  Doubles gram(const Doubles& weights) const override {
    const Index size = columns_;
    Indices rows = nonzero_positions(weights);
    // Picking rows out of their tiles pays only if it leaves out many.
    const bool picks = 2 * size_of(rows) < kernel_.size();
    if (!picks) rows = sequence(kernel_.size());
    const Doubles picked = gather(weights, rows);
    std::vector<T> narrow(picked.begin(), picked.end());
    const Index tiles = simd::tiles_for(size_of(rows));
    narrow.resize(tiles * kTile);
    rows.resize(tiles * kTile);
    return sum_over_bands(
        tiles, size * size, size / 2, [&](Index first, Index count, double* sums) {
          const Buffer<T> copy(picks ? kBand * size * kTile : 0);
          for (Index t = first; t < first + count; t += kBand) {
            const Index band = std::min(kBand, first + count - t);
            for (Index i = 0; picks && i < band * kTile; ++i) {
              const Index row = rows[t * kTile + i];
              const T* from = tile(row / kTile) + row % kTile;
              T* to = &copy[i / kTile * size * kTile + i % kTile];
              for (Index k = 0; k < size * kTile; k += kTile) to[k] = from[k];
            }
            simd::add_gram<T>({picks ? copy.data() : tile(t), picks ? size * kTile : stride_, size},
                              band, &narrow[t * kTile], sums);
          }
        });
  }

 private:
  static constexpr Index kReadWork = 8;

  T* tile(Index t) const { return values_.data() + t * stride_; }
  T at(Index row, Index column) const { return tile(row / kTile)[column * kTile + row % kTile]; }
  double work(Index each) const { return static_cast<double>(tiles_ * kTile * columns_ * each); }
  // A smaller residual is rounding error.
  double floor(Index row) const {
    return 300 * std::numeric_limits<T>::epsilon() * kernel_.diagonal()[row];
  }

  // `size` sums over `tiles` tiles, with `each` multiply-adds for each of their cells.
  template <typename Body>
  Doubles sum_over_bands(Index tiles, Index size, Index each, const Body& body) const {
    const auto work = static_cast<double>(tiles * kTile * columns_ * each);
    return parallel_sum(
        kernel_.runtime(), tiles, 2 * kBand, size, work,
        [&](Index first, Index end, double* sums) { body(first, end - first, sums); });
  }

  bool add_columns(const Indices& pivots) {
    const Index count = size_of(pivots);
    const Index old = columns_ - 1;
    kernel_.fill(sequence(kernel_.size()), pivots,
                 BlockLayout<T>{tile(0) + columns_ * kTile, kTile, stride_});

    // The pivots' own rows of L, both as rows and as a tile, give their block of K - L L'.
    std::vector<T> rows(count * old);
    std::vector<T> as_tile(std::max(old, count) * kTile);
    for (Index p = 0; p < count; ++p) {
      for (Index k = 0; k < old; ++k)
        rows[p * old + k] = as_tile[k * kTile + p] = at(pivots[p], k + 1);
    }
    alignas(64) T explained[kBlock * kTile];
    loops_.products(as_tile.data(), old, {rows.data(), old, count}, explained, kTile);
    std::vector<Doubles> block(count, Doubles(count));
    Doubles floors(count);
    for (Index p = 0; p < count; ++p) {
      floors[p] = floor(pivots[p]);
      for (Index q = 0; q < count; ++q)
        block[p][q] = at(pivots[p], columns_ + q) - explained[p * kTile + q];
    }
    std::vector<T> transform;
    Indices order;
    for (const Doubles& row : inverse_factor(block, floors, order))
      transform.insert(transform.end(), row.begin(), row.end());
    for (const Index p : order) pivots_.push_back(pivots[p]);
    const Index added = size_of(transform) / std::max<Index>(count, 1);

    kernel_.runtime().parallel_for(tiles_, work(count), [&](Index t) {
      alignas(64) T rest[kBlock * kTile];
      T* fresh = tile(t) + columns_ * kTile;
      loops_.products(tile(t) + kTile, old, {rows.data(), old, count}, rest, kTile);
      for (Index i = 0; i < count * kTile; i += kTile) {
        for (Index r = 0; r < kTile; ++r) rest[i + r] = fresh[i + r] - rest[i + r];
      }
      loops_.products(rest, count, {transform.data(), count, added}, fresh, kTile);
      T squares[kTile] = {};
      for (Index k = 0; k < added; ++k) {
        for (Index r = 0; r < kTile; ++r) squares[r] += fresh[k * kTile + r] * fresh[k * kTile + r];
      }
      for (Index i = t * kTile; i < std::min((t + 1) * kTile, kernel_.size()); ++i) {
        residual_[i] = std::max(0.0, residual_[i] - squares[i % kTile]);
      }
    });
    columns_ += added;
    return added > 0;
  }

  const KernelMatrix& kernel_;
  const simd::Loops<T>& loops_ = simd::loops<T>();
  Index tiles_;
  Index capacity_;
  Index stride_;
  Index columns_ = 1;
  Buffer<T> values_;
  Doubles residual_;
  Indices pivots_;
};

}  // namespace

std::unique_ptr<LowRank> LowRank::make(const KernelMatrix& kernel, Index max_columns,
                                       Precision precision) {
  if (precision == Precision::kSingle)
    return std::make_unique<TiledLowRank<float>>(kernel, max_columns);
  return std::make_unique<TiledLowRank<double>>(kernel, max_columns);
}

}  // namespace sturdy
