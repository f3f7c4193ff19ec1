#ifndef STURDYSVM_CORE_TRACKING_MOVES_H_
#define STURDYSVM_CORE_TRACKING_MOVES_H_

#include <vector>

#include "core/tracking/allocation.h"
#include "core/tracking/hedges.h"

namespace sturdy::tracking {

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
