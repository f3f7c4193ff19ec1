#ifndef STURDYSVM_CORE_TRACKING_SEARCH_H_
#define STURDYSVM_CORE_TRACKING_SEARCH_H_

#include "core/tracking/allocation.h"

namespace sturdy::tracking {

struct SearchPlan {
  // The stocks to start from, the most wanted first. With none, the search starts from the holdings
  // if turnover counts, and otherwise from forward selection.
  Indices start;
  // If false, stocks are changed only to satisfy the mandate or to fill empty places.
  bool may_sell = true;
  // Each replaces part of the best portfolio and swaps again.
  Index restarts = 0;
  // If true, no other start is tried when this one cannot satisfy the mandate.
  bool only_start = false;
};

// Swaps stocks while that lowers the objective. The result is infeasible if no start could be made
// to satisfy the mandate.
Portfolio search_portfolios(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                            const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_SEARCH_H_
