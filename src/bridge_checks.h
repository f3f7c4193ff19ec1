#ifndef STURDYSVM_BRIDGE_CHECKS_H_
#define STURDYSVM_BRIDGE_CHECKS_H_

#include <vector>

#include "bridge.h"
#include "core/machine/decision.h"

// The core trusts every size and position that it is given. A model may have been edited or damaged
// since it was fitted, so what the bindings read from one passes these checks first.

// Unless `intact`, raises R's error of a damaged model, which names this `part` of it.
void require_part(bool intact, const char* part);

// The `functions` of a model, and its `vectors`, must suit its kernel's `form` and the rows of `x`.
void check_functions(const std::vector<sturdy::Function>& functions,
                     sturdy::KernelTraits::Form form, SEXP vectors, const sturdy::Features& x);

// `decisions` must have a column for each pair of `classes`.
void check_pairs(const Rcpp::NumericMatrix& decisions, int classes);

// Each response must have a fitted value, and a weight and a row of `x` unless those are NULL.
void check_residuals(SEXP y, SEXP fitted, SEXP weights, SEXP x);

#endif  // STURDYSVM_BRIDGE_CHECKS_H_
