#include <utility>

#include "core/machine/trainer.h"
#include "core/start/leverage.h"

namespace sturdy {
namespace {

constexpr double kCloseEnough = 0.005;
constexpr double kUsualClassLeverage = 2;

class ClassificationTrainer final : public Trainer {
 public:
  ClassificationTrainer(const Space& space, Doubles y, Doubles weights, const Suspects& suspects,
                        const LossSpec& spec, const Settings& settings)
      : Trainer(space, std::move(weights), spec, settings), suspects_(suspects.rows) {
    problem_.target = y;
    problem_.sign = std::move(y);
    for (double& sign : problem_.sign) sign = -sign;
    LossContext context{true};
    context.reversed_labels = suspects.in_any_machine;
    choose_loss(context);
  }

  Machine fit(double cost) override {
    if (!loss_->is_convex()) start(cost);
    set_cost(cost);
    return finish();
  }

 private:
  void start(double cost) {
    Doubles shares = leverage_shares(leverage_, kUsualClassLeverage);
    for (const Index row : suspects_) shares[row] = 0;
    set_cost(cost, shares);
    solver_->sketch(*loss_, problem_, 1);
    if (suspects_.empty()) return;
    // Only a finished fit leaves the suspects far enough on the wrong side to stay there.
    solve(*convex_relaxation(*loss_, 1), kCloseEnough);
    solve(*loss_, kCloseEnough);
  }

  Indices suspects_;
};

}  // namespace

std::unique_ptr<Trainer> classification_trainer(const Space& space, Doubles y, Doubles weights,
                                                const Suspects& suspects, const LossSpec& spec,
                                                const Settings& settings) {
  return std::make_unique<ClassificationTrainer>(space, std::move(y), std::move(weights), suspects,
                                                 spec, settings);
}

}  // namespace sturdy
