#include "core/tracking/allocation.h"

#include <cmath>
#include <utility>

namespace sturdy::tracking {
namespace {

constexpr double kZeroWeight = 1e-11;
constexpr int kMaxNewtonSteps = 50;

// Damped Newton steps, each a quadratic program on the scenarios in which the portfolio lags.
void minimise_downside(const Risk& risk, const Mandate& mandate, Portfolio& portfolio,
                       const Runtime& runtime) {
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    const Vector counted = risk.counted(portfolio.stocks, portfolio.weights);
    const Quadratic local(risk, counted, portfolio.stocks);
    Portfolio next = minimise_quadratic(portfolio.stocks, risk, local, mandate, portfolio, runtime);
    if (!next.feasible()) return;
    const bool exact = risk.counted(next.stocks, next.weights) == counted;
    for (int halving = 0; !exact && next.objective >= portfolio.objective; ++halving) {
      if (halving == 30) return;
      next.weights = (next.weights + portfolio.weights) / 2;
      next.objective = objective(next, risk, mandate);
    }
    portfolio = std::move(next);
    if (exact) return;
  }
}

void drop_empty_positions(Portfolio& portfolio) {
  Index kept = 0;
  for (Index i = 0; i < size_of(portfolio.stocks); ++i) {
    if (std::abs(portfolio.weights[i]) <= kZeroWeight) continue;
    portfolio.stocks[kept] = portfolio.stocks[i];
    portfolio.weights[kept++] = portfolio.weights[i];
  }
  portfolio.stocks.resize(kept);
  portfolio.weights = Vector(portfolio.weights.head(kept));
}

}  // namespace

Portfolio allocate(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                   const Mandate& mandate, const Portfolio& guide, const Runtime& runtime) {
  Portfolio portfolio = minimise_quadratic(stocks, risk, quadratic, mandate, guide, runtime);
  if (portfolio.feasible() && risk.one_sided > 0) {
    minimise_downside(risk, mandate, portfolio, runtime);
  }
  drop_empty_positions(portfolio);
  return portfolio;
}

}  // namespace sturdy::tracking
