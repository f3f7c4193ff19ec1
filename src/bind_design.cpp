#include "bridge.h"
#include "core/data/gaps.h"
#include "core/data/two_values.h"

// The `low` and `high` value of each column that has exactly two, and NA for the others.
// [[Rcpp::export(rng = false)]]
Rcpp::List native_two_values(SEXP x) {
  const sturdy::Features features = as_features(x, R_NilValue);
  sturdy::Doubles low(features.columns, NA_REAL);
  sturdy::Doubles high(features.columns, NA_REAL);
  for (sturdy::Index k = 0; k < features.columns; ++k) {
    if (const auto values = sturdy::two_values(features, k)) {
      low[k] = values->low;
      high[k] = values->high;
    }
  }
  return Rcpp::List::create(Rcpp::Named("low") = low, Rcpp::Named("high") = high);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List native_expect_gaps(SEXP x, SEXP precision, SEXP weights) {
  const sturdy::ExpectedGaps gaps = sturdy::expect_gaps(
      as_features(x, R_NilValue), as_doubles(precision), as_doubles(weights), r_runtime(1));
  return Rcpp::List::create(Rcpp::Named("filled") = gaps.filled,
                            Rcpp::Named("uncertainty") = gaps.uncertainty);
}
