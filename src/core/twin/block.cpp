#include "core/twin/block.h"

#include <algorithm>
#include <numeric>

#include "core/algebra/tiled.h"
#include "core/simd/gram.h"

namespace sturdy::twin {
namespace {

using simd::kTile;

class DenseBlock final : public Block {
 public:
  DenseBlock(const Features& x, const Indices& rows, const Indices& features)
      : Block(size_of(rows), size_of(features) + 1) {
    values_.reshape(size_of(rows), columns());
    for (Index t = 0; t < values_.tiles(); ++t) {
      const Index count = std::min(kTile, size_of(rows) - t * kTile);
      const Index* picked = &rows[t * kTile];
      double* out = values_.tile(t);
      if (count < kTile) std::fill_n(out, values_.stride(), 0.0);
      std::fill_n(out, count, 1.0);
      for (const Index k : features) {
        out += kTile;
        const double* column = x.column(k);
        const double center = x.center[k];
        const double factor = 1 / x.scale[k];
        for (Index i = 0; i < count; ++i) out[i] = (column[picked[i]] - center) * factor;
      }
    }
  }

  void multiply(const double* coef, Doubles& values) const override {
    values = values_.times(Doubles(coef, coef + columns()));
  }

  void add_products(const Doubles& values, double* out) const override {
    Doubles sums(out, out + columns());
    values_.add_transposed_times(values, sums);
    std::copy(sums.begin(), sums.end(), out);
  }

  // Weights may be negative, so this is no product of a matrix with itself.
  Doubles gram(const Doubles& weights, const Runtime& runtime) const override {
    const Index size = columns();
    Doubles out(size * size);
    for (Index t = 0; t < values_.tiles(); t += simd::kGramBand) {
      runtime.check_interrupt();
      const Index tiles = std::min(simd::kGramBand, values_.tiles() - t);
      const double* own = &weights[t * kTile];
      if (std::all_of(own, own + tiles * kTile, [](double w) { return w == 0; })) continue;
      simd::add_gram<double>({values_.tile(t), values_.stride(), size}, tiles, own, out.data());
    }
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b < a; ++b) out[a * size + b] = out[b * size + a];
    }
    return out;
  }

 private:
  Tiled values_;
};

// Column a is its stored entries plus offsets_[a] on every row.
class SparseBlock final : public Block {
 public:
  SparseBlock(const Features& x, const Indices& rows, const Indices& features)
      : Block(size_of(rows), size_of(features) + 1), starts_{0, 0}, offsets_{1} {
    std::vector<int> place(x.rows, -1);
    for (Index i = 0; i < size_of(rows); ++i) place[rows[i]] = static_cast<int>(i);
    for (const Index k : features) {
      x.for_entries(k, [&](Index row, double value) {
        if (place[row] < 0) return;
        row_of_.push_back(place[row]);
        values_.push_back(value / x.scale[k]);
      });
      // A full column can be centred at once, which a large offset needs.
      const bool full = size_of(values_) - starts_.back() == size_of(rows);
      const double offset = -x.center[k] / x.scale[k];
      for (Index at = starts_.back(); full && at < size_of(values_); ++at) values_[at] += offset;
      offsets_.push_back(full ? 0 : offset);
      starts_.push_back(size_of(values_));
    }
  }

  void multiply(const double* coef, Doubles& values) const override {
    std::fill(values.begin(), values.end(),
              std::inner_product(offsets_.begin(), offsets_.end(), coef, 0.0));
    for (Index a = 0; a < columns(); ++a) {
      if (coef[a] == 0) continue;
      for (Index at = starts_[a]; at < starts_[a + 1]; ++at) {
        values[row_of_[at]] += coef[a] * values_[at];
      }
    }
  }

  void add_products(const Doubles& values, double* out) const override {
    const double total = std::accumulate(values.begin(), values.end(), 0.0);
    for (Index a = 0; a < columns(); ++a) out[a] += offsets_[a] * total + stored_product(a, values);
  }

  Doubles gram(const Doubles& weights, const Runtime& runtime) const override {
    const Index size = columns();
    Doubles out(size * size);
    Doubles sums(size);
    add_products(weights, sums.data());
    Doubles weighted = row_vector();
    for (Index a = 0; a < size; ++a) {
      runtime.check_interrupt();
      for (Index at = starts_[a]; at < starts_[a + 1]; ++at) {
        weighted[row_of_[at]] = weights[row_of_[at]] * values_[at];
      }
      const double stored_sum = sums[a] - offsets_[a] * sums[0];
      for (Index b = 0; b <= a; ++b) {
        out[a * size + b] = out[b * size + a] =
            stored_product(b, weighted) + offsets_[b] * stored_sum + offsets_[a] * sums[b];
      }
      for (Index at = starts_[a]; at < starts_[a + 1]; ++at) weighted[row_of_[at]] = 0;
    }
    return out;
  }

 private:
  double stored_product(Index a, const Doubles& values) const {
    double sum = 0;
    for (Index at = starts_[a]; at < starts_[a + 1]; ++at) sum += values_[at] * values[row_of_[at]];
    return sum;
  }

  Indices starts_;
  Doubles offsets_;
  std::vector<int> row_of_;
  Doubles values_;
};

}  // namespace

Doubles Block::row_vector() const { return Doubles(simd::padded(rows_)); }

std::unique_ptr<Block> make_block(const Features& x, const Indices& rows, const Indices& features) {
  if (x.is_sparse()) return std::make_unique<SparseBlock>(x, rows, features);
  return std::make_unique<DenseBlock>(x, rows, features);
}

}  // namespace sturdy::twin
