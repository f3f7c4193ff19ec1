#include "bridge.h"
#include "core/losses/traits.h"

// Both functions choose open parameters as they would be for a response of unit scale.

// [[Rcpp::export(rng = false)]]
Rcpp::List native_loss_curve(const Rcpp::List& loss, const std::vector<double>& v,
                             bool classification) {
  sturdy::LossSpec spec = as_loss_spec(loss);
  const sturdy::LossPtr function = sturdy::make_loss(spec, {classification});
  sturdy::Doubles value;
  sturdy::Doubles slope;
  sturdy::Doubles curvature;
  sturdy::Doubles weight;
  for (const double argument : v) {
    const sturdy::LossPoint point = function->at(argument);
    value.push_back(point.value);
    slope.push_back(point.slope);
    curvature.push_back(point.curvature);
    weight.push_back(point.weight);
  }
  return Rcpp::List::create(Rcpp::Named("value") = value, Rcpp::Named("slope") = slope,
                            Rcpp::Named("curvature") = curvature, Rcpp::Named("weight") = weight,
                            Rcpp::Named("loss") = with_parameters(loss, spec));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List native_loss_traits(const Rcpp::List& loss, bool classification) {
  sturdy::LossSpec spec = as_loss_spec(loss);
  const sturdy::LossPtr function = sturdy::make_loss(spec, {classification});
  return Rcpp::List::create(
      Rcpp::Named("convex") = function->is_convex(),
      Rcpp::Named("smooth") = sturdy::is_smooth(*function),
      Rcpp::Named("kinked") = function->base().has_kink(),
      Rcpp::Named("reweightable") = function->shape() != sturdy::Loss::Shape::kOther,
      Rcpp::Named("bounded") = sturdy::is_bounded(*function),
      Rcpp::Named("insensitive") = sturdy::has_insensitive_zone(*function));
}
