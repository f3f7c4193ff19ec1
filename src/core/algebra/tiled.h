#ifndef STURDYSVM_CORE_ALGEBRA_TILED_H_
#define STURDYSVM_CORE_ALGEBRA_TILED_H_

#include "core/runtime.h"
#include "core/simd/buffer.h"
#include "core/simd/loops.h"

// Dense linear algebra in the layout of the vector loops. At R's compiler flags it is several times
// quicker than Eigen's, and it is threaded and can be interrupted.
namespace sturdy {

// A matrix in tiles of kTile rows. The rows that pad the last tile start as zeros.
class Tiled {
 public:
  Tiled() = default;
  Tiled(Index rows, Index columns) { reset(rows, columns); }

  // Takes this shape, filled with zeros.
  void reset(Index rows, Index columns);
  // Takes this shape, with any contents.
  void reshape(Index rows, Index columns);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  Index tiles() const { return simd::tiles_for(rows_); }
  Index stride() const { return columns_ * simd::kTile; }
  Index cells() const { return tiles() * stride(); }
  double* tile(Index t) const { return values_.data() + t * stride(); }
  double& at(Index row, Index column) const {
    return tile(row / simd::kTile)[column * simd::kTile + row % simd::kTile];
  }

  Tiled transposed() const;
  // Copies the lower triangle to the upper.
  void mirror();
  // The product with a vector, padded to whole tiles.
  Doubles times(const Doubles& values) const;
  // sums += the transpose times `values`, which is padded to whole tiles.
  void add_transposed_times(const Doubles& values, Doubles& sums) const;

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  Buffer<double> values_;
};

// Multiplies `count` values, a multiple of kTile, by `factor`.
void shrink(double* values, Index count, double factor);

// out += a'b. If `a` and `b` are one matrix, only the lower triangle is complete.
void add_cross(const Tiled& a, const Tiled& b, Tiled& out, const Runtime& runtime);
Tiled cross(const Tiled& a, const Tiled& b, const Runtime& runtime);

// Overwrites the lower triangle of a positive semidefinite matrix with its Cholesky factor L. A
// column that rounding cannot tell from the earlier ones is left out: its unknown becomes zero.
// Returns whether every column was kept.
bool factorise(Tiled& matrix, const Runtime& runtime);
// Solves L L' x = values in place. `values` is padded to whole tiles.
void solve(const Tiled& factor, Doubles& values);
// The inverse of L'.
Tiled inverse_transpose(const Tiled& factor);
void inverse_transpose(const Tiled& factor, Tiled& inverse, const Runtime& runtime);

// For the upper triangular U = inverse_transpose(L), the inverse of L L' is U U'. These give its
// diagonal, padded to whole tiles, and all of it.
Doubles row_squares(const Tiled& upper);
void times_own_transpose(const Tiled& upper, Tiled& out, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_ALGEBRA_TILED_H_
