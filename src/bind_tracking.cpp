#include "bridge.h"
#include "core/tracking/risk.h"
#include "core/tracking/search.h"

namespace {

using sturdy::Index;
using sturdy::Indices;
namespace tracking = sturdy::tracking;

tracking::Matrix read_matrix(SEXP values) {
  return Eigen::Map<const tracking::Matrix>(REAL(values), Rf_nrows(values), Rf_ncols(values));
}

tracking::Vector read_vector(SEXP values) {
  return Eigen::Map<const tracking::Vector>(REAL(values), Rf_xlength(values));
}

Indices read_positions(SEXP positions) {
  Indices indices(INTEGER(positions), INTEGER(positions) + Rf_xlength(positions));
  for (Index& index : indices) --index;
  return indices;
}

Rcpp::NumericVector write_positions(const Indices& indices) {
  Rcpp::NumericVector positions(indices.begin(), indices.end());
  for (double& position : positions) ++position;
  return positions;
}

Rcpp::NumericVector write_vector(const tracking::Vector& values) {
  return {values.data(), values.data() + values.size()};
}

tracking::Risk read_risk(const Rcpp::List& risk) {
  return {read_matrix(risk["scenarios"]), read_vector(risk["target"]),
          Rf_asInteger(risk["one_sided"]), read_vector(risk["specific"]),
          read_vector(risk["anchor"])};
}

tracking::Mandate read_mandate(const Rcpp::List& fields) {
  const tracking::Vector budget = read_vector(fields["budget"]);
  tracking::Mandate mandate;
  mandate.max_stocks = Rf_asInteger(fields["k"]);
  mandate.lower = read_vector(fields["lower"]);
  mandate.upper = read_vector(fields["upper"]);
  mandate.required = read_positions(fields["required"]);
  mandate.sector = read_positions(fields["sector"]);
  mandate.sector_lower = read_vector(fields["sector_lower"]);
  mandate.sector_upper = read_vector(fields["sector_upper"]);
  mandate.budget_lower = budget[0];
  mandate.budget_upper = budget[1];
  mandate.current = read_vector(fields["current"]);
  mandate.max_turnover = Rf_asReal(fields["max_turnover"]);
  // A risk's value is half of the mean squared error, against which R states the penalty.
  mandate.turnover_penalty = Rf_asReal(fields["turnover_penalty"]) / 2;
  return mandate;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP native_wild_index_periods(SEXP stocks, SEXP index, double threshold, int threads) {
  return write_positions(tracking::wild_index_periods({read_matrix(stocks), read_vector(index)},
                                                      threshold, r_runtime(threads)));
}

// [[Rcpp::export(rng = false)]]
SEXP native_wild_cells(SEXP stocks, SEXP index, double threshold, int threads) {
  return write_positions(tracking::wild_cells({read_matrix(stocks), read_vector(index)}, threshold,
                                              r_runtime(threads)));
}

// [[Rcpp::export(rng = false)]]
SEXP native_tracking_risk(SEXP stocks, SEXP index, bool shrunk, bool downside, int threads) {
  const tracking::Market market{read_matrix(stocks), read_vector(index)};
  const tracking::Risk risk = shrunk ? tracking::shrunk_risk(market, downside, r_runtime(threads))
                                     : tracking::sample_risk(market, downside);
  const Rcpp::NumericMatrix scenarios(static_cast<int>(risk.scenarios.rows()),
                                      static_cast<int>(risk.scenarios.cols()),
                                      risk.scenarios.data());
  return Rcpp::List::create(Rcpp::Named("scenarios") = scenarios,
                            Rcpp::Named("target") = write_vector(risk.target),
                            Rcpp::Named("one_sided") = static_cast<int>(risk.one_sided),
                            Rcpp::Named("specific") = write_vector(risk.specific),
                            Rcpp::Named("anchor") = write_vector(risk.anchor));
}

// Returns a weight per stock, or NULL when no portfolio satisfies the mandate. `chosen` is NULL, or
// the stocks to refit.
// [[Rcpp::export(rng = false)]]
SEXP native_select_stocks(SEXP risk_fields, SEXP mandate_fields, SEXP chosen, int restarts,
                          int threads) {
  const tracking::Risk risk = read_risk(risk_fields);
  const tracking::Mandate mandate = read_mandate(mandate_fields);
  const tracking::Portfolio portfolio =
      Rf_isNull(chosen) != FALSE
          ? tracking::select_by_swaps(risk, mandate, restarts, r_runtime(threads))
          : tracking::refit_selection(read_positions(chosen), risk, mandate, r_runtime(threads));
  if (!portfolio.feasible()) return R_NilValue;
  Rcpp::NumericVector weights(mandate.stock_count());
  for (Index i = 0; i < portfolio.weights.size(); ++i) {
    weights[portfolio.stocks[i]] = portfolio.weights[i];
  }
  return weights;
}
