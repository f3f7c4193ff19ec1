#ifndef STURDYSVM_CORE_SOLVERS_SOLVER_H_
#define STURDYSVM_CORE_SOLVERS_SOLVER_H_

#include <algorithm>
#include <memory>

#include "core/losses/loss.h"

namespace sturdy {

// Minimise |f|^2 / 2 + sum of cost[i] * L(v[i]), where v[i] = sign[i] * (f(x[i]) + b - target[i]).
// The sign is 1 in regression and -y in classification. A penalised intercept adds b^2 / 2.
struct Problem {
  Doubles target;
  Doubles sign;
  Doubles cost;
  bool penalised_intercept = false;

  Index size() const { return size_of(target); }
};

struct Solution {
  Doubles coef;  // of the rows, and for a solver on a Basis then of its columns
  Doubles sums;  // f at each row, without the intercept
  double intercept = 0;
  double squared_norm = 0;  // of f
};

struct Status {
  bool converged = false;
  double gap = kInfinity;  // the distance from optimality, in the units of f
  double iterations = 0;
};

// Minimises problems over one set of rows. Each call starts from the last solution, and the calls
// share one budget of iterations.
class Solver {
 public:
  virtual ~Solver() = default;

  // Adds the objective after each step of descent to `trace`.
  virtual Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                          Doubles& trace) = 0;
  // Moves quickly to a rough fit under some convex loss that resembles `loss` and has a bounded
  // slope. `unit` is the size of a typical argument.
  virtual void sketch(const Loss& loss, const Problem& problem, double unit);
  virtual const Solution& solution() const = 0;
  // Replaces the start of the next call. An empty vector is the zero function.
  virtual void start_from(const Doubles& coef, double intercept) = 0;
  // The targets are about to be multiplied by `ratio`: a solver may adjust its start.
  virtual void rescale(double /*ratio*/) {}
  // The same for all the costs.
  virtual void rescale_costs(double /*ratio*/) {}
};

// The loss at each row of a solution.
std::vector<LossPoint> evaluate(const Loss& loss, const Problem& problem, const Solution& solution);

double objective(const std::vector<LossPoint>& points, const Problem& problem,
                 const Solution& solution);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_SOLVER_H_
