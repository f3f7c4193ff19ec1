#include "core/solvers/one_class.h"

#include <numeric>

#include "core/solvers/dual_solver.h"

namespace sturdy {
namespace {

// A fit to a quarter of the rows takes a sixteenth of the time.
constexpr Index kPilotStride = 4;
// Fewer rows than this go into one working set, whatever their start.
constexpr Index kRowsWorthAPilot = 512;
// A pilot only has to rank the rows.
constexpr double kPilotTolerance = 0.05;

// Full coefficients for the rows that a pilot fit puts farthest out, up to their `total`.
Doubles outermost_rows(const KernelMatrix& kernel, const Doubles& weights, double nu, double total,
                       double max_iterations) {
  Doubles pilot = weights;
  if (kernel.size() > kRowsWorthAPilot) {
    Indices rows;
    for (Index i = 0; i < kernel.size(); i += kPilotStride) rows.push_back(i);
    const OneClassFit fit = fit_one_class(*kernel.subset(rows), gather(weights, rows), nu,
                                          kPilotTolerance, max_iterations);
    pilot.assign(weights.size(), 0);
    for (Index k = 0; k < size_of(rows); ++k) pilot[rows[k]] = fit.solution.coef[k];
  }
  const Doubles depth = kernel.multiply(pilot, Precision::kDouble);
  Indices order = sequence(kernel.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return depth[a] < depth[b]; });
  Doubles coef(weights.size());
  for (const Index i : order) {
    coef[i] = std::min(weights[i], total);
    total -= coef[i];
  }
  return coef;
}

}  // namespace

OneClassFit fit_one_class(const KernelMatrix& kernel, const Doubles& weights, double nu,
                          double tolerance, double max_iterations) {
  const double total = nu * std::accumulate(weights.begin(), weights.end(), 0.0);
  DualSolver solver(kernel, max_iterations);
  solver.fix_total(total);
  solver.start_from(outermost_rows(kernel, weights, nu, total, max_iterations), 0);
  // Under this hinge each row pays for lying below zero.
  const Problem problem{Doubles(weights.size()), Doubles(weights.size(), -1), weights};
  Doubles trace;
  const Status status =
      solver.minimise(*convex_loss({Arm::linear(1), Arm::flat()}), problem, tolerance, trace);
  return {solver.solution(), status};
}

}  // namespace sturdy
