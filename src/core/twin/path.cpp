#include "core/twin/path.h"

#include <utility>

#include "core/twin/machine.h"

namespace sturdy::twin {
namespace {

// Moves the machines of all splits down the path together.
class Walk {
 public:
  Walk(const Model& model, const Response& response, const Plan& plan, const Runtime& runtime)
      : model_(model),
        runtime_(runtime),
        splits_(make_splits(response)),
        selection_(model, response, splits_, plan.rule, runtime),
        pairs_(selection_.pairs()) {
    for (const Split& split : splits_) machines_.emplace_back(model, split.training);
    Doubles entries(machines_.size());
    for_machines([&](Index m) { entries[m] = machines_[m].start(runtime); });
    top_ = lambda_ = *std::max_element(entries.begin(), entries.begin() + pairs_);
  }

  double top() const { return top_; }
  const Selection& selection() const { return selection_; }

  // The loss has local minima, so a long way is taken in short stages, as a whole path would.
  Step go_to(double lambda) {
    constexpr double kStage = 0.7;
    while (kStage * lambda_ > std::max(lambda, 1e-4 * top_)) advance(kStage * lambda_);
    advance(lambda);
    return describe();
  }

  // Bisects between the current lambda and `lambda` if that has too many features.
  Step go_toward(double lambda, Index wanted) {
    constexpr int kHalvings = 12;
    std::vector<Machine> sparser = machines_;
    double high = lambda_;
    Step step = go_to(lambda);
    if (step.features <= wanted) return step;
    for (int halving = 0; halving < kHalvings; ++halving) {
      std::vector<Machine> denser = std::move(machines_);
      machines_ = sparser;
      lambda_ = high;
      const double middle = (high + step.lambda) / 2;
      Step trial = go_to(middle);
      if (trial.features == wanted) return trial;
      if (trial.features > wanted) {
        step = std::move(trial);
      } else {
        high = middle;
        sparser = std::exchange(machines_, std::move(denser));
      }
    }
    // Several features enter at once, so keep the strongest of them.
    const Indices kept = strongest_features(wanted);
    lambda_ = step.lambda;
    for_machines([&](Index m) { machines_[m].advance_within(kept, lambda_, runtime_); });
    return describe();
  }

  // Whether a wide regression has about as many features as rows that it fits. From there on it can
  // only bend toward the outliers, which is slow and of no use.
  bool interpolates() const {
    const Cases& cases = splits_[0].training;
    const Planes& planes = machines_[0].planes();
    const double share =
        static_cast<double>(planes.features.size()) / static_cast<double>(cases.size());
    if (model_.classification || model_.ridge > 0 || model_.x.columns <= cases.size() ||
        share < 0.5) {
      return false;
    }
    const Doubles errors = bounded_errors(model_, values_at(model_, planes, cases.rows), cases, {});
    const double missed = std::accumulate(errors.begin(), errors.end(), 0.0);
    return share > 0.92 * (1 - missed / static_cast<double>(cases.size()));
  }

 private:
  void for_machines(const std::function<void(Index)>& body) const {
    const double cells = static_cast<double>(model_.x.rows) * static_cast<double>(model_.x.columns);
    runtime_.parallel_for(size_of(machines_), 50 * cells * static_cast<double>(machines_.size()),
                          body);
  }

  void advance(double lambda) {
    lambda_ = lambda;
    for_machines([&](Index m) { machines_[m].advance(lambda, runtime_); });
  }

  Indices strongest_features(Index count) const {
    Doubles strength(model_.x.columns);
    for (Index m = 0; m < pairs_; ++m) {
      const Planes& planes = machines_[m].planes();
      for (Index j = 0; j < size_of(planes.features); ++j) {
        strength[planes.features[j]] += std::abs(planes.sum(kFirstSlope + j));
      }
    }
    Indices order = sequence(model_.x.columns);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return strength[a] > strength[b]; });
    order.resize(count);
    std::sort(order.begin(), order.end());
    return order;
  }

  Step describe() const {
    Step step;
    step.lambda = lambda_;
    std::vector<bool> used(model_.x.columns);
    for (const Machine& machine : machines_) step.planes.push_back(machine.planes());
    for (Index m = 0; m < pairs_; ++m) {
      const Machine& machine = machines_[m];
      step.outcome.objective += machine.outcome().objective;
      step.outcome.iterations += machine.outcome().iterations;
      step.outcome.violation = std::max(step.outcome.violation, machine.outcome().violation);
      for (const Index k : machine.planes().features) {
        if (!used[k]) ++step.features;
        used[k] = true;
      }
    }
    selection_.score(step);
    return step;
  }

  const Model& model_;
  const Runtime& runtime_;
  std::vector<Split> splits_;
  Selection selection_;
  Index pairs_;
  std::vector<Machine> machines_;
  double top_ = 0;
  double lambda_ = 0;
};

Doubles automatic_lambdas(const Plan& plan, const Response& response, double top) {
  const auto [lowest, highest] = std::minmax_element(response.y.begin(), response.y.end());
  // With nothing to explain, every lambda gives the same fit.
  if (top == 0 || *lowest == *highest) return {1};
  Doubles lambdas(plan.length);
  for (Index i = 0; i < plan.length; ++i) {
    lambdas[i] =
        top * std::pow(plan.ratio, static_cast<double>(i) / static_cast<double>(plan.length - 1));
  }
  return lambdas;
}

}  // namespace

Path fit_path(const Model& model, const Response& response, const Plan& plan,
              const Runtime& runtime) {
  Walk walk(model, response, plan, runtime);
  const bool automatic = plan.lambdas.empty();
  std::vector<Step> steps;
  Index best = 0;
  for (const double lambda :
       automatic ? automatic_lambdas(plan, response, walk.top()) : plan.lambdas) {
    if (plan.wanted_features > 0) {
      steps.push_back(walk.go_toward(lambda, plan.wanted_features));
      if (steps.back().features == plan.wanted_features) break;
      continue;
    }
    steps.push_back(walk.go_to(lambda));
    if (automatic && walk.interpolates()) break;
    if (!automatic || !plan.stops_early) continue;
    const double lowest = steps[best].score(plan.rule);
    if (steps.back().score(plan.rule) < lowest - 1e-4 * std::abs(lowest)) best = size_of(steps) - 1;
    // A plateau can hide a later fall, so only a much larger model counts as overfitting.
    const bool larger = steps.back().features > 2 * steps[best].features + 20;
    if (larger && lambda < steps[best].lambda / 4) break;
  }
  const Selection& selection = walk.selection();
  const Index chosen = selection.choose(steps);
  std::vector<Doubles> held_out(selection.pairs());
  for (Index pair = 0; pair < selection.pairs(); ++pair) {
    runtime.check_interrupt();
    held_out[pair] = selection.held_out_values(steps[chosen], pair);
  }
  return {std::move(steps), chosen, std::move(held_out)};
}

}  // namespace sturdy::twin
