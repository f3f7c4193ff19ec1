#include "core/machine/trainer.h"

#include <algorithm>
#include <utility>

#include "core/solvers/nu_solver.h"
#include "core/start/leverage.h"

namespace sturdy {

Trainer::Trainer(const Space& space, Doubles weights, LossSpec spec, const Settings& settings)
    : space_(space), weights_(std::move(weights)), settings_(settings), spec_(std::move(spec)) {
  problem_.penalised_intercept = settings.penalised_intercept;
}

void Trainer::choose_loss(const LossContext& context) {
  context_ = context;
  chosen_ = spec_;
  loss_ = make_loss(chosen_, context);
  if (solver_) return;
  solver_ = with_support_share(space_.solver(*loss_, settings_), chosen_, context,
                               [&] { return space_.diagonal(); });
  if (!loss_->is_convex()) leverage_ = leverages(space_.diagonal(), weights_);
}

void Trainer::set_cost(double cost, const Doubles& shares) {
  problem_.cost = weights_;
  for (Index i = 0; i < size_of(weights_); ++i) {
    problem_.cost[i] *= shares.empty() ? cost : cost * shares[i];
    if (!leverage_.empty() && is_out_of_reach(leverage_[i])) problem_.cost[i] = 0;
  }
}

Status Trainer::solve(const Loss& loss, double tolerance) {
  trace_.clear();
  const double unit = std::min(1.0, context_.unit);
  return solver_->minimise(loss, problem_, std::max(tolerance, settings_.tolerance) * unit, trace_);
}

Machine Trainer::finish() {
  Machine machine;
  machine.status = solve(*loss_, 0);
  const Solution& solution = solver_->solution();
  machine.function = space_.function(solution);
  machine.loss = chosen_;
  machine.trace = trace_;
  machine.decision = solution.sums;
  for (double& value : machine.decision) value += solution.intercept;
  const double full = loss_->at(0).weight;
  machine.trust.reserve(problem_.size());
  for (const LossPoint& point : evaluate(*loss_, problem_, solution)) {
    machine.trust.push_back(std::min(1.0, point.weight / full));
  }
  // A two-sided loss also lets go of rows far beyond the margin, but those are not in doubt.
  for (Index i = 0; context_.classification && i < problem_.size(); ++i) {
    if (machine.decision[i] * problem_.target[i] > 1) machine.trust[i] = 1;
  }
  return machine;
}

}  // namespace sturdy
