#ifndef STURDYSVM_CORE_SOLVERS_KERNEL_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_KERNEL_SOLVER_H_

#include "core/kernels/kernel_matrix.h"
#include "core/solvers/solver.h"

namespace sturdy {

// A solver with a coefficient for each row. It works in single precision until the rounding errors
// in its sums approach the tolerance, and from then on in double.
class KernelSolver : public Solver {
 public:
  KernelSolver(const KernelMatrix& kernel, double max_iterations);

  const Solution& solution() const override { return solution_; }
  void start_from(const Doubles& coef, double intercept) override;

 protected:
  // Goes on from where another solver on the same kernel has got to.
  void adopt(const KernelSolver& other);
  void add_rounding(double error);
  // Whether rounding hides the progress at a gap of `gap`, or spoils a result at `tolerance`.
  bool needs_double(double gap, double tolerance) const;
  void switch_to_double();
  // Adds `change` to the coefficients, and its effect to the sums.
  void shift(const Doubles& change);
  // Multiplies the coefficients and their sums.
  void stretch(double ratio);
  void update_norm();
  bool has_budget() const { return iterations_ < max_iterations_; }

  const KernelMatrix& kernel_;
  Solution solution_;
  Precision precision_;
  double iterations_ = 0;
  double max_iterations_;

 private:
  double rounding_ = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_KERNEL_SOLVER_H_
