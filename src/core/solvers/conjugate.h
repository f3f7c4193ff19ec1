#ifndef STURDYSVM_CORE_SOLVERS_CONJUGATE_H_
#define STURDYSVM_CORE_SOLVERS_CONJUGATE_H_

#include "core/solvers/solver.h"

namespace sturdy {

// The piece of the conjugate that a coefficient is about to move along.
struct Piece {
  double slope;      // infinite at a bound
  double curvature;  // zero where the loss has a kink
  double end;        // the coefficient at which the next piece begins
};

// The dual of a problem with a piecewise linear-quadratic loss is
//   minimise  coef' K coef / 2 + sum of phi[i](coef[i]),
// with sum(coef) = 0 for a free intercept, or K + 1 in place of K for a penalised one. This is one
// phi[i]: the conjugate of the row's weighted loss, with the target's linear term.
class Conjugate {
 public:
  Conjugate(const Piecewise& loss, const Problem& problem, Index row)
      : positive_(problem.sign[row] > 0 ? &loss.below : &loss.above),
        negative_(problem.sign[row] > 0 ? &loss.above : &loss.below),
        cost_(problem.cost[row]),
        target_(problem.target[row]) {}

  double lowest() const { return -limit(*negative_); }
  double highest() const { return limit(*positive_); }

  Piece rising(double coef) const {
    const Piece piece = onward(*negative_, *positive_, coef);
    return {piece.slope - target_, piece.curvature, piece.end};
  }
  Piece falling(double coef) const {
    const Piece piece = onward(*positive_, *negative_, -coef);
    return {-piece.slope - target_, piece.curvature, -piece.end};
  }

 private:
  double limit(const Arm& arm) const { return cost_ > 0 ? cost_ * arm.max_slope : 0; }

  // Moving up from `coef`, where `behind` governs negative coefficients and `ahead` positive ones.
  Piece onward(const Arm& behind, const Arm& ahead, double coef) const {
    if (coef < 0) {
      const double knee = cost_ * behind.jump;
      if (-coef <= knee) return {-behind.edge, 0, 0};
      const double curvature = 1 / (cost_ * behind.curvature);
      return {(coef + knee) * curvature - behind.edge, curvature, -knee};
    }
    if (coef >= limit(ahead)) return {kInfinity, 0, coef};
    const double knee = cost_ * ahead.jump;
    if (coef < knee) return {ahead.edge, 0, knee};
    const double curvature = 1 / (cost_ * ahead.curvature);
    return {(coef - knee) * curvature + ahead.edge, curvature, limit(ahead)};
  }

  const Arm* positive_;
  const Arm* negative_;
  double cost_;
  double target_;
};

// The range of the dual's slopes. At the optimum no coefficient can rise more cheaply than another
// falls; with a penalised intercept, none can rise or fall at a profit at all.
struct SlopeRange {
  double lowest_rise = kInfinity;
  double highest_fall = -kInfinity;

  double gap(bool penalised) const {
    return penalised ? 2 * std::max(highest_fall, -lowest_rise) : highest_fall - lowest_rise;
  }
  double middle() const {
    if (lowest_rise == kInfinity) return highest_fall == -kInfinity ? 0 : highest_fall;
    return highest_fall == -kInfinity ? lowest_rise : (lowest_rise + highest_fall) / 2;
  }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_CONJUGATE_H_
