#include <atomic>
#include <deque>
#include <map>
#include <string>

#include "bridge.h"
#include "bridge_checks.h"
#include "bridge_mixture.h"
#include "core/kernels/kernel_matrix.h"
#include "core/kernels/stored_matrix.h"
#include "core/learn/learned_model.h"
#include "core/linear/nystrom_basis.h"
#include "core/machine/basis_space.h"
#include "core/machine/decision.h"
#include "core/machine/kernel_space.h"
#include "core/machine/linear_space.h"
#include "core/machine/model.h"

namespace {

using Rcpp::_;
using sturdy::Index;

using Form = sturdy::KernelTraits::Form;

sturdy::Settings as_settings(const Rcpp::List& spec, double megabytes) {
  using sturdy::Method;
  using sturdy::Scaling;
  const std::map<std::string, Method> methods{{"auto", Method::kAuto},
                                              {"smo", Method::kSmo},
                                              {"newton", Method::kNewton},
                                              {"clipdcd", Method::kClipDcd},
                                              {"adam", Method::kAdam}};
  const Rcpp::List control = spec["control"];
  const SEXP scale = spec["scale"];
  sturdy::Settings settings;
  settings.method = methods.at(Rcpp::as<std::string>(spec["solver"]));
  settings.scaling = Rf_isString(scale)      ? Scaling::kSd
                     : Rcpp::as<bool>(scale) ? Scaling::kRobust
                                             : Scaling::kNone;
  settings.penalised_intercept = Rcpp::as<std::string>(spec["intercept"]) == "penalised";
  settings.tolerance = control["tolerance"];
  const SEXP max_iterations = control["max_iterations"];
  settings.max_iterations = Rf_isNull(max_iterations) ? 0 : Rcpp::as<double>(max_iterations);
  settings.max_rounds = Rcpp::as<int>(control["max_rounds"]);
  settings.megabytes = megabytes;
  if (!Rf_isNull(control["cache_mb"])) settings.working_megabytes = megabytes;
  return settings;
}

std::unique_ptr<sturdy::Space> make_space(const sturdy::Features& x, const Rcpp::List& task,
                                          const sturdy::Settings& settings,
                                          const sturdy::Runtime& runtime) {
  const Rcpp::List spec = task["spec"];
  const Rcpp::List kernel = spec["kernel"];
  const bool exact = Rf_isNull(task["candidates"]);
  if (exact && traits_of(kernel).form == Form::kSlopes &&
      settings.method == sturdy::Method::kAuto) {
    return sturdy::linear_space(x, settings, runtime);
  }
  auto matrix = traits_of(kernel).form == Form::kMatrix
                    ? sturdy::precomputed_kernel_matrix(x, runtime)
                    : sturdy::kernel_matrix(as_kernel(kernel), x, runtime);
  if (exact) return sturdy::kernel_space(std::move(matrix), settings.megabytes);
  const Rcpp::List given = task["candidates"];
  sturdy::Candidates candidates{{}, as_doubles(given["weights"])};
  for (const int row : Rcpp::IntegerVector(given["rows"])) candidates.rows.push_back(row - 1);
  return sturdy::basis_space(
      sturdy::nystrom_basis(std::move(matrix), candidates, Rcpp::as<int>(spec["rank"])));
}

Rcpp::IntegerVector from_one(const sturdy::Indices& indices) {
  Rcpp::IntegerVector counted(sturdy::size_of(indices));
  for (Index i = 0; i < counted.size(); ++i) counted[i] = static_cast<int>(indices[i] + 1);
  return counted;
}

Rcpp::List wrap_machine(const sturdy::Machine& machine) {
  const sturdy::Function& function = machine.function;
  return Rcpp::List::create(
      _["rows"] = from_one(function.rows), _["coef"] = function.coef, _["slopes"] = function.slopes,
      _["intercept"] = function.intercept, _["converged"] = machine.status.converged,
      _["gap"] = machine.status.gap, _["iterations"] = machine.status.iterations,
      _["objective"] = machine.trace);
}

sturdy::Function as_function(const Rcpp::List& machine) {
  sturdy::Function function{
      {}, as_doubles(machine["coef"]), as_doubles(machine["slopes"]), machine["intercept"]};
  for (const int row : Rcpp::IntegerVector(machine["rows"])) function.rows.push_back(row - 1);
  return function;
}

Rcpp::List wrap_learned(const sturdy::LearnedModel& learned) {
  return Rcpp::List::create(_["mixture"] = wrap_mixture(learned.mixture), _["cost"] = learned.cost,
                            _["rank"] = learned.rank, _["held_out"] = learned.held_out);
}

// One call of train(), converted so that any thread may run it. The space may borrow `features`.
struct Training {
  // `y` counts classes from 0, and `classes` is 0 in regression.
  Training(const Rcpp::List& task, const sturdy::Runtime& runtime)
      : spec(Rcpp::as<Rcpp::List>(task["spec"])),
        features(as_features(task["x"], task["scaling"])),
        settings(as_settings(spec, task["megabytes"])),
        response{as_doubles(task["y"]), Rcpp::as<int>(task["classes"]),
                 as_doubles(task["weights"])},
        loss(as_loss_spec(spec["loss"])),
        costs(as_doubles(spec["cost"])),
        space(traits_of(spec["kernel"]).form == Form::kLearned
                  ? nullptr
                  : make_space(features, task, settings, runtime)) {
    const Form form = traits_of(spec["kernel"]).form;
    if (form != Form::kMatrix) predictors = {&features, form == Form::kSlopes};
    if (space) return;
    for (const int variable : Rcpp::IntegerVector(task["variables"])) {
      request.variables.push_back(variable - 1);
    }
    for (const SEXP one : Rcpp::List(spec["losses"])) request.losses.push_back(as_loss_spec(one));
    request.rank = Rf_isNull(spec["rank"]) ? 0 : Rcpp::as<int>(spec["rank"]);
  }

