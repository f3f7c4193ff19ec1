#include <utility>

#include "core/machine/leverage.h"
#include "core/machine/trainer.h"
#include "core/tune.h"

namespace sturdy {
namespace {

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
    if (!loss_->is_convex() && !started_) start(cost);
    started_ = true;
    set_cost(cost);
    return finish();
  }

 private:
  void start(double cost) {
    set_cost(cost, leverage_shares(space_, weights_, TUNE(clev, 2)));
    solve(*convex_relaxation(*loss_, 1), TUNE(cstarttol, 0.2));
  }

  bool started_ = false;
};

}  // namespace

std::unique_ptr<Trainer> classification_trainer(const Space& space, Doubles y, Doubles weights,
                                                const LossSpec& spec, const Settings& settings) {
  return std::make_unique<ClassificationTrainer>(space, std::move(y), std::move(weights), spec,
                                                 settings);
}

}  // namespace sturdy
