#ifndef STURDYSVM_CORE_TRACKING_LOTS_H_
#define STURDYSVM_CORE_TRACKING_LOTS_H_

#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// Trades to round. Money is in any one unit, and everything else is in lots.
struct LotProblem {
  Matrix covariance;  // Of the returns.
  Vector lot_values;
  Vector costs;   // As shares of the value traded.
  Vector wanted;  // Positive for a purchase.
  Vector lowest;  // Whole numbers, like the next two.
  Vector highest;
  Vector least_size;  // A trade is zero, or at least this large. At least 1.
  double cash;
};

// Whole numbers of lots that cost no more than the cash, and whose difference from the wanted
// trades has a low variance. If no trades raise enough cash, those that raise most.
Vector round_to_lots(const LotProblem& problem, const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_LOTS_H_
