#include "bind_runtime.h"

// [[Rcpp::export(rng = false)]]
int native_ping() { return 1; }
