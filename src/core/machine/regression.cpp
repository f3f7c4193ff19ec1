#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/data/wild_cells.h"
#include "core/machine/trainer.h"
#include "core/noise/noise_model.h"
#include "core/start/leverage.h"
#include "core/start/subsets.h"

namespace sturdy {
namespace {

// A robust loss sees no difference beyond this many units, and sums would lose their digits.
constexpr double kFarthestTarget = 1e6;
// At a higher cost a convex fit bends to meet single outliers, and the robust one keeps them.
constexpr double kHighestFirstCost = 3;
// In standard deviations of y. It takes in any residual of a fit that explains most of y.
constexpr double kUsualReach = 1.5;
constexpr double kUsualLeverage = 10;
// With 30% of errors it takes about six rounds to uncover them.
constexpr int kMostRounds = 14;
// The rounds doubt every far row until the noise changes by less than this share.
constexpr double kCalm = 0.1;
// Times the tolerance. A tenth more or less reach moves a fit by about the default tolerance.
constexpr double kSettled = 100;

class RegressionTrainer final : public Trainer {
 public:
  RegressionTrainer(const Space& space, Doubles y, Doubles weights, const Predictors& predictors,
                    const LossSpec& spec, const Settings& settings, const Runtime& runtime)
      : Trainer(space, std::move(weights), spec, settings),
        predictors_(predictors),
        runtime_(runtime),
        y_(std::move(y)) {
    const bool by_sd = settings.scaling == Scaling::kSd;
    const Moments moments =
        by_sd ? weighted_moments(y_, weights_)
              : moments_without_wild_cells(
                    {y_.data(), weights_.data(), size_of(y_), 0, weight_of_one_row(weights_)});
    noise_.unit = moments.sd > 0 ? moments.sd : 1;
    const double median = weighted_quantile(y_, weights_, 0.5);
    for (double& value : y_) value -= median;
    if (settings.scaling != Scaling::kNone) {
      center_ = by_sd ? moments.mean : median;
      scale_ = noise_.unit;
    }
    offset_ = median - center_;
    problem_.sign.assign(y_.size(), 1);
    follow_noise();
  }

  Machine fit(double cost) override {
    if (!loss_->is_convex()) start(cost);
    set_cost(cost);
    Machine machine = finish();
    if (predictors_.linear) machine.sound = noise_.trust;
    machine.center = center_;
    machine.scale = scale_;
    machine.reach = scale_ * context_.reach();
    return machine;
  }

 private:
  // Convex fits that errors and wild rows cannot drag far. Each leaves out the errors that the one
  // before has shown, until the noise stops changing. The loss's parameters then stay as they are,
  // since a robust fit would confirm whatever it had let go of.
  void start(double cost) {
    solver_->start_from({}, offset_ / scale_);
    if (predictors_.x != nullptr) {
      foreteller_.emplace(*predictors_.x, sequence(size_of(y_)), predictors_.linear, runtime_);
    }
    const Doubles plane = predictors_.linear ? high_breakdown_plane() : Doubles();
    if (!plane.empty()) judge(plane);
    const Doubles by_leverage =
        plane.empty() ? leverage_shares(leverage_, kUsualLeverage) : Doubles(y_.size(), 1);
    double change = 1;
    bool wary = true;
    for (int round = 0; round < kMostRounds; ++round) {
      if (!wary && change < kSettled * settings_.tolerance) break;
      // A plane stays wary, so that no far row can tilt it.
      const bool calm = change < kCalm;
      if (calm && !plane.empty() && change < kSettled * settings_.tolerance) break;
      wary = !plane.empty() || (wary && !calm);
      Doubles shares = by_leverage;
      const Doubles& trust = wary ? noise_.wary_trust : noise_.trust;
      for (Index i = 0; i < size_of(trust); ++i) shares[i] *= trust[i];
      // The first fits are stiffer still, while errors inflate the unit.
      const double highest = kHighestFirstCost * (plane.empty() && round < 2 ? 0.1 : 1);
      set_cost(std::min(cost, highest * context_.unit), shares);
      if (noise_.trust.empty()) solver_->sketch(*loss_, problem_, context_.unit);
      // The verdict can turn on a small change in a residual, so each fit is close to exact. A
      // rough one would let rounding and the order of the rows decide.
      const double spread = noise_.trust.empty() ? context_.unit / 2 : context_.spread;
      solve(*convex_loss(start_loss(spread, plane.empty())), 0);
      change = std::max(judge(fitted()), plane.empty() && round < 2 ? 1.0 : 0.0);
    }
    // Under a kink the minima lie close together, and a rough start would pick one by chance.
    if (loss_->base().has_kink()) solve(*convex_relaxation(*loss_, context_.unit), 0);
  }

  // An absolute loss, rounded off for Newton's method. For a flexible fit its tube is as wide as
  // the median residual, so that the fit cannot shrink the noise by passing through half of the
  // rows.
  Piecewise start_loss(double spread, bool flexible) const {
    const double tube = flexible ? spread / kSdPerMedianDistance : 0;
    const Arm arm = loss_->base().has_kink() ? Arm::linear(1, tube)
                                             : Arm{0.9 * tube, 0, 1 / (1.5 * spread - tube), 1};
    return {arm, arm};
  }

  Doubles high_breakdown_plane() const {
    Doubles values = y_;
    for (double& value : values) {
      value = std::clamp(value / noise_.unit, -kFarthestTarget, kFarthestTarget);
    }
    values = high_breakdown_fit(*predictors_.x, values, weights_, runtime_);
    for (double& value : values) value *= noise_.unit;
    return values;
  }

  Doubles fitted() const {
    const Solution& solution = solver_->solution();
    Doubles values = solution.sums;
    for (double& value : values) value = scale_ * (value + solution.intercept) - offset_;
    return values;
  }

  // Returns the largest relative change in a length that the loss takes from the noise.
  double judge(const Doubles& values) {
    const double unit = noise_.unit;
    const double reach = noise_.reach;
    noise_ = judge_residuals(y_, values, weights_, foreteller_ ? &*foreteller_ : nullptr);
    // A flexible fit's own residuals understate the noise, so only errors may narrow the loss.
    noise_.reach = std::max(noise_.reach, std::min(kUsualReach * noise_.unit, noise_.widest));
    if (settings_.scaling == Scaling::kRobust) {
      solver_->rescale(scale_ / noise_.unit);
      scale_ = noise_.unit;
    }
    follow_noise();
    return std::max(std::abs(unit / noise_.unit - 1), std::abs(reach / noise_.reach - 1));
  }

  void follow_noise() {
    choose_loss({false, noise_.unit / scale_, noise_.spread / scale_, noise_.reach / scale_});
    const double limit = loss_->is_convex() ? kInfinity : kFarthestTarget * noise_.unit;
    problem_.target = y_;
    for (double& target : problem_.target) {
      target = (std::clamp(target, -limit, limit) + offset_) / scale_;
    }
  }

  Predictors predictors_;
  const Runtime& runtime_;
  Doubles y_;  // less its median
  double center_ = 0;
  double offset_ = 0;  // the median less the centre
  double scale_ = 1;
  Noise noise_;
  std::optional<Foreteller> foreteller_;
};

}  // namespace

std::unique_ptr<Trainer> regression_trainer(const Space& space, Doubles y, Doubles weights,
                                            const Predictors& predictors, const LossSpec& spec,
                                            const Settings& settings, const Runtime& runtime) {
  return std::make_unique<RegressionTrainer>(space, std::move(y), std::move(weights), predictors,
                                             spec, settings, runtime);
}

}  // namespace sturdy
