#include <utility>

#include "core/machine/trainer.h"

namespace sturdy {
namespace {

class GuidedTrainer final : public Trainer {
 public:
  GuidedTrainer(const Space& space, Doubles y, Doubles weights, const LossSpec& spec,
                const Settings& settings, const Guide& guide)
      : Trainer(space, std::move(weights), spec, settings), guide_(guide) {
    for (Index i = 0; i < size_of(y); ++i) {
      problem_.sign.push_back(guide.context.classification ? -y[i] : 1);
      y[i] = (y[i] - guide.center) / guide.scale;
    }
    problem_.target = std::move(y);
    choose_loss(guide.context);
    leverage_.clear();
  }

  Machine fit(double cost) override {
    // A robust loss would let go of every row that the zero function misses.
    constexpr double kRoughly = 0.05;
    set_cost(cost);
    if (!loss_->is_convex()) {
      const double weight = loss_->at(0).weight;
      set_cost(cost * weight);
      solve(*convex_loss(loss_->base()), kRoughly);
      set_cost(cost);
    }
    Machine machine = finish();
    machine.center = guide_.center;
    machine.scale = guide_.scale;
    machine.reach = guide_.context.classification ? 0 : guide_.scale * context_.reach();
    return machine;
  }

 private:
  Guide guide_;
};

}  // namespace

std::unique_ptr<Trainer> guided_trainer(const Space& space, Doubles y, Doubles weights,
                                        const LossSpec& spec, const Settings& settings,
                                        const Guide& guide) {
  return std::make_unique<GuidedTrainer>(space, std::move(y), std::move(weights), spec, settings,
                                         guide);
}

}  // namespace sturdy
