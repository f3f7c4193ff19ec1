#ifndef STURDYSVM_CORE_LINEAR_BASIS_H_
#define STURDYSVM_CORE_LINEAR_BASIS_H_

#include <memory>

#include "core/machine/space.h"
#include "core/runtime.h"

namespace sturdy {

// A matrix X of explicit features, a row for each training row, so that f = X w and |f| = |w|.
//
// The solvers on a basis keep in Solution::coef the rows' coefficients, then w. At the optimum w is
// X' times the former.
class Basis {
 public:
  Basis(Index columns, const Runtime& runtime) : columns_(columns), runtime_(runtime) {}
  virtual ~Basis() = default;

  const Runtime& runtime() const { return runtime_; }
  Index rows() const { return size_of(squared_norms_); }
  Index columns() const { return columns_; }
  // K(x, x) for each row.
  const Doubles& squared_norms() const { return squared_norms_; }
  // The cost of one row of a product, in vectorised multiply-adds.
  virtual double work() const = 0;

  // X w and X' coef. Rounding may change f by `accuracy` if that is quicker.
  virtual Doubles times(const double* w, double accuracy) const = 0;
  virtual Doubles transposed_times(const Doubles& coef, double accuracy) const = 0;
  // Writes some rows to tiles that lie `stride` apart. The last is padded with finite values.
  virtual void fill(const Indices& rows, double* tiles, Index stride) const = 0;

  // Adds [X 1]' diag(weights) [X 1] over some rows to the lower triangle of column-major `sums`.
  virtual void add_gram(const Indices& rows, const Doubles& weights, double* sums) const;
  // The cost of one row of that.
  virtual double gram_work() const;

  // The new basis may borrow from this one.
  virtual std::unique_ptr<Basis> subset(const Indices& rows) const = 0;
  // `rows` are the positions of this basis's rows in the whole training data.
  virtual Function function(const Solution& solution, const Indices& rows) const;

 protected:
  Doubles squared_norms_;

 private:
  Index columns_;
  const Runtime& runtime_;
};

// The solution with these coefficients. None are the zero function.
Solution solution_on(const Basis& basis, const Doubles& coef, double intercept);

// Where a convex loss leaves the free intercept a whole interval, moves it to the middle.
void center_intercept(const Loss& loss, const Problem& problem, double tolerance,
                      Solution& solution);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_BASIS_H_
