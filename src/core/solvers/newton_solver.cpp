#include "core/solvers/newton_solver.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/solvers/dual_solver.h"
#include "core/solvers/preconditioner.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

// Once steps are this short, few rows still enter or leave the flat parts of the loss.
constexpr double kMoveBeforePruning = 0.03;

// A straight arm that stays near `arm` over the first fifth of a unit past its edge.
Arm straighten(const Arm& arm, double unit) {
  if (arm.curvature == 0) return arm;
  const double bend = std::min(unit / 5, arm.max_slope / arm.curvature);
  return Arm::linear(arm.curvature * bend, arm.edge + bend / 2);
}

// The most that a step moves f at a row that counts.
double reach(const Step& step, const Problem& problem) {
  return (view(problem.cost).array() > 0).select(view(step.effect).array().abs(), 0).maxCoeff();
}

class NewtonSolver final : public KernelSolver {
 public:
  NewtonSolver(const KernelMatrix& kernel, double max_iterations, double megabytes)
      : KernelSolver(kernel, max_iterations), megabytes_(megabytes) {}

  void start_from(const Doubles& coef, double intercept) override {
    KernelSolver::start_from(coef, intercept);
    subspace_.clear();
    sketcher_.reset();
  }

  // Far from the optimum few rows have curvature, and decomposition gets on much faster.
  void sketch(const Loss& loss, const Problem& problem, double unit) override {
    constexpr double kStepsPerRow = 200;
    if (!sketcher_) sketcher_.emplace(kernel_, kStepsPerRow * static_cast<double>(kernel_.size()));
    const Piecewise bent = loss.is_convex() ? loss.base() : convex_relaxation(loss, unit)->base();
    sketcher_->sketch(*convex_loss({straighten(bent.above, unit), straighten(bent.below, unit)}),
                      problem, unit);
    adopt(*sketcher_);
    subspace_.clear();
  }

  void rescale(double ratio) override {
    view(solution_.coef) *= ratio;
    view(solution_.sums) *= ratio;
    solution_.intercept *= ratio;
    update_norm();
  }

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    refresh(loss, problem);
    trace.push_back(value_);
    double gap = kInfinity;
    double last_move = kInfinity;
    bool pruned = tolerance > kMoveBeforePruning / 5;
    int failures = 0;
    while (gap > tolerance && has_budget() && failures < 3) {
      kernel_.runtime().check_interrupt();
      iterations_ += 1;
      const LocalModel model = local_model(problem);
      const bool prunes = !pruned && last_move < kMoveBeforePruning;
      if (is_too_rough(model, tolerance) || needs_double(gap, tolerance) ||
          (failures == 2 && precision_ == Precision::kSingle)) {
        switch_to_double();
        preconditioner_.reset();
        subspace_.clear();
        refresh(loss, problem);
        continue;
      }
      if (!preconditioner_) preconditioner_.emplace(kernel_, precision_, megabytes_);
      preconditioner_->update(model, problem.cost, prunes);
      if (prunes) {
        pruned = true;
        if (prune(loss, problem, model)) continue;
      }

      Step direction = with_effect(preconditioner_->solve(model.residual, model.imbalance));
      const double proposed = reach(direction, problem);
      const double move =
          search(loss, problem, model, subspace_.extend(std::move(direction), model));
      failures = move > 0 ? 0 : failures + 1;
      if (move == 0) {
        subspace_.clear();
        preconditioner_.reset();
      }
      if (value_ < trace.back()) trace.push_back(value_);
      // A short move alone may be a stall, and the proposal alone overstates what is left.
      gap = std::max({move, std::min(proposed, last_move), proposed / 10});
      last_move = move;
      if (gap <= tolerance && needs_double(gap, tolerance)) gap = 1.5 * tolerance;
    }
    return {gap <= tolerance, gap, iterations_};
  }

 private:
  void refresh(const Loss& loss, const Problem& problem) {
    points_ = evaluate(loss, problem, solution_);
    value_ = objective(points_, problem, solution_);
  }

  LocalModel local_model(const Problem& problem) const {
    const double prior = problem.penalised_intercept ? 1 : 0;
    LocalModel model{solution_.coef, prior * solution_.intercept - view(solution_.coef).sum(),
                     problem.cost, problem.cost, prior};
    for (Index i = 0; i < problem.size(); ++i) {
      model.residual[i] += problem.cost[i] * problem.sign[i] * points_[i].slope;
      model.curvature[i] *= points_[i].curvature;
      model.convex_curvature[i] = std::max(model.curvature[i], 0.0);
    }
    return model;
  }

  // The curvature magnifies the rounding in a direction.
  bool is_too_rough(const LocalModel& model, double tolerance) const {
    constexpr double kLargestRelativeError = 2e-3;
    return precision_ == Precision::kSingle &&
           view(model.curvature).cwiseProduct(view(kernel_.rounding())).norm() >
               std::max(kLargestRelativeError, 2 * tolerance);
  }

  Step with_effect(Step step) {
    step.effect = kernel_.multiply(step.coef, precision_);
    view(step.effect).array() += step.intercept;
    return step;
  }

  // Rows where the loss is flat need no coefficient, but a mix of steps never brings theirs to
  // exactly zero. One plain Newton step does, once it is clear which rows those are.
  bool prune(const Loss& loss, const Problem& problem, const LocalModel& model) {
    Doubles idle(problem.size());
    for (Index i = 0; i < problem.size(); ++i) {
      if (model.residual[i] == solution_.coef[i] && model.curvature[i] == 0)
        idle[i] = solution_.coef[i];
    }
    if (nonzero_positions(idle).empty()) return false;
    const Step step = preconditioner_->solve(idle, -view(idle).sum());
    shift(step.coef);
    solution_.intercept += step.intercept;
    update_norm();
    subspace_.clear();
    refresh(loss, problem);
    return true;
  }

  // Backtracks along the step until the objective falls enough, and returns how far f moved.
  double search(const Loss& loss, const Problem& problem, const LocalModel& model,
                const Step& step) {
    constexpr int kHalvings = 30;
    const double slope = model.slope_along(step);
    Doubles change = step.effect;
    view(change).array() -= step.intercept;
    const double cross = view(solution_.coef).dot(view(change));
    const double square = view(step.coef).dot(view(change));
    Solution trial{{}, solution_.sums};
    double length = 1;
    for (int k = 0; k < kHalvings && slope < 0; ++k, length /= 2) {
      view(trial.sums) = view(solution_.sums) + length * view(change);
      trial.intercept = solution_.intercept + length * step.intercept;
      trial.squared_norm = solution_.squared_norm + length * (2 * cross + length * square);
      std::vector<LossPoint> points = evaluate(loss, problem, trial);
      const double reached = objective(points, problem, trial);
      if (!(reached <= value_ + length * slope / 4 + 1e-13 * value_)) continue;
      trial.coef = std::move(solution_.coef);
      view(trial.coef) += length * view(step.coef);
      solution_ = std::move(trial);
      points_ = std::move(points);
      value_ = reached;
      add_rounding(length * view(step.coef).cwiseProduct(view(kernel_.rounding())).norm());
      return length * reach(step, problem);
    }
    return 0;
  }

  double megabytes_;
  std::optional<Preconditioner> preconditioner_;
  std::optional<DualSolver> sketcher_;
  Subspace subspace_;
  std::vector<LossPoint> points_;
  double value_ = 0;
};

}  // namespace

std::unique_ptr<Solver> newton_solver(const KernelMatrix& kernel, double max_iterations,
                                      double megabytes) {
  return std::make_unique<NewtonSolver>(kernel, max_iterations, megabytes);
}

}  // namespace sturdy
