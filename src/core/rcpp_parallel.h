#ifndef STURDYSVM_CORE_RCPP_PARALLEL_H_
#define STURDYSVM_CORE_RCPP_PARALLEL_H_

// The core has no use for RcppParallel's matrix class, which in older versions derives from the
// deprecated std::iterator. Defining its include guard leaves it out.
#define __RCPP_PARALLEL_RMATRIX__  // NOLINT(bugprone-reserved-identifier)

#include <RcppParallel.h>

#endif  // STURDYSVM_CORE_RCPP_PARALLEL_H_
