#include <algorithm>
#include <array>
#include <cmath>

#include "core/algebra/tiled.h"

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kPanel = 8;
constexpr Index kBlockCells = kTile * kTile;
// The share by which the diagonal is raised, so that rounding leaves the matrix definite.
constexpr double kLift = 1e-12;

double divide(double value, double pivot) { return pivot > 0 ? value / pivot : 0; }

Index width_of(const Tiled& matrix, Index block) {
  return std::min(kTile, matrix.columns() - block * kTile);
}

// Adds `sign` times a b' over the columns `from` to `to` - 1 of two tiles to a block of `width`
// columns. A block of columns at a time stays in L1.
void add_block_product(const double* a, const double* b, Index from, Index to, Index width,
                       double sign, double* out) {
  alignas(64) double sums[kBlockCells];
  // The loop writes whole groups of columns, which the last block of a matrix may lack.
  double* const target = width < kTile ? sums : out;
  if (width < kTile) std::fill(std::copy_n(out, width * kTile, sums), sums + kBlockCells, 0.0);
  for (Index k = from; k < to; k += kTile) {
    simd::loops<double>().add_tile_products(a + k * kTile, b + k * kTile, std::min(kTile, to - k),
                                            width, sign, target);
  }
  if (width < kTile) std::copy_n(sums, width * kTile, out);
}

// A block L on the diagonal of a factor, arranged for solving X L' = B a few columns at a time.
class Corner {
 public:
  // Factorises `block` first if `lifts` are given, one for each column.
  Corner(double* block, Index width, const double* lifts = nullptr) : width_(width) {
    for (Index first = 0; first < width; first += kPanel) {
      const Index end = std::min(first + kPanel, width);
      for (Index j = first; j < end; ++j) {
        for (Index k = 0; k < first; ++k) rows_[j * kTile + k] = block[k * kTile + j];
      }
      if (lifts != nullptr) factorise_panel(block, first, end, lifts);
      for (Index j = first; j < end; ++j) {
        for (Index i = first; i < j; ++i) inverses_[i * kPanel + j - first] = 0;
        for (Index i = j; i < end; ++i) {
          double rest = i == j ? 1 : 0;
          for (Index k = j; k < i; ++k) {
            rest -= block[k * kTile + i] * inverses_[k * kPanel + j - first];
          }
          inverses_[i * kPanel + j - first] = divide(rest, block[i * kTile + i]);
        }
      }
    }
  }

  void solve(double* block) const {
    alignas(64) double rest[kPanel * kTile];
    for (Index first = 0; first < width_; first += kPanel) {
      const Index count = std::min(kPanel, width_ - first);
      reduce(block, first, count, rest);
      simd::loops<double>().products(rest, count, {&inverses_[first * kPanel], kPanel, count},
                                     block + first * kTile, kTile);
    }
  }

 private:
  // Some columns of `block`, less what the earlier ones explain.
  void reduce(const double* block, Index first, Index count, double* __restrict rest) const {
    simd::loops<double>().products(block, first, {&rows_[first * kTile], kTile, count}, rest,
                                   kTile);
    for (Index i = 0; i < count * kTile; i += kTile) {
      for (Index r = 0; r < kTile; ++r) rest[i + r] = block[first * kTile + i + r] - rest[i + r];
    }
  }

  void factorise_panel(double* block, Index first, Index end, const double* lifts) const {
    alignas(64) double rest[kPanel * kTile];
    reduce(block, first, end - first, rest);
    for (Index j = first; j < end; ++j) {
      double* const own = rest + (j - first) * kTile;
      for (Index k = first; k < j; ++k) {
        const double factor = block[k * kTile + j];
        for (Index r = 0; r < kTile; ++r) own[r] -= factor * block[k * kTile + r];
      }
      const double pivot = own[j] > -lifts[j] / 2 ? std::sqrt(own[j] + lifts[j]) : 0;
      const double inverse = divide(1, pivot);
      double* const column = block + j * kTile;
      for (Index r = 0; r < kTile; ++r) column[r] = own[r] * inverse;
      std::fill_n(column, j, 0.0);
      column[j] = pivot;
    }
  }

  Index width_;
  std::array<double, kBlockCells> rows_;
  std::array<double, kTile * kPanel> inverses_;
};

