#ifndef STURDYSVM_BIND_RUNTIME_H_
#define STURDYSVM_BIND_RUNTIME_H_

#include <Rcpp/Lightest>

#include "core/runtime.h"

// A runtime that answers R's interrupts.
inline sturdy::Runtime r_runtime(int threads) {
  return {threads, [] { Rcpp::checkUserInterrupt(); }};
}

#endif  // STURDYSVM_BIND_RUNTIME_H_
