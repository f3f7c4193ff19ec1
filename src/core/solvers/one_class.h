#ifndef STURDYSVM_CORE_SOLVERS_ONE_CLASS_H_
#define STURDYSVM_CORE_SOLVERS_ONE_CLASS_H_

#include "core/kernels/kernel_matrix.h"
#include "core/solvers/solver.h"

namespace sturdy {

struct OneClassFit {
  Solution solution;
  Status status;
};

// Minimises coef' K coef / 2 over 0 <= coef <= weights with sum(coef) = nu * sum(weights), the dual
// of Schoelkopf's one-class machine as LIBSVM scales it. K coef + intercept is negative outside the
// region that it finds.
OneClassFit fit_one_class(const KernelMatrix& kernel, const Doubles& weights, double nu,
                          double tolerance, double max_iterations);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_ONE_CLASS_H_