double cubed(Index size) { return std::pow(static_cast<double>(size), 3); }

}  // namespace

bool factorise(Tiled& matrix, const Runtime& runtime) {
  bool definite = true;
  for (Index j = 0; j < matrix.tiles(); ++j) {
    runtime.check_interrupt();
    const Index first = j * kTile;
    const Index width = width_of(matrix, j);
    std::array<double, kTile> lifts{};
    for (Index k = 0; k < width; ++k) lifts[k] = kLift * matrix.at(first + k, first + k);
    const auto block = [&](Index t) { return matrix.tile(t) + j * kBlockCells; };
    const Index count = matrix.tiles() - j;
    runtime.parallel_for(count, static_cast<double>(count * first * kBlockCells), [&](Index t) {
      add_block_product(matrix.tile(j + t), matrix.tile(j), 0, first, width, -1, block(j + t));
    });
    const Corner corner(block(j), width, lifts.data());
    runtime.parallel_for(count - 1, static_cast<double>(count) * cubed(kTile),
                         [&](Index t) { corner.solve(block(j + 1 + t)); });
    for (Index k = 0; k < width; ++k) definite = definite && matrix.at(first + k, first + k) > 0;
  }
  return definite;
}

void solve(const Tiled& factor, Doubles& values) {
  std::array<double, kTile> known;
  for (Index t = 0; t < factor.tiles(); ++t) {
    const Index first = t * kTile;
    const Index count = std::min(kTile, factor.rows() - first);
    simd::loops<double>().products(factor.tile(t), first, {values.data(), 0, 1}, known.data(), 0);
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
    simd::loops<double>().inner_products({&values[first], 0, 1}, {factor.tile(t), 0, first}, 1,
                                         later.data(), 0);
  }
}

void inverse_transpose(const Tiled& factor, Tiled& inverse, const Runtime& runtime) {
  inverse.reshape(factor.rows(), factor.rows());
  std::vector<Corner> corners;
  corners.reserve(factor.tiles());
  for (Index j = 0; j < factor.tiles(); ++j) {
    corners.emplace_back(factor.tile(j) + j * kBlockCells, width_of(factor, j));
  }
  runtime.parallel_for(factor.tiles(), cubed(factor.rows()) / 6, [&](Index t) {
    double* const tile = inverse.tile(t);
    std::fill_n(tile, inverse.stride(), 0.0);
    for (Index k = 0; k < width_of(factor, t); ++k) inverse.at(t * kTile + k, t * kTile + k) = 1;
    for (Index j = t; j < factor.tiles(); ++j) {
      double* const block = tile + j * kBlockCells;
      add_block_product(tile, factor.tile(j), t * kTile, j * kTile, width_of(factor, j), -1, block);
      corners[j].solve(block);
    }
  });
}

Tiled inverse_transpose(const Tiled& factor) {
  Tiled inverse;
  inverse_transpose(factor, inverse, Runtime(1, [] {}));
  return inverse;
}

Doubles row_squares(const Tiled& upper) {
  Doubles sums(upper.tiles() * kTile);
  for (Index t = 0; t < upper.tiles(); ++t) {
    std::array<double, kTile> squares{};
    for (Index k = t * kTile; k < upper.columns(); ++k) {
      const double* const column = upper.tile(t) + k * kTile;
      for (Index r = 0; r < kTile; ++r) squares[r] += column[r] * column[r];
    }
    std::copy(squares.begin(), squares.end(), &sums[t * kTile]);
  }
  return sums;
}

void times_own_transpose(const Tiled& upper, Tiled& out, const Runtime& runtime) {
  const Index size = upper.rows();
  out.reshape(size, size);
  runtime.parallel_for(upper.tiles(), cubed(size) / 6, [&](Index j) {
    for (Index t = j; t < upper.tiles(); ++t) {
      double* const block = out.tile(t) + j * kBlockCells;
      std::fill_n(block, width_of(out, j) * kTile, 0.0);
      add_block_product(upper.tile(t), upper.tile(j), t * kTile, size, width_of(out, j), 1, block);
      for (Index r = 0; t > j && r < width_of(out, t); ++r) {
        double* const column = out.tile(j) + (t * kTile + r) * kTile;
        for (Index k = 0; k < kTile; ++k) column[k] = block[k * kTile + r];
      }
    }
  });
}

}  // namespace sturdy
