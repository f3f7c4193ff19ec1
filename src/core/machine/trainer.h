#ifndef STURDYSVM_CORE_MACHINE_TRAINER_H_
#define STURDYSVM_CORE_MACHINE_TRAINER_H_

#include <memory>

#include "core/data/features.h"
#include "core/losses/registry.h"
#include "core/machine/space.h"
#include "core/runtime.h"

namespace sturdy {

// One fitted function, of (y - center) / scale in regression and of y = -1 or 1 in classification.
struct Machine {
  Function function;
  LossSpec loss;  // with every parameter settled
  double center = 0;
  double scale = 1;
  double reach = 0;  // in regression, the largest residual that is still ordinary
  Status status;
  Doubles trace;     // the objective, step by step, once the loss was settled
  Doubles decision;  // f at each training row
  Doubles trust;     // the share of its weight that each row kept
  Doubles sound;     // the noise model's trust in each row, after a high-breakdown start
};

// Fits one response on one space. Under a convex loss each fit starts from the one before.
class Trainer {
 public:
  virtual ~Trainer() = default;
  virtual Machine fit(double cost) = 0;
  void rescale_costs(double ratio) { solver_->rescale_costs(ratio); }
  bool is_convex() const { return loss_->is_convex(); }

 protected:
  Trainer(const Space& space, Doubles weights, LossSpec spec, const Settings& settings);

  // Builds the loss for `context`, with a solver for it if there is none yet.
  void choose_loss(const LossContext& context);
  // Gives each row `cost` times its weight, times its share if there are any.
  void set_cost(double cost, const Doubles& shares = {});
  // Solves the problem under `loss` to a tolerance in the context's units.
  Status solve(const Loss& loss, double tolerance);
  // Solves it under the chosen loss to the full tolerance.
  Machine finish();

  const Space& space_;
  const Doubles weights_;
  const Settings settings_;
  Problem problem_;
  LossContext context_;
  Doubles leverage_;  // under a robust loss only
  LossPtr loss_;
  std::unique_ptr<Solver> solver_;

 private:
  const LossSpec spec_;
  LossSpec chosen_;
  Doubles trace_;
};

// What a robust regression may know of the features, to tell errors from real effects.
struct Predictors {
  const Features* x = nullptr;  // none for a precomputed kernel
  bool linear = false;
};

std::unique_ptr<Trainer> regression_trainer(const Space& space, Doubles y, Doubles weights,
                                            const Predictors& predictors, const LossSpec& spec,
                                            const Settings& settings, const Runtime& runtime);

std::unique_ptr<Trainer> classification_trainer(const Space& space, Doubles y, Doubles weights,
                                                const LossSpec& spec, const Settings& settings);

// What held-out residuals have already shown, so that a trainer need not search for it.
struct Guide {
  LossContext context;
  double center = 0;
  double scale = 1;
};

// For either task. Errors must already have a weight of 0.
std::unique_ptr<Trainer> guided_trainer(const Space& space, Doubles y, Doubles weights,
                                        const LossSpec& spec, const Settings& settings,
                                        const Guide& guide);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_TRAINER_H_
