#ifndef STURDYSVM_CORE_SOLVERS_PRECONDITIONER_H_
#define STURDYSVM_CORE_SOLVERS_PRECONDITIONER_H_

#include <memory>

#include "core/algebra/cholesky.h"
#include "core/solvers/low_rank.h"
#include "core/solvers/subspace.h"

namespace sturdy {

// Solves Newton's equations with the kernel replaced by L L' and a diagonal, for a low-rank L of
// at most `megabytes`. It decides for itself when to follow the curvature and when to grow.
class Preconditioner {
 public:
  Preconditioner(const KernelMatrix& kernel, Precision precision, double megabytes);

  // Called before each step. With `exact_zeros`, it knows every row that has no curvature.
  void update(const LocalModel& model, const Doubles& cost, bool exact_zeros);
  // The step's effect is left empty.
  Step solve(const Doubles& residual, double imbalance) const;

 private:
  bool grow_if_worthwhile(const Doubles& cost);
  void factorise(double prior);

  const KernelMatrix& kernel_;
  std::unique_ptr<LowRank> factor_;
  Index wanted_columns_ = 0;
  Index steps_ = 0;
  Index steps_since_growing_ = 0;

  Doubles curvature_;
  Doubles damping_;
  Doubles gram_;
  Cholesky cholesky_{&kernel_.runtime()};
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_PRECONDITIONER_H_
