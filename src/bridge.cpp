#include "bridge.h"

#include <stdexcept>
#include <string>

sturdy::Doubles as_doubles(SEXP values) {
  return Rf_isNull(values) ? sturdy::Doubles() : Rcpp::as<sturdy::Doubles>(values);
}

sturdy::Features as_features(SEXP x, SEXP scaling) {
  sturdy::Features features;
  if (Rf_isS4(x)) {
    const auto slot = [x](const char* name) { return R_do_slot(x, Rf_install(name)); };
    features.rows = INTEGER(slot("Dim"))[0];
    features.columns = INTEGER(slot("Dim"))[1];
    features.values = REAL(slot("x"));
    features.starts = INTEGER(slot("p"));
    features.row_of = INTEGER(slot("i"));
  } else {
    if (TYPEOF(x) != REALSXP) throw std::invalid_argument("The matrix must hold doubles.");
    features.rows = Rf_nrows(x);
    features.columns = Rf_ncols(x);
    features.values = REAL(x);
  }
  if (Rf_isNull(scaling)) {
    features.center.assign(features.columns, 0);
    features.scale.assign(features.columns, 1);
  } else {
    const Rcpp::List parts(scaling);
    features.center = as_doubles(parts["center"]);
    features.scale = as_doubles(parts["scale"]);
  }
  return features;
}

const sturdy::KernelTraits& traits_of(const Rcpp::List& kernel) {
  return sturdy::kernel_traits(kernel["name"]);
}

sturdy::Kernel as_kernel(const Rcpp::List& kernel) {
  const sturdy::KernelTraits& traits = traits_of(kernel);
  if (traits.make == nullptr) {
    throw std::invalid_argument(std::string("The ") + traits.name + " kernel cannot be used here.");
  }
  const Rcpp::NumericVector parameters = kernel["parameters"];
  return traits.make([&](const char* name) -> double { return parameters[name]; });
}

sturdy::LossSpec as_loss_spec(const Rcpp::List& loss) {
  const Rcpp::NumericVector parameters = loss["parameters"];
  sturdy::LossSpec spec{loss["name"], {}, as_doubles(parameters), {}};
  if (parameters.size() > 0) spec.names = Rcpp::as<std::vector<std::string>>(parameters.names());
  if (loss.containsElementNamed("inner") && !Rf_isNull(loss["inner"])) {
    spec.inner.push_back(as_loss_spec(loss["inner"]));
  }
  return spec;
}

Rcpp::List with_parameters(const Rcpp::List& loss, const sturdy::LossSpec& spec) {
  Rcpp::List copy = Rcpp::clone(loss);
  Rcpp::NumericVector parameters = copy["parameters"];
  std::copy(spec.values.begin(), spec.values.end(), parameters.begin());
  copy["parameters"] = parameters;
  if (!spec.inner.empty()) copy["inner"] = with_parameters(loss["inner"], spec.inner[0]);
  return copy;
}
