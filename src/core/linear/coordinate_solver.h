#ifndef STURDYSVM_CORE_LINEAR_COORDINATE_SOLVER_H_
#define STURDYSVM_CORE_LINEAR_COORDINATE_SOLVER_H_

#include "core/linear/sparse_basis.h"

namespace sturdy {

// Solves the dual (see conjugate.h) of a convex loss one row at a time, keeping w up to date. That
// is quickest where the rows are nearly orthogonal, as long sparse ones are, and slow elsewhere: a
// problem that takes more than `patience` passes over the data goes to `fallback`, as do all later
// ones. An iteration is one such pass.
std::unique_ptr<Solver> coordinate_solver(const SparseBasis& basis, double patience,
                                          std::unique_ptr<Solver> fallback);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_COORDINATE_SOLVER_H_
