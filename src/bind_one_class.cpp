#include <string>

#include "bridge.h"
#include "core/kernels/cached_matrix.h"
#include "core/kernels/stored_matrix.h"
#include "core/solvers/one_class.h"

// A coefficient and a decision value for each row, with the intercept and the solver's status.
// [[Rcpp::export(rng = false)]]
Rcpp::List native_one_class(SEXP x, SEXP scaling, const Rcpp::List& kernel,
                            const std::vector<double>& weights, double nu, double tolerance,
                            double max_iterations, double megabytes, int threads) {
  const sturdy::Runtime runtime = r_runtime(threads);
  const sturdy::Features features = as_features(x, scaling);
  auto matrix = Rcpp::as<std::string>(kernel["name"]) == "precomputed"
                    ? sturdy::precomputed_kernel_matrix(features, runtime)
                    : sturdy::kernel_matrix(as_kernel(kernel), features, runtime);
  sturdy::check_diagonal(matrix->diagonal());
  matrix = sturdy::cache_if_worthwhile(std::move(matrix), megabytes);
  sturdy::OneClassFit fit;
  runtime.with_threads_ready(100 * static_cast<double>(features.rows * features.rows), [&] {
    fit = sturdy::fit_one_class(*matrix, weights, nu, tolerance, max_iterations);
  });
  for (double& sum : fit.solution.sums) sum += fit.solution.intercept;
  return Rcpp::List::create(
      Rcpp::Named("coef") = fit.solution.coef, Rcpp::Named("decision") = fit.solution.sums,
      Rcpp::Named("intercept") = fit.solution.intercept,
      Rcpp::Named("converged") = fit.status.converged, Rcpp::Named("gap") = fit.status.gap,
      Rcpp::Named("iterations") = fit.status.iterations);
}
