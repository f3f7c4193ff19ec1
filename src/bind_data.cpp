#include <numeric>

#include "bridge.h"
#include "core/data/cells.h"
#include "core/data/scaling.h"
#include "core/data/statistics.h"
#include "core/data/wild_cells.h"

// [[Rcpp::export(rng = false)]]
std::vector<int> native_nonfinite_columns(SEXP x) {
  std::vector<int> columns;
  for (const sturdy::Index k : sturdy::nonfinite_columns(as_features(x, R_NilValue))) {
    columns.push_back(static_cast<int>(k + 1));
  }
  return columns;
}

// [[Rcpp::export(rng = false)]]
std::vector<bool> native_varying_columns(SEXP x) {
  return sturdy::varying_columns(as_features(x, R_NilValue));
}

// [[Rcpp::export(rng = false)]]
double native_asymmetry(SEXP x) { return sturdy::asymmetry(as_features(x, R_NilValue)); }

// [[Rcpp::export(rng = false)]]
Rcpp::List native_learn_scaling(SEXP x, SEXP weights, const std::vector<int>& columns, bool robust,
                                int threads) {
  sturdy::Indices indices;
  indices.reserve(columns.size());
  for (const int column : columns) indices.push_back(column - 1);
  const sturdy::ColumnScaling scaling = sturdy::learn_scaling(
      as_features(x, R_NilValue), as_doubles(weights), indices, robust, r_runtime(threads));
  return Rcpp::List::create(Rcpp::Named("center") = scaling.center,
                            Rcpp::Named("scale") = scaling.scale);
}

// [[Rcpp::export(rng = false)]]
double native_weighted_quantile(SEXP values, SEXP weights, double prob) {
  return sturdy::weighted_quantile(as_doubles(values), as_doubles(weights), prob);
}

// The range of the values that are not wild.
// [[Rcpp::export(rng = false)]]
std::vector<double> native_bulk(const std::vector<double>& values, SEXP weights) {
  const sturdy::Doubles counts = as_doubles(weights);
  const auto size = static_cast<double>(values.size());
  const double total = counts.empty() ? size : std::accumulate(counts.begin(), counts.end(), 0.0);
  const sturdy::Sample sample{values.data(), counts.empty() ? nullptr : counts.data(),
                              sturdy::size_of(values), 0, sturdy::weight_of_one_row(counts)};
  const sturdy::Bulk bulk = sturdy::find_bulk(sample, std::max(1.0, size / total), {})
                                .value_or(sturdy::Bulk{-sturdy::kInfinity, sturdy::kInfinity});
  return {bulk.lowest, bulk.highest};
}

// Returns the mean and the sd.
// [[Rcpp::export(rng = false)]]
std::vector<double> native_weighted_moments(SEXP values, SEXP weights) {
  const sturdy::Moments moments = sturdy::weighted_moments(as_doubles(values), as_doubles(weights));
  return {moments.mean, moments.sd};
}
