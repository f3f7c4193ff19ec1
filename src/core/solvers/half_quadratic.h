#ifndef STURDYSVM_CORE_SOLVERS_HALF_QUADRATIC_H_
#define STURDYSVM_CORE_SOLVERS_HALF_QUADRATIC_H_

#include "core/solvers/solver.h"

namespace sturdy {

// Extends a solver of convex losses to capped ones. A cap is concave in its base, so the base,
// weighted by the cap's slope at the current fit, lies above the loss and touches it there:
// minimising that, round after round, never raises the objective.
std::unique_ptr<Solver> half_quadratic(std::unique_ptr<Solver> convex, Index max_rounds);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_HALF_QUADRATIC_H_
