#ifndef STURDYSVM_CORE_TWIN_SOLVERS_H_
#define STURDYSVM_CORE_TWIN_SOLVERS_H_

#include "core/twin/objective.h"

// Each solver moves `coef` until it meets `tolerance` or has taken `budget` iterations,
// and leaves the objective evaluated there.
namespace sturdy::twin {

// Proximal Newton steps. Its cost is cubic in the features, and blind to their correlation.
Outcome newton(Objective& objective, Doubles& coef, double tolerance, Index budget);

// Proximal gradient steps with momentum, backtracking and restarts, for many features.
Outcome accelerated(Objective& objective, Doubles& coef, double tolerance, Index budget);

// The published iPiano: momentum 0.5 and a fixed step from the Lipschitz constant.
Outcome ipiano(Objective& objective, Doubles& coef, double tolerance, Index budget);

// The rise in an objective that rounding alone can cause.
inline double rounding_slack(double value) { return 1e-14 * (1 + std::abs(value)); }

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SOLVERS_H_
