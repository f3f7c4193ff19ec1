#include <algorithm>
#include <cmath>

#include "bridge.h"
#include "bridge_checks.h"
#include "core/probability/pairwise.h"

// A column of slope, offset and floor for each pair of classes. `labels` count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix native_fit_sigmoids(const Rcpp::NumericMatrix& decisions,
                                        const std::vector<int>& labels, int classes,
                                        const std::vector<double>& weights, int threads) {
  check_pairs(decisions, classes);
  const auto is_class = [classes](int label) { return label >= 0 && label < classes; };
  require_part(sturdy::size_of(labels) == decisions.nrow() && weights.size() == labels.size() &&
                   std::all_of(labels.begin(), labels.end(), is_class),
               "classes");
  const std::vector<sturdy::Sigmoid> sigmoids = sturdy::fit_sigmoids(
      {decisions.begin(), decisions.nrow(), classes}, labels, weights, r_runtime(threads));
  Rcpp::NumericMatrix result(3, decisions.ncol());
  for (int pair = 0; pair < result.ncol(); ++pair) {
    result(0, pair) = sigmoids[pair].slope;
    result(1, pair) = sigmoids[pair].offset;
    result(2, pair) = sigmoids[pair].floor;
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix native_couple(const Rcpp::NumericMatrix& decisions,
                                  const Rcpp::NumericMatrix& calibration, int classes,
                                  int threads) {
  check_pairs(decisions, classes);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require_part(calibration.nrow() == 3 && calibration.ncol() == decisions.ncol() &&
                   std::all_of(calibration.begin(), calibration.end(), is_finite),
               "calibration");
  std::vector<sturdy::Sigmoid> sigmoids(calibration.ncol());
  for (int pair = 0; pair < calibration.ncol(); ++pair) {
    sigmoids[pair] = {calibration(0, pair), calibration(1, pair), calibration(2, pair)};
  }
  Rcpp::NumericMatrix probabilities(decisions.nrow(), classes);
  sturdy::couple({decisions.begin(), decisions.nrow(), classes}, sigmoids, r_runtime(threads),
                 probabilities.begin());
  return probabilities;
}
