#ifndef STURDYSVM_CORE_TRACKING_QUADRATIC_PROGRAM_H_
#define STURDYSVM_CORE_TRACKING_QUADRATIC_PROGRAM_H_

#include <optional>
#include <utility>
#include <vector>

#include "core/runtime.h"
#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// lower <= sum of coefficient * x[variable] over the terms <= upper
struct Constraint {
  std::vector<std::pair<Index, double>> terms;
  double lower;
  double upper;
};

// Minimise x'Hx / 2 - linear'x under the constraints, for a positive definite H.
struct QuadraticProgram {
  Matrix hessian;
  Vector linear;
  std::vector<Constraint> constraints;
};

struct QuadraticSolution {
  Vector x;
  Vector multipliers;  // Positive at an upper limit, negative at a lower one.
};

// Goldfarb and Idnani's dual active-set method. Empty when the constraints cannot all hold.
std::optional<QuadraticSolution> solve(const QuadraticProgram& program, const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_QUADRATIC_PROGRAM_H_
