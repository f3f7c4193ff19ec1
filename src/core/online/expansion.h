#ifndef STURDYSVM_CORE_ONLINE_EXPANSION_H_
#define STURDYSVM_CORE_ONLINE_EXPANSION_H_

#include "core/algebra/tiled.h"
#include "core/online/columns.h"

namespace sturdy::online {

// Functions that share their support vectors. Each is a sum of terms: a constant, then the kernel
// at each support vector.
class Expansion {
 public:
  explicit Expansion(const Kernel& kernel) : kernel_(kernel) {}

  const RowList& support() const { return support_; }
  const Embedding& embedding() const { return embedding_; }
  Index terms() const { return support_.size() + 1; }
  Index outputs() const { return size_of(coef); }
  Doubles zeros() const { return Doubles(simd::padded(terms())); }

  // Takes new support vectors, with coefficients of zero.
  void reset(RowList support, const Embedding& embedding, Index outputs);
  // Keeps the support vectors and their coefficients.
  void embed(const Embedding& embedding);
  // Replaces support vector i, or appends one if i is their number.
  void put(Index i, const double* row);

  // The value of each function at a row. `scratch` is resized as needed.
  void evaluate(const double* row, Buffer<double>& scratch, double* values) const;
  // out(i, j) is term j at rows.row(slots[i]).
  void terms_at(const RowList& rows, const Indices& slots, Tiled& out) const;
  // The kernel between the support vectors, by term. The constant's row and column are zero.
  Tiled penalty() const;

  void archive(const Archive& field);

  // By function, then by term, padded to whole tiles.
  std::vector<Doubles> coef;
  // evaluate() multiplies by this, so that all coefficients can decay at the price of one.
  double gain = 1;

 private:
  void fill(const Tiled& targets, Tiled& out) const;

  Kernel kernel_;
  Embedding embedding_;
  RowList support_;
  Tiled points_;  // a row per term
};

// The other class with the highest score.
Index strongest_rival(const Doubles& scores, Index label);

// The points of some rows.
Tiled embed_rows(const Embedding& embedding, const RowList& rows, const Indices& slots);

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_EXPANSION_H_
