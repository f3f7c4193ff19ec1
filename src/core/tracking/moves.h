#ifndef STURDYSVM_CORE_TRACKING_MOVES_H_
#define STURDYSVM_CORE_TRACKING_MOVES_H_

#include <vector>

#include "core/tracking/allocation.h"
#include "core/tracking/risk.h"

namespace sturdy::tracking {

// The regression of every stock on the held ones, in the metric H + stiffness * 11'. A large
// stiffness makes each hedge cost as much as the stock that it hedges. Adding or removing a held
// stock is one sweep, in time proportional to stocks times held stocks.
class Hedges {
 public:
  Hedges(Quadratic& quadratic, double stiffness);

  void hold(const Indices& stocks, const Runtime& runtime);
  void add(Index stock);

  const Indices& held() const { return held_; }
  // Each stock's variance that the held ones leave unexplained.
  const Vector& unexplained() const { return unexplained_; }
  // The coefficient on a held stock in each stock's hedge.
  const Vector& coefficients(Index stock) const { return sweeps_[stock].coefficients; }
  // The variance of a held stock that the other held ones leave unexplained.
  double uniqueness(Index stock) const { return 1 / sweeps_[stock].inverse[stock]; }
  // The slopes of a quadratic with these slopes at zero, once the held weights are optimal.
  Vector hedged_slopes(const Vector& slopes) const;

 private:
  struct Sweep {
    Vector coefficients;
    Vector inverse;  // A column of the held block's inverse, indexed by stock.
  };
  void remove(Index stock);

  Quadratic* quadratic_;
  double stiffness_;
  Indices held_;
  std::vector<Sweep> sweeps_;
  Vector unexplained_;
};

// Up to `count` feasible moves that may lower the objective, the most promising first. `gradient`
// is the risk's and `hedges` holds the portfolio's stocks.
//
// Pricing the constraints at the portfolio's multipliers bounds the effect of each move from below,
// in a few operations. With a quadratic risk, a move whose bound is not negative cannot help.
std::vector<Move> promising_moves(const Portfolio& portfolio, const Vector& gradient,
                                  const Hedges& hedges, const Mandate& mandate, bool may_sell,
                                  Index count);

// The moves that share no stock with an earlier one, and buy no more than `room` extra stocks.
std::vector<Move> independent_moves(const std::vector<Move>& moves, Index room);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_MOVES_H_
