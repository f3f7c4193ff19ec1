#ifndef STURDYSVM_CORE_TRACKING_ALLOCATION_H_
#define STURDYSVM_CORE_TRACKING_ALLOCATION_H_

#include "core/runtime.h"
#include "core/tracking/mandate.h"
#include "core/tracking/risk.h"

namespace sturdy::tracking {

struct Portfolio {
  Indices stocks;
  Vector weights;
  double objective = kInfinity;  // Risk plus the turnover penalty. Infinite when infeasible.

  // Lagrange multipliers. Each sector's includes the budget's, and turnover's its penalty.
  Vector sector_prices;
  double turnover_price = 0;

  bool feasible() const { return objective < kInfinity; }
};

// The best weights on the given stocks, less those that get none. `quadratic` is the risk near
// the answer.
Portfolio allocate(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                   const Mandate& mandate, const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_ALLOCATION_H_
