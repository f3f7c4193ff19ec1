#include "bridge.h"
#include "bridge_checks.h"
#include "core/tracking/lots.h"
#include "core/tracking/risk_model.h"
#include "core/tracking/selection.h"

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

Rcpp::NumericMatrix write_matrix(const tracking::Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), values.data()};
}

// `downside` is the number of periods in which only a shortfall counts.
tracking::Risk read_risk(const Rcpp::List& risk) {
  return tracking::downside_of({read_matrix(risk["scenarios"]), read_vector(risk["target"]), 0,
                                read_vector(risk["specific"]), read_vector(risk["anchor"])},
                               Rf_asInteger(risk["downside"]));
}

Rcpp::List write_risk(const tracking::Risk& risk, double unavoidable) {
  return Rcpp::List::create(Rcpp::Named("scenarios") = write_matrix(risk.scenarios),
                            Rcpp::Named("target") = write_vector(risk.target),
                            Rcpp::Named("specific") = write_vector(risk.specific),
                            Rcpp::Named("anchor") = write_vector(risk.anchor),
                            Rcpp::Named("unavoidable") = unavoidable);
}

tracking::Mandate read_mandate(const Rcpp::List& fields) {
  const tracking::Vector budget = read_vector(fields["budget"]);
  tracking::Mandate mandate;
  mandate.max_stocks = Rf_asInteger(fields["k"]);
  mandate.lower = read_vector(fields["lower"]);
  mandate.upper = read_vector(fields["upper"]);
  mandate.required = read_positions(fields["required"]);
  mandate.set_limits({read_matrix(fields["rows"]), read_vector(fields["row_lower"]),
                      read_vector(fields["row_upper"])});
  mandate.budget_lower = budget[0];
  mandate.budget_upper = budget[1];
  mandate.current = read_vector(fields["current"]);
  mandate.max_turnover = Rf_asReal(fields["max_turnover"]);
  // A risk's value is half of the mean squared error, against which R states the penalty.
  mandate.trade_prices = read_vector(fields["penalty"]) / 2;
  return mandate;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP native_wild_index_periods(SEXP stocks, SEXP index, double threshold, int threads) {
  return write_positions(tracking::wild_index_periods({read_matrix(stocks), read_vector(index)},
                                                      threshold, r_runtime(threads)));
}

// [[Rcpp::export(rng = false)]]
SEXP native_surprises(SEXP stocks, SEXP index, int threads) {
  const tracking::Surprises found =
      tracking::surprises({read_matrix(stocks), read_vector(index)}, r_runtime(threads));
  return Rcpp::List::create(Rcpp::Named("residuals") = write_matrix(found.residuals),
                            Rcpp::Named("scales") = write_vector(found.scales));
}

// `known` is NULL, or a weight per stock.
// [[Rcpp::export(rng = false)]]
SEXP native_index_weights(SEXP stocks, SEXP index, SEXP known, int threads) {
  const tracking::Market market{read_matrix(stocks), read_vector(index)};
  const tracking::IndexWeights found =
      Rf_isNull(known) != FALSE ? tracking::infer_index_weights(market, r_runtime(threads))
                                : tracking::known_index_weights(market, read_vector(known));
  return Rcpp::List::create(Rcpp::Named("weights") = write_vector(found.weights),
                            Rcpp::Named("unexplained") = write_vector(found.unexplained),
                            Rcpp::Named("noise") = found.noise);
}

// [[Rcpp::export(rng = false)]]
SEXP native_risk_model(SEXP stocks, SEXP index, SEXP index_weights, bool downside, int threads) {
  const Rcpp::List fields(index_weights);
  const tracking::RiskModel model =
      tracking::risk_model({read_matrix(stocks), read_vector(index)},
                           {read_vector(fields["weights"]), read_vector(fields["unexplained"]),
                            Rf_asReal(fields["noise"])},
                           downside, r_runtime(threads));
  return write_risk(model.risk, model.unavoidable);
}

// [[Rcpp::export(rng = false)]]
SEXP native_sample_risk(SEXP stocks, SEXP index) {
  return write_risk(tracking::sample_risk({read_matrix(stocks), read_vector(index)}), 0);
}

// Returns a weight per stock, or NULL when no portfolio was found. With `closest`, the portfolio
// may miss the linear limits.
// [[Rcpp::export(rng = false)]]
SEXP native_select_stocks(SEXP risk_fields, SEXP mandate_fields, SEXP start, bool may_sell,
                          int restarts, bool closest, int threads) {
  const tracking::Mandate mandate = read_mandate(mandate_fields);
  const tracking::Portfolio portfolio =
      (closest ? tracking::closest_portfolio : tracking::select_portfolio)(
          read_risk(risk_fields), mandate, {read_positions(start), may_sell, restarts},
          r_runtime(threads));
  if (!portfolio.feasible()) return R_NilValue;
  Rcpp::NumericVector weights(mandate.stock_count());
  for (Index i = 0; i < portfolio.weights.size(); ++i) {
    weights[portfolio.stocks[i]] = portfolio.weights[i];
  }
  return weights;
}

// [[Rcpp::export(rng = false)]]
SEXP native_round_to_lots(SEXP problem_fields) {
  const Rcpp::List fields(problem_fields);
  const tracking::LotProblem problem{
      read_matrix(fields["covariance"]), read_vector(fields["lot_values"]),
      read_vector(fields["costs"]),      read_vector(fields["wanted"]),
      read_vector(fields["lowest"]),     read_vector(fields["highest"]),
      read_vector(fields["least_size"]), Rf_asReal(fields["cash"])};
  const Index count = problem.lot_values.size();
  const tracking::Matrix& covariance = problem.covariance;
  require_part(covariance.rows() == count && covariance.cols() == count && covariance.allFinite() &&
                   (covariance.diagonal().array() >= 0).all() &&
                   covariance.isApprox(covariance.transpose(), 1e-8),
               "covariance");
  for (const tracking::Vector* values :
       {&problem.costs, &problem.wanted, &problem.lowest, &problem.highest, &problem.least_size}) {
    require_part(values->size() == count && !values->hasNaN(), "weights and limits");
  }
  return write_vector(tracking::round_to_lots(problem, r_runtime(1)));
}
