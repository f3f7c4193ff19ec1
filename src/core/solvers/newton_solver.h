#ifndef STURDYSVM_CORE_SOLVERS_NEWTON_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_NEWTON_SOLVER_H_

#include "core/solvers/kernel_solver.h"

namespace sturdy {

// Minimises the objective itself, convex or not, for a loss without a kink. Such a loss leaves
// most coefficients free, which decomposition handles slowly. Each iteration takes the Newton
// direction for a low-rank copy of the kernel, multiplies it by the true kernel, and minimises over
// it and the recent steps, so the objective only falls. The low-rank copy takes at most
// `megabytes`.
std::unique_ptr<Solver> newton_solver(const KernelMatrix& kernel, double max_iterations,
                                      double megabytes);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_NEWTON_SOLVER_H_