  void run(const sturdy::Runtime& runtime) {
    if (space) {
      models = sturdy::train(*space, response, loss, costs, settings, runtime, {predictors, {}});
    } else {
      learned = sturdy::train_learned(features, response, costs, settings, request, runtime);
      models = std::move(learned->models);
    }
  }

  const Rcpp::List spec;
  const sturdy::Features features;
  const sturdy::Settings settings;
  const sturdy::Response response;
  const sturdy::LossSpec loss;
  const sturdy::Doubles costs;
  const std::unique_ptr<sturdy::Space> space;  // none for a kernel that is still to be learnt
  sturdy::Predictors predictors;
  sturdy::LearningRequest request;
  std::optional<sturdy::LearnedModel> learned;
  std::vector<sturdy::Model> models;
};

Rcpp::List wrap_models(Training& training) {
  const sturdy::Features& features = training.features;
  const sturdy::Response& response = training.response;
  const Rcpp::List kernel = training.spec["kernel"];
  Rcpp::List loss = training.spec["loss"];
  if (training.learned)
    loss = Rcpp::as<Rcpp::List>(training.spec["losses"])[training.learned->loss];
  std::vector<sturdy::Model>& models = training.models;
  Rcpp::List results(models.size());
  for (Index c = 0; c < results.size(); ++c) {
    sturdy::Model& model = models[c];
    Rcpp::List machines(model.size());
    for (Index m = 0; m < machines.size(); ++m) {
      sturdy::Function& function = model[m].function;
      if (traits_of(kernel).form == Form::kSlopes && function.slopes.empty()) {
        function.slopes = sturdy::collapse(features, function);
      }
      machines[m] = wrap_machine(model[m]);
    }
    results[c] = Rcpp::List::create(
        _["machines"] = machines, _["loss"] = with_parameters(loss, model[0].loss),
        _["center"] = model[0].center, _["scale"] = model[0].scale, _["reach"] = model[0].reach,
        _["decision"] =
            model.size() == 1 ? model[0].decision : sturdy::row_margins(model, response),
        _["trust"] = sturdy::row_trust(model, response),
        _["sound"] = training.learned ? training.learned->trust : model[0].sound,
        _["learned"] = training.learned ? wrap_learned(*training.learned) : Rcpp::List());
  }
  return results;
}

}  // namespace

// For each task (see training_task()), a model for each of its costs. Several tasks get a thread
// each, and a single one gets them all. `report`, a function, is called now and then with the share
// of a kernel's learning that is done.
// [[Rcpp::export(rng = false)]]
Rcpp::List native_train(const Rcpp::List& tasks, int threads, SEXP report = R_NilValue) {
  std::atomic<double> learnt{0};
  const sturdy::Runtime runtime(threads, [&] {
    Rcpp::checkUserInterrupt();
    if (!Rf_isNull(report)) Rcpp::Function{report}(learnt.load());
  });
  std::deque<Training> trainings;
  for (const SEXP task : tasks) {
    trainings.emplace_back(task, runtime).request.progress = [&](double share) { learnt = share; };
  }
  runtime.parallel_for(tasks.size(), sturdy::kInfinity,
                       [&](Index t) { trainings[t].run(runtime); });
  Rcpp::List results(tasks.size());
  for (Index t = 0; t < results.size(); ++t) results[t] = wrap_models(trainings[t]);
  return results;
}

// A column of decision values for each machine. The machines' rows are rows of `vectors`, or for a
// precomputed kernel columns of `x`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix native_decide(SEXP x, SEXP vectors, SEXP scaling, const Rcpp::List& kernel,
                                  const Rcpp::List& machines, int threads) {
  const sturdy::Runtime runtime = r_runtime(threads);
  const sturdy::Features features = as_features(x, scaling);
  std::vector<sturdy::Function> functions;
  for (const SEXP machine : machines) functions.push_back(as_function(machine));
  check_functions(functions, traits_of(kernel).form, vectors, features);
  Rcpp::NumericMatrix decisions(static_cast<int>(features.rows), static_cast<int>(machines.size()));
  if (traits_of(kernel).form == Form::kSlopes) {
    sturdy::linear_decisions(features, functions, runtime, decisions.begin());
    return decisions;
  }
  double* values = decisions.begin();
  if (traits_of(kernel).form == Form::kMatrix) {
    const auto cross = sturdy::precomputed_kernel_matrix(features, runtime);
    sturdy::kernel_decisions(*cross, features.rows, functions, values);
    return decisions;
  }
  const sturdy::Features sources = as_features(vectors, scaling);
  // The other threads wake while this one packs the rows.
  runtime.with_threads_ready(20 * static_cast<double>(features.rows * sources.rows), [&] {
    const auto cross = traits_of(kernel).form == Form::kLearned
                           ? sturdy::mixture_matrix(as_mixture(kernel["mixture"], features.columns),
                                                    features, sources, runtime)
                           : sturdy::kernel_matrix(as_kernel(kernel), features, sources, runtime);
    sturdy::kernel_decisions(*cross, features.rows, functions, values);
  });
  return decisions;
}

// The class that wins each row, counted from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector native_vote(const Rcpp::NumericMatrix& decisions, int classes) {
  check_pairs(decisions, classes);
  return from_one(sturdy::vote(decisions.begin(), decisions.nrow(), classes));
}
