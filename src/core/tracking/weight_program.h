#ifndef STURDYSVM_CORE_TRACKING_WEIGHT_PROGRAM_H_
#define STURDYSVM_CORE_TRACKING_WEIGHT_PROGRAM_H_

#include "core/runtime.h"
#include "core/tracking/mandate.h"
#include "core/tracking/risk.h"

namespace sturdy::tracking {

struct Portfolio {
  Indices stocks;
  Vector weights;
  double objective = kInfinity;  // Risk plus the price of the trades. Infinite when infeasible.

  // Lagrange multipliers.
  Vector limit_prices;
  double budget_price = 0;
  double turnover_price = 0;

  bool feasible() const { return objective < kInfinity; }
};

double objective(const Portfolio& portfolio, const Risk& risk, const Mandate& mandate);

// The weights on `stocks` that minimise the quadratic plus the price of the trades.
//
// Most holdings are best left as they are. So it first allows only the trades that `guide` makes,
// and then adds those that the multipliers show to be worth their price, until there is none.
Portfolio minimise_quadratic(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                             const Mandate& mandate, const Portfolio& guide,
                             const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_WEIGHT_PROGRAM_H_
