// For row k, with the step g = rate / sqrt(k):  f <- (1 - g) f - g cost L'(f(x) - y) K(x, .).
// Past the budget, the oldest support vector makes room.

#include <cmath>

#include "core/online/learner.h"

namespace sturdy::online {
namespace {

// Coefficients that decay past this would soon be denormal, and slow every product.
constexpr double kVanished = 1e-200;
constexpr double kSmallestGain = 1e-3;

class GradientLearner final : public Learner {
 public:
  GradientLearner(const StreamSettings& settings, Store& store, const Runtime& runtime)
      : Learner(settings, store, runtime) {}

 private:
  void update() override {
    if (window_.is_refit_due()) return replay();
    if (!loss_) loss_ = current_loss();
    step(window_.slot(0), rows_);
    if (window_.slot(0) == 0 && columns_.adopt_new(window_)) expansion_.embed(columns_.embedding());
  }

  // The scales have changed, so the rows so far are learnt again.
  void replay() {
    columns_.adopt(window_);
    if (!settings_.classification) {
      const Moments moments = moments_for(settings_.scale, window_.y);
      set_response_scale(moments.sd, 0, window_.y);
      if (settings_.scale == Scale::kSd) level_ = moments.mean;
      if (settings_.scale == Scale::kRobust) level_ = weighted_quantile(window_.y, {}, 0.5);
    }
    loss_ = current_loss();
    expansion_.reset(RowList(window_.x.width()), columns_.embedding(), outputs());
    added_ = 0;
    set_aside_ = 0;
    for (Index at = 0; at < window_.size(); ++at) {
      runtime_.check_interrupt();
      expansion_.evaluate(window_.x.row(at), scratch_, scores_.data());
      step(at, at + 1);
    }
  }

  void step(Index at, Index k) {
    const double rate = settings_.rate / std::sqrt(static_cast<double>(k));
    expansion_.gain *= 1 - rate;
    if (expansion_.gain < kSmallestGain) apply_gain();
    const double y = window_.y[at];
    const Index label = settings_.classification ? static_cast<Index>(y) : 0;
    const Index rival = settings_.classification ? strongest_rival(scores_, label) : 0;
    const LossPoint point =
        loss_->at(settings_.classification ? 1 - (scores_[label] - scores_[rival])
                                           : (scores_[0] - (y - level_)) / scale_);
    if (point.weight == 0) ++set_aside_;
    if (point.slope == 0) return;

    const Index slot = added_++ % settings_.budget;
    expansion_.put(slot, window_.x.row(at));
    for (Doubles& coef : expansion_.coef) coef[slot + 1] = 0;
    const double push = rate * settings_.cost * point.slope / expansion_.gain;
    if (settings_.classification) {
      expansion_.coef[label][slot + 1] = push / 2;
      expansion_.coef[rival][slot + 1] = -push / 2;
    } else {
      expansion_.coef[0][slot + 1] = -push * scale_;
    }
  }

  void apply_gain() {
    for (Doubles& coef : expansion_.coef) {
      for (double& value : coef) {
        value = std::abs(value) < kVanished * scale_ ? 0 : value * expansion_.gain;
      }
    }
    expansion_.gain = 1;
  }

  void add_output() override { expansion_.coef.push_back(expansion_.zeros()); }
  void archive_own(const Archive& field) override {
    field("added", added_);
    require_intact(expansion_.terms() - 1 == std::min(added_, settings_.budget));
  }

  LossPtr loss_;
  Index added_ = 0;
};

}  // namespace

std::unique_ptr<Learner> gradient_learner(const StreamSettings& settings, Store& store,
                                          const Runtime& runtime) {
  return std::make_unique<GradientLearner>(settings, store, runtime);
}

}  // namespace sturdy::online
