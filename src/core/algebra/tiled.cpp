#include "core/algebra/tiled.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kPanel = 8;
// Tiles whose products are summed at once, and stay in L2 meanwhile.
constexpr Index kBand = 8;
// A tile on the diagonal is summed in strips of this many columns, each from its own row down.
constexpr Index kStrip = 16;
// The share by which the diagonal is raised, so that rounding leaves the matrix definite.
constexpr double kLift = 1e-12;

const simd::Loops<double>& loops() { return simd::loops<double>(); }

double divide(double value, double pivot) { return pivot > 0 ? value / pivot : 0; }

// A few neighbouring columns in the solution of X L' = B, which is worked out tile by tile.
class Panel {
 public:
  Panel(const Tiled& factor, Index first)
      : factor_(factor),
        first_(first),
        width_(std::min(kPanel, factor.columns() - first)),
        rows_(width_ * first) {
    for (Index k = 0; k < first; ++k) {
      const double* column = &factor.at(first, k);
      for (Index j = 0; j < width_; ++j) rows_[j * first + k] = column[j];
    }
  }

  // Takes off what the earlier columns explain.
  void reduce(const double* tile) {
    loops().products(tile, first_, {rows_.data(), first_, width_}, rest_, kTile);
    const double* block = tile + first_ * kTile;
    for (Index i = 0; i < width_ * kTile; i += kTile) {
      for (Index r = 0; r < kTile; ++r) rest_[i + r] = block[i + r] - rest_[i + r];
    }
  }

  // Factorises the block on the diagonal, once its tile is reduced.
  void factorise_corner() {
    for (Index j = 0; j < width_; ++j) {
      const double lift = kLift * corner(j, j);
      for (Index i = j; i < width_; ++i) {
        double rest = rest_[j * kTile + first_ % kTile + i];
        for (Index k = 0; k < j; ++k) rest -= corner(i, k) * corner(j, k);
        if (i > j) {
          corner(i, j) = divide(rest, corner(j, j));
        } else {
          corner(j, j) = rest > -lift / 2 ? std::sqrt(rest + lift) : 0;
        }
      }
    }
  }

  void invert_corner() {
    for (Index j = 0; j < width_; ++j) {
      for (Index i = j; i < width_; ++i) {
        double rest = i == j ? 1 : 0;
        for (Index k = j; k < i; ++k) rest -= corner(i, k) * inverse_[k * kPanel + j];
        inverse_[i * kPanel + j] = divide(rest, corner(i, i));
      }
    }
  }

  // Writes the columns of the tile that was last reduced.
  void finish(double* tile) const {
    loops().products(rest_, width_, {inverse_.data(), kPanel, width_}, tile + first_ * kTile,
                     kTile);
  }

  // The same for the tile on the diagonal, whose corner is final already.
  void finish_below_corner(double* tile) const {
    std::array<double, kPanel * kPanel> kept{};
    for (Index j = 0; j < width_; ++j) std::copy_n(&corner(0, j), width_, &kept[j * kPanel]);
    finish(tile);
    for (Index j = 0; j < width_; ++j) {
      std::fill_n(tile + (first_ + j) * kTile, first_ % kTile + j, 0.0);
      std::copy_n(&kept[j * kPanel + j], width_ - j, &corner(j, j));
    }
  }

 private:
  double& corner(Index i, Index j) const { return factor_.at(first_ + i, first_ + j); }

  const Tiled& factor_;
  Index first_;
  Index width_;
  Doubles rows_;
  std::array<double, kPanel * kPanel> inverse_{};
  alignas(64) double rest_[kPanel * kTile] = {};
};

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

void factorise(Tiled& matrix, const Runtime& runtime) {
  for (Index first = 0; first < matrix.columns(); first += kPanel) {
    runtime.check_interrupt();
    Panel panel(matrix, first);
    const Index diagonal = first / kTile;
    panel.reduce(matrix.tile(diagonal));
    panel.factorise_corner();
    panel.invert_corner();
    panel.finish_below_corner(matrix.tile(diagonal));
    for (Index t = diagonal + 1; t < matrix.tiles(); ++t) {
      panel.reduce(matrix.tile(t));
      panel.finish(matrix.tile(t));
    }
  }
}

void solve(const Tiled& factor, Doubles& values) {
  std::array<double, kTile> known;
  for (Index t = 0; t < factor.tiles(); ++t) {
    const Index first = t * kTile;
    const Index count = std::min(kTile, factor.rows() - first);
    loops().products(factor.tile(t), first, {values.data(), 0, 1}, known.data(), 0);
    for (Index j = 0; j < count; ++j) {
      const double* column = &factor.at(first, first + j);
      const double value = values[first + j] = divide(values[first + j] - known[j], column[j]);
      for (Index i = j + 1; i < count; ++i) known[i] += column[i] * value;
    }
  }
  Doubles later(values.size());
  for (Index t = factor.tiles() - 1; t >= 0; --t) {
    const Index first = t * kTile;
    const Index count = std::min(kTile, factor.rows() - first);
    for (Index j = count - 1; j >= 0; --j) {
      const double* column = &factor.at(first, first + j);
      double rest = values[first + j] - later[first + j];
      for (Index i = j + 1; i < count; ++i) rest -= column[i] * values[first + i];
      values[first + j] = divide(rest, column[j]);
    }
    loops().inner_products({&values[first], 0, 1}, {factor.tile(t), 0, first}, 1, later.data(), 0);
  }
}

Tiled inverse_transpose(const Tiled& factor) {
  Tiled inverse(factor.rows(), factor.rows());
  for (Index i = 0; i < factor.rows(); ++i) inverse.at(i, i) = 1;
  for (Index first = 0; first < factor.columns(); first += kPanel) {
    Panel panel(factor, first);
    panel.invert_corner();
    for (Index t = 0; t <= first / kTile; ++t) {
      panel.reduce(inverse.tile(t));
      panel.finish(inverse.tile(t));
    }
  }
  return inverse;
}

}  // namespace sturdy
