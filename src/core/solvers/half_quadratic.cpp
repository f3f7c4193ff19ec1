#include "core/solvers/half_quadratic.h"

#include <utility>

namespace sturdy {
namespace {

constexpr double kFirstAccuracy = 0.05;
constexpr double kLongestWait = 0.02;
// A row with a smaller share of the full weight is left out.
constexpr double kNegligibleWeight = 1e-9;

class HalfQuadratic final : public Solver {
 public:
  HalfQuadratic(std::unique_ptr<Solver> convex, Index max_rounds)
      : convex_(std::move(convex)), max_rounds_(max_rounds) {}

  const Solution& solution() const override { return convex_->solution(); }
  void start_from(const Doubles& coef, double intercept) override {
    convex_->start_from(coef, intercept);
  }
  void rescale(double ratio) override { convex_->rescale(ratio); }
  void rescale_costs(double ratio) override { convex_->rescale_costs(ratio); }

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    if (loss.is_convex()) return convex_->minimise(loss, problem, tolerance, trace);
    const LossPtr base = convex_loss(loss.base());
    const double full = loss.at(0).weight;
    std::vector<LossPoint> points = evaluate(loss, problem, solution());
    double lowest = objective(points, problem, solution());
    trace.push_back(lowest);
    Doubles weights(problem.size(), kInfinity);
    Problem weighted = problem;
    Doubles ignored;
    Status status;
    // Early rounds need little accuracy, since their weights are about to change.
    double accuracy = std::max(tolerance, kFirstAccuracy);
    for (Index round = 0; round < max_rounds_; ++round) {
      // Small changes of weight wait until they add up: each one costs a row of the kernel.
      double squares = 0, count = 0;
      for (Index i = 0; i < problem.size(); ++i) {
        const double share =
            points[i].weight < kNegligibleWeight * full ? 0 : points[i].weight / full;
        const double change = std::abs(share - weights[i]);
        if (change <= std::min(accuracy, kLongestWait) && (share == 0) == (weights[i] == 0))
          continue;
        squares += std::min(change * change, 1.0);
        count += 1;
        weights[i] = share;
        weighted.cost[i] = problem.cost[i] * full * share;
      }
      if (count == 0 && accuracy <= tolerance) return status;
      // Weights that waited under a rougher accuracy may still hide a descent.
      const bool current = accuracy <= tolerance;
      const double drift = std::sqrt(squares / static_cast<double>(problem.size()));
      accuracy = std::max(tolerance, std::min(accuracy, 2 * drift));
      // A rough solution may not be a descent.
      while (true) {
        status = convex_->minimise(*base, weighted, accuracy, ignored);
        points = evaluate(loss, problem, solution());
        const double reached = objective(points, problem, solution());
        if (!status.converged) return status;
        if (reached < lowest) {
          lowest = reached;
          trace.push_back(reached);
          break;
        }
        if (current) return status;
        if (accuracy <= tolerance) break;
        accuracy = std::max(tolerance, accuracy / 4);
      }
    }
    status.converged = false;
    return status;
  }

 private:
  std::unique_ptr<Solver> convex_;
  Index max_rounds_;
};

}  // namespace

std::unique_ptr<Solver> half_quadratic(std::unique_ptr<Solver> convex, Index max_rounds) {
  return std::make_unique<HalfQuadratic>(std::move(convex), max_rounds);
}

}  // namespace sturdy
