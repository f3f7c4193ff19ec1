#ifndef STURDYSVM_BRIDGE_MIXTURE_H_
#define STURDYSVM_BRIDGE_MIXTURE_H_

#include "bridge.h"
#include "core/kernels/mixture.h"

// A learned kernel as a fit stores it: the `columns` that have maps, counted from 1, a vector of
// `knots` for each, and `parts`, each with its `kind`, `share` and `values`.
Rcpp::List wrap_mixture(const sturdy::Mixture& mixture);

// Refuses one that is damaged, or does not suit data of this many columns.
sturdy::Mixture as_mixture(const Rcpp::List& stored, sturdy::Index columns);

#endif  // STURDYSVM_BRIDGE_MIXTURE_H_
