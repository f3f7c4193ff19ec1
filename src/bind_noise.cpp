#include "bridge.h"
#include "bridge_checks.h"
#include "core/noise/foretold.h"
#include "core/noise/noise_model.h"

// The noise model's verdict on residuals (see noise_model.h). With the predictors `x`, rows that
// they foretell are trusted.
// [[Rcpp::export(rng = false)]]
Rcpp::List native_judge_residuals(SEXP y, SEXP fitted, SEXP weights = R_NilValue,
                                  SEXP x = R_NilValue, SEXP scaling = R_NilValue,
                                  bool levels_only = false) {
  using Rcpp::_;
  check_residuals(y, fitted, weights, x);
  const sturdy::Runtime runtime = r_runtime(1);
  const sturdy::Features features = Rf_isNull(x) ? sturdy::Features() : as_features(x, scaling);
  sturdy::Foreteller foreteller(features, sturdy::sequence(features.rows), levels_only, runtime);
  const sturdy::Noise noise = sturdy::judge_residuals(
      as_doubles(y), as_doubles(fitted), as_doubles(weights), Rf_isNull(x) ? nullptr : &foreteller);
  return Rcpp::List::create(_["trust"] = noise.trust, _["wary_trust"] = noise.wary_trust,
                            _["sd"] = noise.sd, _["unit"] = noise.unit, _["spread"] = noise.spread,
                            _["reach"] = noise.reach);
}
