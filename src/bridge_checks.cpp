#include "bridge_checks.h"

#include <algorithm>
#include <cmath>

namespace {

bool are_finite(const sturdy::Doubles& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

// as_features() has seen to the lengths, which leaves the positions in a sparse matrix.
bool has_ordered_entries(const sturdy::Features& x) {
  if (!x.is_sparse()) return true;
  if (x.starts[0] != 0 || !std::is_sorted(x.starts, x.starts + x.columns + 1)) return false;
  for (sturdy::Index k = 0; k < x.columns; ++k) {
    int previous = -1;
    for (int at = x.starts[k]; at < x.starts[k + 1]; ++at) {
      if (x.row_of[at] <= previous) return false;
      previous = x.row_of[at];
    }
    if (previous >= x.rows) return false;
  }
  return true;
}

sturdy::Index checked_vector_count(SEXP vectors, const sturdy::Features& x) {
  require_part(Rf_isS4(vectors) || TYPEOF(vectors) == REALSXP, "support vectors");
  const sturdy::Features sources = as_features(vectors, R_NilValue);
  require_part(sources.columns == x.columns && has_ordered_entries(sources), "support vectors");
  return sources.rows;
}

}  // namespace

void require_part(bool intact, const char* part) {
  if (intact) return;
  const Rcpp::Function stop("stop_damaged", Rcpp::Environment::namespace_env("sturdysvm"));
  stop(part);
}

void check_functions(const std::vector<sturdy::Function>& functions,
                     sturdy::KernelTraits::Form form, SEXP vectors, const sturdy::Features& x) {
  require_part(!functions.empty(), "coefficients");
  using Form = sturdy::KernelTraits::Form;
  const bool linear = form == Form::kSlopes;
  const sturdy::Index sources =
      linear || form == Form::kMatrix ? x.columns : checked_vector_count(vectors, x);
  const auto is_source = [sources](sturdy::Index row) { return row >= 0 && row < sources; };
  for (const sturdy::Function& function : functions) {
    const sturdy::Doubles& factors = linear ? function.slopes : function.coef;
    const sturdy::Index count = linear ? x.columns : sturdy::size_of(function.rows);
    require_part(sturdy::size_of(factors) == count && are_finite(factors) &&
                     std::isfinite(function.intercept),
                 "coefficients");
    require_part(linear || std::all_of(function.rows.begin(), function.rows.end(), is_source),
                 "support vectors");
  }
}

void check_pairs(const Rcpp::NumericMatrix& decisions, int classes) {
  const sturdy::Index count = classes;
  require_part(count > 0 && decisions.ncol() == count * (count - 1) / 2, "classes");
}

void check_residuals(SEXP y, SEXP fitted, SEXP weights, SEXP x) {
  const R_xlen_t rows = Rf_xlength(y);
  bool intact = rows > 0 && Rf_xlength(fitted) == rows && are_finite(as_doubles(y));
  if (!Rf_isNull(weights)) {
    const sturdy::Doubles values = as_doubles(weights);
    intact = intact && sturdy::size_of(values) == rows && are_finite(values) &&
             *std::min_element(values.begin(), values.end()) >= 0;
  }
  if (!Rf_isNull(x)) {
    const sturdy::Features features = as_features(x, R_NilValue);
    intact = intact && features.rows == rows && has_ordered_entries(features);
  }
  require_part(intact, "training rows");
}
