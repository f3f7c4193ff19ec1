#ifndef STURDYSVM_CORE_SOLVERS_SUBSPACE_H_
#define STURDYSVM_CORE_SOLVERS_SUBSPACE_H_

#include <deque>

#include "core/types.h"

namespace sturdy {

// A change of a kernel solution.
struct Step {
  Doubles coef;
  double intercept = 0;
  Doubles effect;  // on f at each row, with the intercept
};

// The objective's second-order model at a solution. Along a step its slope is
// effect' residual + intercept * imbalance.
struct LocalModel {
  Doubles residual;      // each coefficient plus the slope of its row's loss: zero at the optimum
  double imbalance = 0;  // the same for the intercept
  Doubles curvature;     // of each row's loss
  Doubles convex_curvature;  // the same, but never negative
  double prior = 0;          // 1 if the intercept is penalised

  double slope_along(const Step& step) const;
};

// The span of the last few steps. Minimising over it does what conjugate gradients do, and goes on
// working when the loss or the preconditioner changes between steps.
class Subspace {
 public:
  // Returns the step that minimises the model over `direction` and the earlier steps.
  const Step& extend(Step direction, const LocalModel& model);
  void clear() { steps_.clear(); }

 private:
  Doubles hessian(const Doubles& curvature) const;
  void update_norms(double prior);

  struct Member {
    Step step;
    std::deque<double> norms;  // the penalty's inner product with each earlier step, and itself
  };
  std::deque<Member> steps_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_SUBSPACE_H_
