#ifndef STURDYSVM_BRIDGE_H_
#define STURDYSVM_BRIDGE_H_

#include <Rcpp/Lightest>

#include "core/data/features.h"
#include "core/kernels/traits.h"
#include "core/losses/registry.h"
#include "core/runtime.h"

// Conversions between R's objects and the core's, shared by the bindings.

// A runtime that answers R's interrupts.
inline sturdy::Runtime r_runtime(int threads) {
  return {threads, [] { Rcpp::checkUserInterrupt(); }};
}

// NULL gives an empty vector.
sturdy::Doubles as_doubles(SEXP values);

// `x` is a double matrix or a dgCMatrix. `scaling` is list(center, scale), or NULL for none.
sturdy::Features as_features(SEXP x, SEXP scaling);

const sturdy::KernelTraits& traits_of(const Rcpp::List& kernel);

// `kernel` has a name and named parameters, all of them settled and none negative.
sturdy::Kernel as_kernel(const Rcpp::List& kernel);

// `loss` has a name, named parameters that are NA where open, and for a cap an inner loss.
sturdy::LossSpec as_loss_spec(const Rcpp::List& loss);

// A copy of `loss` with the parameters of `spec`.
Rcpp::List with_parameters(const Rcpp::List& loss, const sturdy::LossSpec& spec);

#endif  // STURDYSVM_BRIDGE_H_
