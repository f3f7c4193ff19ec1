#ifndef STURDYSVM_CORE_TWIN_QUADRATIC_H_
#define STURDYSVM_CORE_TWIN_QUADRATIC_H_

#include "core/runtime.h"
#include "core/types.h"

namespace sturdy::twin {

// Minimises g'd + d'Hd / 2 + sum of penalties[j] |start[j] + d[j]| by an active-set method. The
// Cholesky factor of the free coefficients is updated as they come and go, and kept between calls.
class PenalisedQuadratic {
 public:
  PenalisedQuadratic(Doubles hessian, Doubles penalties, const Runtime& runtime);

  // Moves `coef` from the start to the minimum. False if H is not positive definite on the way.
  bool minimise(Doubles& coef, Doubles gradient);

 private:
  bool start_from(const Indices& free);
  bool release(Index j);
  void hold(Index position);
  void solve(Doubles& values) const;
  double* factor_row(Index position) { return &factor_[position * size_]; }
  const double* factor_row(Index position) const { return &factor_[position * size_]; }

  const Runtime& runtime_;
  Doubles hessian_;
  Doubles penalties_;
  Index size_;
  Indices free_;
  std::vector<bool> is_free_;
  Doubles factor_;  // lower triangular, by rows
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_QUADRATIC_H_
