#include "bridge.h"
#include "core/kernels/kernel_matrix.h"
#include "core/twin/path.h"
#include "core/twin/screen.h"

namespace {

namespace twin = sturdy::twin;
using sturdy::Index;

twin::Model as_model(SEXP x, SEXP scaling, const Rcpp::List& spec) {
  twin::Model model;
  model.x = as_features(x, scaling);
  model.norms = twin::feature_norms(model.x);
  sturdy::LossSpec loss = as_loss_spec(spec["loss"]);
  model.loss = sturdy::make_loss(loss, {true});
  model.classification = Rcpp::as<std::string>(spec["task"]) == "classification";
  model.c1 = spec["c1"];
  model.c2 = spec["c2"];
  model.ridge = spec["ridge"];
  const sturdy::Doubles epsilon = as_doubles(spec["epsilon"]);
  if (!model.classification) model.epsilon = {epsilon.front(), epsilon.back()};
  model.penalised_intercept = Rcpp::as<std::string>(spec["intercept"]) == "penalised";
  model.use_ipiano = Rcpp::as<std::string>(spec["solver"]) == "ipiano";
  const Rcpp::List control = spec["control"];
  model.reach = control["reach"];
  model.tolerance = control["tolerance"];
  model.max_iterations = Rcpp::as<int>(control["max_iterations"]);
  return model;
}

twin::Plan as_plan(const Rcpp::List& spec) {
  const Rcpp::List control = spec["control"];
  const std::string select = spec["select"];
  const twin::Rule rule = select == "cv"    ? twin::Rule::kLowestError
                          : select == "1se" ? twin::Rule::kOneStandardError
                          : select == "bic" ? twin::Rule::kBic
                                            : twin::Rule::kLast;
  return {as_doubles(spec["lambda"]),
          Rcpp::as<int>(control["path_length"]),
          Rcpp::as<double>(control["path_ratio"]),
          Rf_isNull(spec["features"]) ? 0 : Rcpp::as<int>(spec["features"]),
          rule,
          Rcpp::as<bool>(spec["stops_early"])};
}

Rcpp::List from_planes(const twin::Model& model, const twin::Planes& planes,
                       const sturdy::Sigmoid& sigmoid) {
  Rcpp::IntegerVector features(planes.features.begin(), planes.features.end());
  for (int& feature : features) ++feature;
  return Rcpp::List::create(Rcpp::Named("features") = features,
                            Rcpp::Named("planes") = Rcpp::NumericMatrix(
                                static_cast<int>(planes.width()), 2, planes.coef.begin()),
                            Rcpp::Named("coef") = twin::predictor(model, planes),
                            Rcpp::Named("sigmoid") = sturdy::Doubles{sigmoid.slope, sigmoid.offset},
                            Rcpp::Named("degenerate") = twin::is_degenerate(model, planes));
}

}  // namespace

// For each lambda, a row of `table` and a list with a machine for each pair of classes; the step
// that is `chosen`, and its `held_out` values. `scaled` is the response; its classes and `folds`
// count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List native_twin_path(SEXP x, SEXP scaling, const Rcpp::List& scaled, int classes,
                            SEXP weights, const Rcpp::IntegerVector& folds,
                            const Rcpp::List& spec) {
  twin::Model model = as_model(x, scaling, spec);
  model.unit = scaled["unit"];
  model.rows_per_weight = spec["rows_per_weight"];
  const twin::Response response{as_doubles(scaled["y"]), as_doubles(weights), classes,
                                sturdy::Indices(folds.begin(), folds.end())};
  const twin::Path path =
      twin::fit_path(model, response, as_plan(spec), r_runtime(spec["threads"]));
  const std::vector<twin::Step>& steps = path.steps;
  Rcpp::NumericMatrix table(static_cast<int>(steps.size()), 8);
  Rcpp::colnames(table) = Rcpp::CharacterVector::create(
      "lambda", "features", "objective", "violation", "iterations", "bic", "cv_error", "cv_se");
  Rcpp::List machines(steps.size());
  for (Index s = 0; s < sturdy::size_of(steps); ++s) {
    const twin::Step& step = steps[s];
    int column = 0;
    for (const double value :
         {step.lambda, static_cast<double>(step.features), step.outcome.objective,
          step.outcome.violation, static_cast<double>(step.outcome.iterations), step.bic,
          step.cv_error, step.cv_standard_error}) {
      table(s, column++) = value;
    }
    Rcpp::List pairs(step.sigmoids.size());
    for (Index m = 0; m < pairs.size(); ++m)
      pairs[m] = from_planes(model, step.planes[m], step.sigmoids[m]);
    machines[s] = pairs;
  }
  Rcpp::NumericMatrix held_out(static_cast<int>(model.x.rows),
                               static_cast<int>(path.held_out.size()));
  auto* next = held_out.begin();
  for (const sturdy::Doubles& values : path.held_out)
    next = std::copy(values.begin(), values.end(), next);
  return Rcpp::List::create(Rcpp::Named("table") = table, Rcpp::Named("machines") = machines,
                            Rcpp::Named("chosen") = static_cast<int>(path.chosen + 1),
                            Rcpp::Named("held_out") = held_out);
}

// The kernel between the rows of `x` and those of `landmarks`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix native_kernel_columns(SEXP x, SEXP landmarks, SEXP scaling,
                                          const Rcpp::List& kernel, int threads) {
  const sturdy::Runtime runtime = r_runtime(threads);
  const sturdy::Features targets = as_features(x, scaling);
  const sturdy::Features sources = as_features(landmarks, scaling);
  const Index stride = sturdy::simd::padded(targets.rows);
  sturdy::Doubles padded(stride * sources.rows);
  sturdy::kernel_matrix(as_kernel(kernel), targets, sources, runtime)
      ->fill(sturdy::sequence(targets.rows), sturdy::sequence(sources.rows),
             sturdy::BlockLayout<double>{padded.data(), stride});
  Rcpp::NumericMatrix values(static_cast<int>(targets.rows), static_cast<int>(sources.rows));
  for (Index s = 0; s < sources.rows; ++s) {
    std::copy_n(&padded[s * stride], targets.rows, values.begin() + s * targets.rows);
  }
  return values;
}
