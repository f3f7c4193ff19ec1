#include <cstring>
#include <string>

#include "bridge.h"
#include "bridge_checks.h"
#include "core/online/learner.h"

namespace {

using sturdy::online::Scale;

// A named list of double vectors. Writing never changes the list that it was given.
class ListStore final : public sturdy::online::Store {
 public:
  explicit ListStore(const Rcpp::List& list) : list_(Rf_shallow_duplicate(list)) {}

  const Rcpp::List& list() const { return list_; }

  Values read(const char* name) const override {
    const R_xlen_t at = position(name);
    if (at < 0) return {nullptr, 0};
    SEXP values = VECTOR_ELT(list_, at);
    require_part(TYPEOF(values) == REALSXP, "state");
    return {REAL(values), Rf_xlength(values)};
  }

  void write(const char* name, Values values) override {
    const double* const end = values.data + values.size;
    const R_xlen_t at = position(name);
    if (at < 0) return list_.push_back(Rcpp::NumericVector(values.data, end), name);
    const Values old = read(name);
    if (old.size == values.size && std::equal(values.data, end, old.data)) return;
    SET_VECTOR_ELT(list_, at, Rf_allocVector(REALSXP, values.size));
    std::copy(values.data, end, REAL(VECTOR_ELT(list_, at)));
  }

 private:
  R_xlen_t position(const char* name) const {
    SEXP names = Rf_getAttrib(list_, R_NamesSymbol);
    const R_xlen_t size = Rf_xlength(names);
    for (R_xlen_t step = 0; step < size; ++step) {
      const R_xlen_t at = (last_ + step) % size;
      if (std::strcmp(CHAR(STRING_ELT(names, at)), name) == 0) return last_ = at;
    }
    return -1;
  }

  Rcpp::List list_;
  // Fields are asked for in the order that they were written, so a search goes on from here.
  mutable R_xlen_t last_ = 0;
};

// A fit's settings and its learner, loaded for rows of `width` columns.
struct Stream {
  Stream(const Rcpp::List& fit, sturdy::Index width, int threads)
      : runtime(r_runtime(threads)), store(Rcpp::as<Rcpp::List>(fit["state"])) {
    const Rcpp::List given = fit["settings"];
    const auto count = [&](const char* name) { return Rcpp::as<int>(given[name]); };
    const std::string scale = given["scale"];
    settings.classification = Rcpp::as<std::string>(fit["task"]) == "classification";
    settings.loss = as_loss_spec(given["loss"]);
    settings.default_loss = given["default_loss"];
    settings.kernel = as_kernel(given["one_column_kernel"]);
    settings.open_gamma = given["open_gamma"];
    settings.scale = scale == "robust" ? Scale::kRobust : scale == "sd" ? Scale::kSd : Scale::kNone;
    settings.cost = given["cost"];
    settings.rate = given["rate"];
    settings.budget = count("budget");
    settings.warmup = count("warmup");
    require_part(settings.budget > 0 && settings.warmup >= 1024, "settings");
    const Rcpp::List blueprint = fit["blueprint"];
    settings.indicator = Rcpp::as<std::vector<bool>>(blueprint["indicator"]);
    require_part(width == sturdy::size_of(settings.indicator), "columns");
    settings.published = Rcpp::as<std::string>(given["method"]) == "ogd";
    learner = (settings.published ? sturdy::online::gradient_learner
                                  : sturdy::online::newton_learner)(settings, store, runtime);
    learner->load();
  }

  sturdy::Runtime runtime;
  ListStore store;
  sturdy::online::StreamSettings settings;
  std::unique_ptr<sturdy::online::Learner> learner;
};

}  // namespace

// Returns the new state, the loss with the parameters that it now takes from the data, and the
// predict-then-learn values, with a column of class scores for each. NULL if the predictions
// overflowed.
// [[Rcpp::export(rng = false)]]
SEXP native_online_learn(const Rcpp::List& fit, SEXP x, const Rcpp::NumericVector& y, int threads) {
  const sturdy::Features rows = as_features(x, R_NilValue);
  Stream stream(fit, rows.columns, threads);
  require_part(y.size() == rows.rows, "response");
  Rcpp::NumericVector fitted(rows.rows);
  sturdy::online::RowList scores;
  if (!stream.learner->learn(rows, y.begin(), fitted.begin(), scores)) return R_NilValue;
  stream.learner->save();
  sturdy::LossSpec chosen = stream.settings.loss;
  sturdy::make_loss(chosen, stream.learner->context());
  const Rcpp::List given = fit["settings"];
  return Rcpp::List::create(
      Rcpp::Named("state") = stream.store.list(),
      Rcpp::Named("loss") = with_parameters(given["loss"], chosen), Rcpp::Named("fitted") = fitted,
      Rcpp::Named("scores") = Rcpp::NumericMatrix(static_cast<int>(scores.width()),
                                                  static_cast<int>(scores.size()), scores.row(0)));
}

// Returns a column per function.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix native_online_predict(const Rcpp::List& fit, SEXP x, int threads) {
  const sturdy::Features rows = as_features(x, R_NilValue);
  const Stream stream(fit, rows.columns, threads);
  Rcpp::NumericMatrix values(static_cast<int>(rows.rows),
                             static_cast<int>(stream.learner->outputs()));
  stream.learner->predict(rows, values.begin());
  return values;
}
