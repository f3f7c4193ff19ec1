#include "bridge.h"
#include "core/bias/bias_term.h"
#include "core/data/row_keys.h"
#include "core/kernels/kernel_matrix.h"

// [[Rcpp::export(rng = false)]]
std::vector<double> native_bias_sums(SEXP x, SEXP scaling, double sigma,
                                     const std::vector<double>& shares, int threads) {
  const sturdy::Runtime runtime = r_runtime(threads);
  const sturdy::Features features = as_features(x, scaling);
  const sturdy::Kernel kernel = sturdy::squared_bias_kernel(sigma, features.columns);
  const auto columns = static_cast<double>(features.columns);
  return sturdy::sums_over_others(*sturdy::kernel_matrix(kernel, features, runtime), shares,
                                  columns * columns);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> native_row_keys(SEXP x, SEXP scaling) {
  return sturdy::row_keys(as_features(x, scaling));
}
