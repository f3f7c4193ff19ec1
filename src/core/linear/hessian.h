#ifndef STURDYSVM_CORE_LINEAR_HESSIAN_H_
#define STURDYSVM_CORE_LINEAR_HESSIAN_H_

#include "core/linear/sparse_basis.h"

namespace sturdy {

// The matrix of Newton's equations in (w, b), or something near it:
//   diag(1, ..., 1, prior) + [X 1]' diag(curvature) [X 1].
class Hessian {
 public:
  virtual ~Hessian() = default;

  // Negative curvature counts as none.
  virtual void update(const Doubles& curvature, double prior) = 0;
  virtual Doubles solve(const Doubles& gradient) const = 0;
  // Asks for more accuracy, since the steps have been poor.
  virtual void refine() = 0;
};

// Forms the matrix, from a sample of the rows if they are many, and factorises it.
std::unique_ptr<Hessian> factored_hessian(const Basis& basis);

// Solves by conjugate gradients, for when the columns are too many for that.
std::unique_ptr<Hessian> iterative_hessian(const SparseBasis& basis);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_HESSIAN_H_
