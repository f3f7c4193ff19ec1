#include <utility>

#include "core/machine/trainer.h"
#include "core/start/leverage.h"

namespace sturdy {
namespace {

constexpr double kUsualClassLeverage = 2;

class ClassificationTrainer final : public Trainer {
 public:
  ClassificationTrainer(const Space& space, Doubles y, Doubles weights, const LossSpec& spec,
                        const Settings& settings)
      : Trainer(space, std::move(weights), spec, settings) {
    problem_.target = y;
    problem_.sign = std::move(y);
    for (double& sign : problem_.sign) sign = -sign;
    choose_loss({true});
  }

  Machine fit(double cost) override {
    if (!loss_->is_convex()) start(cost);
    set_cost(cost);
    return finish();
  }

 private:
  void start(double cost) {
    set_cost(cost, leverage_shares(leverage_, kUsualClassLeverage));
    solver_->sketch(*loss_, problem_, 1);
    // Under a kink the minima lie close together, and a rough start would pick one by chance.
    if (loss_->base().has_kink()) solve(*convex_relaxation(*loss_, 1), 0);
  }
};

}  // namespace

std::unique_ptr<Trainer> classification_trainer(const Space& space, Doubles y, Doubles weights,
                                                const LossSpec& spec, const Settings& settings) {
  return std::make_unique<ClassificationTrainer>(space, std::move(y), std::move(weights), spec,
                                                 settings);
}

}  // namespace sturdy
