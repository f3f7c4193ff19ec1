#include "bridge.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "bridge_checks.h"

sturdy::Doubles as_doubles(SEXP values) {
  return Rf_isNull(values) ? sturdy::Doubles() : Rcpp::as<sturdy::Doubles>(values);
}

sturdy::Features as_features(SEXP x, SEXP scaling) {
  sturdy::Features features;
  if (Rf_isS4(x)) {
    const auto slot = [x](const char* name, int type, R_xlen_t least_size) {
      SEXP values = Rf_getAttrib(x, Rf_install(name));
      require_part(TYPEOF(values) == type && Rf_xlength(values) >= least_size, "sparse matrix");
      return values;
    };
    const int* const shape = INTEGER(slot("Dim", INTSXP, 2));
    require_part(shape[0] >= 0 && shape[1] >= 0, "sparse matrix");
    features.rows = shape[0];
    features.columns = shape[1];
    features.starts = INTEGER(slot("p", INTSXP, features.columns + 1));
    features.values = REAL(slot("x", REALSXP, features.starts[features.columns]));
    features.row_of = INTEGER(slot("i", INTSXP, features.starts[features.columns]));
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
    const auto is_scale = [](double scale) { return scale > 0; };
    const auto is_center = [](double center) { return std::isfinite(center); };
    require_part(sturdy::size_of(features.center) == features.columns &&
                     sturdy::size_of(features.scale) == features.columns &&
                     std::all_of(features.center.begin(), features.center.end(), is_center) &&
                     std::all_of(features.scale.begin(), features.scale.end(), is_scale),
                 "scaling");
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
  return traits.make([&](const char* name) {
    const double value = parameters[name];
    require_part(value >= 0, "kernel");
    return value;
  });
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
