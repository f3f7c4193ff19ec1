#ifndef STURDYSVM_CORE_TWIN_BLOCK_H_
#define STURDYSVM_CORE_TWIN_BLOCK_H_

#include <memory>

#include "core/data/features.h"
#include "core/runtime.h"

namespace sturdy::twin {

// A column of ones, then a compact, scaled copy of some features on some rows. Sparse features stay
// sparse. Vectors with a value per row are padded with zeros to whole tiles.
class Block {
 public:
  Block(Index rows, Index columns) : rows_(rows), columns_(columns) {}
  virtual ~Block() = default;

  Index columns() const { return columns_; }
  Doubles row_vector() const;

  // values = block * coef.
  virtual void multiply(const double* coef, Doubles& values) const = 0;
  // out += block' * values.
  virtual void add_products(const Doubles& values, double* out) const = 0;
  // block' * diag(weights) * block.
  virtual Doubles gram(const Doubles& weights, const Runtime& runtime) const = 0;

 private:
  Index rows_;
  Index columns_;
};

std::unique_ptr<Block> make_block(const Features& x, const Indices& rows, const Indices& features);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_BLOCK_H_
