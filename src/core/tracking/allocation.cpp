#include "core/tracking/allocation.h"

#include <cmath>
#include <utility>

#include "core/tracking/quadratic_program.h"

namespace sturdy::tracking {
namespace {

constexpr double kZeroWeight = 1e-11;
constexpr int kMaxNewtonSteps = 50;

// Appends a variable s >= max(current - w, 0) for each weight w that can move either way, which
// makes abs(w - current) = w - current + 2 s linear. The last constraint is the turnover limit.
void add_turnover(const Indices& stocks, const Risk& risk, const Mandate& mandate,
                  QuadraticProgram& program) {
  Constraint turnover{{}, -kInfinity, mandate.max_turnover - mandate.current.lpNorm<1>()};
  Indices two_way;
  for (Index i = 0; i < size_of(stocks); ++i) {
    const double current = mandate.current[stocks[i]];
    turnover.terms.emplace_back(i, 1);
    turnover.upper += std::abs(current) + current;
    if (current > mandate.lower[stocks[i]]) two_way.push_back(i);
  }

  const Index count = size_of(stocks);
  Matrix hessian = Matrix::Zero(count + size_of(two_way), count + size_of(two_way));
  Vector linear = Vector::Zero(hessian.rows());
  hessian.topLeftCorner(count, count) = program.hessian;
  linear.head(count) = program.linear;
  Index sale = count;
  for (const Index i : two_way) {
    // The term s (s + w - current) is zero at the answer, and keeps the Hessian definite.
    const double current = mandate.current[stocks[i]];
    const double curvature = risk.specific[stocks[i]];
    hessian(sale, sale) = 2 * curvature;
    hessian(sale, i) = hessian(i, sale) = curvature;
    linear[sale] = curvature * current;
    program.constraints.push_back({{{sale, 1}}, 0, kInfinity});
    program.constraints.push_back({{{sale, 1}, {i, 1}}, current, kInfinity});
    turnover.terms.emplace_back(sale++, 2);
  }
  for (const auto& [variable, coefficient] : turnover.terms) {
    linear[variable] -= mandate.turnover_penalty * coefficient;
  }
  program.hessian = std::move(hessian);
  program.linear = std::move(linear);
  program.constraints.push_back(std::move(turnover));
}

// The constraints start with the sectors', then the budget.
QuadraticProgram weight_program(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                                const Mandate& mandate) {
  QuadraticProgram program{quadratic.block(stocks), Vector(size_of(stocks)), {}};
  const Index sectors = mandate.sector_lower.size();
  for (Index s = 0; s < sectors; ++s) {
    program.constraints.push_back({{}, mandate.sector_lower[s], mandate.sector_upper[s]});
  }
  program.constraints.push_back({{}, mandate.budget_lower, mandate.budget_upper});
  for (Index i = 0; i < size_of(stocks); ++i) {
    const Index stock = stocks[i];
    program.linear[i] = quadratic.linear()[stock];
    program.constraints[mandate.sector[stock]].terms.emplace_back(i, 1);
    program.constraints[sectors].terms.emplace_back(i, 1);
    program.constraints.push_back({{{i, 1}}, mandate.lower[stock], mandate.upper[stock]});
  }
  if (mandate.counts_turnover()) add_turnover(stocks, risk, mandate, program);
  return program;
}

double objective(const Portfolio& portfolio, const Risk& risk, const Mandate& mandate) {
  Vector trades = -mandate.current;
  for (Index i = 0; i < size_of(portfolio.stocks); ++i) {
    trades[portfolio.stocks[i]] += portfolio.weights[i];
  }
  return risk.value(portfolio.stocks, portfolio.weights) +
         mandate.turnover_penalty * trades.lpNorm<1>();
}

Portfolio minimise_quadratic(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                             const Mandate& mandate, const Runtime& runtime) {
  Portfolio portfolio;
  const auto solution = solve(weight_program(stocks, risk, quadratic, mandate), runtime);
  if (!solution) return portfolio;
  const Vector& multipliers = solution->multipliers;
  const Index sectors = mandate.sector_lower.size();
  portfolio.stocks = stocks;
  portfolio.weights = solution->x.head(size_of(stocks));
  portfolio.objective = objective(portfolio, risk, mandate);
  portfolio.sector_prices = multipliers.head(sectors).array() + multipliers[sectors];
  if (mandate.counts_turnover()) {
    portfolio.turnover_price = mandate.turnover_penalty + multipliers[multipliers.size() - 1];
  }
  return portfolio;
}

// Damped Newton steps, each a quadratic program on the scenarios in which the portfolio lags.
void minimise_downside(const Risk& risk, const Mandate& mandate, Portfolio& portfolio,
                       const Runtime& runtime) {
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    const Vector counted = risk.counted(portfolio.stocks, portfolio.weights);
    const Quadratic local(risk, counted, portfolio.stocks);
    Portfolio next = minimise_quadratic(portfolio.stocks, risk, local, mandate, runtime);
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
                   const Mandate& mandate, const Runtime& runtime) {
  Portfolio portfolio = minimise_quadratic(stocks, risk, quadratic, mandate, runtime);
  if (portfolio.feasible() && risk.one_sided > 0) {
    minimise_downside(risk, mandate, portfolio, runtime);
  }
  drop_empty_positions(portfolio);
  return portfolio;
}

}  // namespace sturdy::tracking
