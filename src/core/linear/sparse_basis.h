#ifndef STURDYSVM_CORE_LINEAR_SPARSE_BASIS_H_
#define STURDYSVM_CORE_LINEAR_SPARSE_BASIS_H_

#include "core/data/compressed_rows.h"
#include "core/linear/basis.h"
#include "core/parallel_sum.h"

namespace sturdy {

// Scaled features by rows. Row i is entries().row(i) - center(), so that the zeros stay.
class SparseBasis final : public Basis {
 public:
  SparseBasis(CompressedRows entries, Doubles center, const Runtime& runtime);

  const CompressedRows& entries() const { return entries_; }
  const Doubles& center() const { return center_; }

  double work() const override;
  Doubles times(const double* w, double accuracy) const override;
  Doubles transposed_times(const Doubles& coef, double accuracy) const override;
  void fill(const Indices& rows, double* tiles, Index stride) const override;
  void add_gram(const Indices& rows, const Doubles& weights, double* sums) const override;
  double gram_work() const override;
  std::unique_ptr<Basis> subset(const Indices& rows) const override;

  // Calls add(row, sums) for each of `rows`, and returns the sums, one for each column and one
  // more.
  template <typename Add>
  Doubles sum_over(const Indices& rows, const Add& add) const {
    const Index grain = 256 + 50 * columns() * this->rows() / (entries_.cells() + 1);
    return parallel_sum(runtime(), size_of(rows), grain, columns() + 1,
                        work() * static_cast<double>(rows.size()),
                        [&](Index first, Index end, double* sums) {
                          for (Index at = first; at < end; ++at) add(rows[at], sums);
                        });
  }

 private:
  CompressedRows entries_;
  Doubles center_;
};

// `x` may be dense.
std::unique_ptr<SparseBasis> sparse_basis(const Features& x, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_SPARSE_BASIS_H_
