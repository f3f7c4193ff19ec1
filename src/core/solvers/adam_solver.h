#ifndef STURDYSVM_CORE_SOLVERS_ADAM_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_ADAM_SOLVER_H_

#include "core/solvers/kernel_solver.h"

namespace sturdy {

// Adam on the objective itself, convex or not, for a differentiable loss. An iteration is one step,
// on a fresh batch of rows. The rate halves whenever the objective stalls, and the best point seen
// is kept. The status's gap is how far the last steps moved f: unlike the other solvers'
// gaps, it does not bound the distance from the optimum.
std::unique_ptr<Solver> adam_solver(const KernelMatrix& kernel, double max_iterations);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_ADAM_SOLVER_H_
