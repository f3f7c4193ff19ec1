#ifndef STURDYSVM_CORE_SOLVERS_DUAL_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_DUAL_SOLVER_H_

#include "core/solvers/active_set.h"
#include "core/solvers/block_smo.h"
#include "core/solvers/kernel_solver.h"

namespace sturdy {

// Solves the dual (see conjugate.h) of any convex piecewise linear-quadratic loss by decomposition:
// it solves a working set roughly, updates the sums for the coefficients that moved, and repeats.
// An iteration is one step within a working set.
class DualSolver final : public KernelSolver {
 public:
  // With `by_gain` and a penalised intercept this is clipDCD: see DualBlock.
  DualSolver(const KernelMatrix& kernel, double max_iterations, bool by_gain = false)
      : KernelSolver(kernel, max_iterations), by_gain_(by_gain) {}

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override;
  void start_from(const Doubles& coef, double intercept) override;
  void rescale_costs(double ratio) override;
  // Under a free intercept the coefficients add up to this in place of zero. The start must too.
  void fix_total(double total) { total_ = total; }

 private:
  void make_feasible(const Piecewise& loss, const Problem& problem);
  double descend(const Piecewise& loss, const Problem& problem, double tolerance);
  bool solve_block(const Piecewise& loss, const Problem& problem, ActiveSet& active,
                   Indices& positions, double shared_slope, double tolerance);
  void finish(const Piecewise& loss, const Problem& problem);

  bool by_gain_;
  double total_ = 0;
  BlockSmo<float> single_;
  BlockSmo<double> double_;
  std::vector<char> at_bound_;
  bool stretched_ = false;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_DUAL_SOLVER_H_
