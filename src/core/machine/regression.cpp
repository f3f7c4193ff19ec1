#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/data/wild_cells.h"
#include "core/machine/response_scale.h"
#include "core/machine/trainer.h"
#include "core/start/leverage.h"

namespace sturdy {
namespace {

// A robust loss sees no difference beyond this many units, and sums would lose their digits.
constexpr double kFarthestTarget = 1e6;
// At a higher cost a convex fit bends to meet single outliers, and the robust one keeps them.
constexpr double kHighestFirstCost = 3;
constexpr double kUsualLeverage = 10;
constexpr double kLargeChange = 0.3;
constexpr double kFirstTolerance = 0.2;
constexpr int kMostRounds = 12;

class RegressionTrainer final : public Trainer {
 public:
  RegressionTrainer(const Space& space, Doubles y, Doubles weights, const LossSpec& spec,
                    const Settings& settings)
      : Trainer(space, std::move(weights), spec, settings), y_(std::move(y)) {
    const bool by_sd = settings.scaling == Scaling::kSd;
    const Moments moments =
        by_sd ? weighted_moments(y_, weights_)
              : moments_without_wild_cells(
                    {y_.data(), weights_.data(), size_of(y_), 0, weight_of_one_row(weights_)});
    const double unit = moments.sd > 0 ? moments.sd : 1;
    const double median = weighted_quantile(y_, weights_, 0.5);
    for (double& value : y_) value -= median;
    if (settings.scaling != Scaling::kNone) {
      center_ = by_sd ? moments.mean : median;
      scale_ = unit;
    }
    offset_ = median - center_;
    response_.emplace(y_, weights_, unit);
    problem_.sign.assign(y_.size(), 1);
    follow_response();
  }

  Machine fit(double cost) override {
    if (!loss_->is_convex()) start(cost);
    set_cost(cost);
    if (!loss_->is_convex()) settle();
    Machine machine = finish();
    machine.center = center_;
    machine.scale = scale_;
    machine.reach = scale_ * context_.reach();
    return machine;
  }

 private:
  // A convex fit that gross outliers and wild rows cannot drag far, redone while trimming them
  // still changes the scale of y a lot.
  void start(double cost) {
    solver_->start_from({}, offset_ / scale_);
    const Doubles shares = leverage_shares(leverage_, kUsualLeverage);
    for (int round = 0; round < kMostRounds; ++round) {
      set_cost(std::min(cost, kHighestFirstCost * context_.unit), shares);
      solver_->sketch(*loss_, problem_, context_.unit);
      if (update_response() < kLargeChange) return;
    }
  }

  // The scales move far less than the fit does, so rough fits are enough to settle them.
  void settle() {
    const double enough = 5 * settings_.tolerance;
    double tolerance = kFirstTolerance;
    for (int round = 0; round < kMostRounds; ++round) {
      solve(*loss_, tolerance);
      const double change = update_response();
      if (change < enough && tolerance <= 10 * enough) return;
      tolerance = std::max(std::min(tolerance, change), 10 * enough);
    }
  }

  double update_response() {
    const Solution& solution = solver_->solution();
    Doubles residuals = y_;
    for (Index i = 0; i < size_of(y_); ++i) {
      residuals[i] += offset_ - scale_ * (solution.sums[i] + solution.intercept);
    }
    const double change = response_->update(residuals);
    if (settings_.scaling == Scaling::kRobust) {
      solver_->rescale(scale_ / response_->unit());
      scale_ = response_->unit();
    }
    follow_response();
    return change;
  }

  void follow_response() {
    choose_loss(response_->context(scale_));
    const double limit = loss_->is_convex() ? kInfinity : kFarthestTarget * response_->unit();
    problem_.target = y_;
    for (double& target : problem_.target) {
      target = (std::clamp(target, -limit, limit) + offset_) / scale_;
    }
  }

  Doubles y_;  // less its median
  double center_ = 0;
  double offset_ = 0;  // the median less the centre
  double scale_ = 1;

  std::optional<ResponseScale> response_;
};

}  // namespace

std::unique_ptr<Trainer> regression_trainer(const Space& space, Doubles y, Doubles weights,
                                            const LossSpec& spec, const Settings& settings) {
  return std::make_unique<RegressionTrainer>(space, std::move(y), std::move(weights), spec,
                                             settings);
}

}  // namespace sturdy
