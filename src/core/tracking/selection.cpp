#include "core/tracking/selection.h"

#include <array>
#include <cmath>

namespace sturdy::tracking {
namespace {

// The penalty on a squared miss, over a stock's variance. The first is soft enough for a search to
// move freely, and the last leaves misses that a change of weights alone can close.
constexpr std::array<double, 3> kPenalties = {10, 1e3, 1e6};

// Each side of each limit becomes a scenario that counts only when it is missed.
Risk penalised(const Risk& risk, const LinearLimits& limits, double penalty) {
  const double variance = risk.scenarios.colwise().squaredNorm().mean() + risk.specific.mean();
  const double root = std::sqrt(penalty * variance);
  const Index sides =
      limits.lower.array().isFinite().count() + limits.upper.array().isFinite().count();
  const Index rows = risk.target.size();
  Risk result{Matrix(sides + rows, risk.scenarios.cols()), Vector(sides + rows),
              sides + risk.one_sided, risk.specific, risk.anchor};
  result.scenarios.bottomRows(rows) = risk.scenarios;
  result.target.tail(rows) = risk.target;
  for (Index r = 0, side = 0; r < limits.count(); ++r) {
    for (const double sign : {1.0, -1.0}) {
      const double limit = sign > 0 ? limits.lower[r] : limits.upper[r];
      if (!std::isfinite(limit)) continue;
      result.scenarios.row(side) = sign * root * limits.coefficients.row(r);
      result.target[side++] = sign * root * limit;
    }
  }
  return result;
}

}  // namespace

Portfolio select_portfolio(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                           const Runtime& runtime) {
  const Sectors& sectors = mandate.sectors();
  if (sectors.other_rows.empty()) return search_portfolios(risk, mandate, plan, runtime);
  if (!plan.may_sell) {
    Portfolio kept = search_portfolios(risk, mandate, {plan.start, false, 0, true}, runtime);
    if (kept.feasible()) return kept;
  }
  Mandate loose = mandate;
  loose.set_limits(mandate.limits().rows(sectors.rows));
  const LinearLimits others = mandate.limits().rows(sectors.other_rows);
  SearchPlan step{plan.start, true, plan.restarts};
  for (const double penalty : kPenalties) {
    const Portfolio near =
        search_portfolios(penalised(risk, others, penalty), loose, step, runtime);
    if (!near.feasible()) break;
    step.start = near.stocks;
    Portfolio found = search_portfolios(risk, mandate, {near.stocks, true, 0, true}, runtime);
    if (found.feasible()) return found;
  }
  return {};
}

Portfolio closest_portfolio(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                            const Runtime& runtime) {
  Mandate loose = mandate;
  loose.set_limits(mandate.limits().rows({}));
  Portfolio near;
  SearchPlan step = plan;
  for (const double penalty : kPenalties) {
    near = search_portfolios(penalised(risk, mandate.limits(), penalty), loose, step, runtime);
    step.start = near.stocks;
  }
  return near;
}

}  // namespace sturdy::tracking
