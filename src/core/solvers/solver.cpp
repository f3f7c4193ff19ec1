#include "core/solvers/solver.h"

namespace sturdy {

void Solver::sketch(const Loss& loss, const Problem& problem, double unit) {
  constexpr double kRoughTolerance = 0.5;
  Doubles ignored;
  minimise(*convex_relaxation(loss, unit), problem, kRoughTolerance * unit, ignored);
}

std::vector<LossPoint> evaluate(const Loss& loss, const Problem& problem,
                                const Solution& solution) {
  Doubles arguments(problem.size());
  for (Index i = 0; i < problem.size(); ++i) {
    arguments[i] = problem.sign[i] * (solution.sums[i] + solution.intercept - problem.target[i]);
  }
  std::vector<LossPoint> points(problem.size());
  loss.evaluate(arguments.data(), problem.size(), points.data());
  return points;
}

double objective(const std::vector<LossPoint>& points, const Problem& problem,
                 const Solution& solution) {
  double total = solution.squared_norm / 2;
  if (problem.penalised_intercept) total += solution.intercept * solution.intercept / 2;
  for (Index i = 0; i < problem.size(); ++i) total += problem.cost[i] * points[i].value;
  return total;
}

}  // namespace sturdy
