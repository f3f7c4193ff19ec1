#include "core/twin/machine.h"

#include "core/twin/solvers.h"

namespace sturdy::twin {
namespace {

// Beyond this many features a Hessian costs more than the gradient steps that it saves.
constexpr Index kMostForNewton = 512;
// A feature whose pull is above this share of lambda is likely to enter soon.
constexpr double kLikely = 0.9;

Indices joined(Indices features, const Indices& more) {
  features.insert(features.end(), more.begin(), more.end());
  std::sort(features.begin(), features.end());
  return features;
}

}  // namespace

Machine::Machine(const Model& model, const Cases& cases)
    : model_(&model),
      cases_(&cases),
      planes_{{}, Doubles(2 * kFirstSlope)},
      screen_(model.x.columns) {
  // This puts a row at the centre of y on both margins.
  if (!model.classification) {
    planes_.coef[kEta] = planes_.coef[kFirstSlope + kEta] = 0.5 / model.half_gap();
  }
}

double Machine::start(const Runtime& runtime) {
  Objective objective(*model_, *cases_, {}, 0, runtime);
  outcome_ = newton(objective, planes_.coef, model_->tolerance, 1000);
  screen_.update(*model_, cases_->rows, objective.row_slopes(), 0, {}, runtime);
  const Indices first = screen_.strongest(0, 1, {});
  return first.empty() ? 0 : screen_.bound(first[0]);
}

void Machine::solve(Objective& objective, double tolerance) {
  const auto solver = model_->use_ipiano                           ? ipiano
                      : size_of(planes_.features) > kMostForNewton ? accelerated
                                                                   : newton;
  const Index spent = outcome_.iterations;
  outcome_ = solver(objective, planes_.coef, tolerance, model_->max_iterations - spent);
  outcome_.iterations += spent;
}

void Machine::advance_within(const Indices& features, double lambda, const Runtime& runtime) {
  outcome_ = {};
  planes_ = planes_.over(features);
  Objective objective(*model_, *cases_, features, lambda, runtime);
  solve(objective, model_->tolerance);
  planes_ = planes_.over(planes_.support());
}

void Machine::advance(double lambda, const Runtime& runtime) {
  if (model_->use_ipiano || lambda == 0) {
    advance_within(sequence(model_->x.columns), lambda, runtime);
    return;
  }
  outcome_ = {};
  double tolerance = model_->tolerance;
  while (true) {
    const Indices& support = planes_.features;
    const Index room = 10 + size_of(support) / 4;
    const Indices working = joined(support, screen_.strongest(kLikely * lambda, room, support));
    planes_ = planes_.over(working);
    Objective objective(*model_, *cases_, working, lambda, runtime);
    const Index spent = outcome_.iterations;
    solve(objective, tolerance);
    // A round without a step keeps its features, or the next would pick the same ones again.
    if (outcome_.iterations > spent) planes_ = planes_.over(planes_.support());
    screen_.update(*model_, cases_->rows, objective.row_slopes(), kLikely * kLikely * lambda,
                   planes_.support(), runtime);
    if (outcome_.violation > tolerance) break;
    const Indices outside = screen_.strongest(lambda * (1 + model_->tolerance), 1, working);
    if (outside.empty() && outcome_.violation <= model_->tolerance) break;
    // Precision is wasted while features outside the working set still pull hard.
    const double excess = outside.empty() ? 0 : screen_.bound(outside[0]) / lambda - 1;
    tolerance = std::max(model_->tolerance, std::min(excess / 2, 1.0));
  }
  planes_ = planes_.over(planes_.support());
}

}  // namespace sturdy::twin
