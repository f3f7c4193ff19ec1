#ifndef STURDYSVM_CORE_RCPP_PARALLEL_H_
#define STURDYSVM_CORE_RCPP_PARALLEL_H_

// Older versions of RcppParallel use std::iterator, which C++17 deprecates. Read as a system
// header, it raises no warning that R CMD check would charge to this package.
#pragma GCC system_header

#include <RcppParallel.h>

#endif  // STURDYSVM_CORE_RCPP_PARALLEL_H_
