#ifndef STURDYSVM_CORE_LINEAR_PRIMAL_SOLVER_H_
#define STURDYSVM_CORE_LINEAR_PRIMAL_SOLVER_H_

#include "core/linear/hessian.h"

namespace sturdy {

// Minimises any loss over (w, b) by Newton's method, so that neither the scales of the columns nor
// the cost slow it much. Kinks are rounded off, less and less (see SmoothedLoss). An iteration is
// one Newton step.
std::unique_ptr<Solver> primal_solver(const Basis& basis, std::unique_ptr<Hessian> hessian,
                                      double max_iterations);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_PRIMAL_SOLVER_H_
