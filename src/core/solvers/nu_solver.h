#ifndef STURDYSVM_CORE_SOLVERS_NU_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_NU_SOLVER_H_

#include <functional>

#include "core/losses/registry.h"
#include "core/solvers/solver.h"

namespace sturdy {

// A nu-SVM is the ordinary one with a second constraint: the coefficients' sizes add up to the
// share `nu` of their bounds. Its multiplier is the half-width of the tube in regression, and in
// classification the margin, which is the inverse of the cost. The share falls as the tube or the
// cost grows, so a search over warm-started ordinary problems meets the constraint.
//
// Returns that search around `inner` if `spec` has a `nu`, and otherwise `inner`. `diagonal` gives
// K(x, x) for each row.
std::unique_ptr<Solver> with_support_share(std::unique_ptr<Solver> inner, LossSpec spec,
                                           const LossContext& context,
                                           const std::function<Doubles()>& diagonal);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_NU_SOLVER_H_
