#include "core/tracking/weight_program.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/tracking/quadratic_program.h"

namespace sturdy::tracking {
namespace {

// Smaller trades are rounding error.
constexpr double kNoTrade = 1e-12;
// A round allows at least this many more trades, and at most doubles them.
constexpr Index kLeastNewTrades = 8;

// A stock, and the trades in it that are allowed so far.
struct Position {
  Index stock;
  double current;
  bool buys;
  bool sells;
};

class WeightProgram {
 public:
  WeightProgram(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                const Mandate& mandate, const Portfolio& guide)
      : risk_(risk),
        mandate_(mandate),
        stocks_(stocks),
        hessian_(quadratic.block(stocks)),
        linear_(size_of(stocks)),
        trading_(mandate.counts_turnover()) {
    Vector guided = mandate.current;
    for (Index i = 0; i < size_of(guide.stocks); ++i) guided[guide.stocks[i]] = guide.weights[i];
    for (const Index stock : stocks) {
      const double current = mandate.current[stock];
      const double trade = guided[stock] - current;
      linear_[size_of(positions_)] = quadratic.linear()[stock];
      positions_.push_back({stock, current,
                            !trading_ || trade > kNoTrade || current <= mandate.lower[stock],
                            !trading_ || trade < -kNoTrade || current > mandate.upper[stock]});
    }
  }

  // Allows every trade in the `count` largest holdings. False if that allows nothing new, now or
  // with a larger count.
  bool allow_largest(Index count) {
    Indices closed;
    for (Index i = 0; i < size_of(positions_); ++i) {
      if (lacks_purchase(positions_[i]) || lacks_sale(positions_[i])) closed.push_back(i);
    }
    std::stable_sort(closed.begin(), closed.end(), [&](Index a, Index b) {
      return positions_[a].current > positions_[b].current;
    });
    closed.resize(std::min(count, size_of(closed)));
    for (const Index i : closed) positions_[i].buys = positions_[i].sells = true;
    return !closed.empty();
  }

  // Allows the trades that gain most at the portfolio's multipliers. False if none gains.
  bool allow_gainful(const Portfolio& portfolio) {
    if (!trading_) return false;
    const Vector gradient = times(hessian_, portfolio.weights) - linear_;
    Vector slopes(gradient.size());
    std::vector<std::pair<double, Index>> losses;
    for (Index i = 0; i < slopes.size(); ++i) {
      const Position& position = positions_[i];
      slopes[i] = gradient[i] + portfolio.budget_price +
                  mandate_.limits().coefficients.col(position.stock).dot(portfolio.limit_prices);
      const double price = mandate_.trade_prices[position.stock] + portfolio.turnover_price;
      const bool lacking = slopes[i] < 0 ? lacks_purchase(position) : lacks_sale(position);
      const double loss = price - std::abs(slopes[i]);
      if (lacking && loss < -1e-12 * hessian_(i, i)) losses.emplace_back(loss, i);
    }
    std::sort(losses.begin(), losses.end());
    losses.resize(std::min(size_of(losses), std::max(kLeastNewTrades, size_of(traded()))));
    for (const auto& [loss, i] : losses) {
      (slopes[i] < 0 ? positions_[i].buys : positions_[i].sells) = true;
    }
    return !losses.empty();
  }

  // The best weights under the trades allowed so far.
  Portfolio solve_allowed(const Runtime& runtime) const {
    const Indices free = traded();
    Vector weights(linear_.size());
    for (Index i = 0; i < weights.size(); ++i) weights[i] = positions_[i].current;
    for (const Index i : free) weights[i] = 0;
    QuadraticProgram program = program_for(free, weights);
    if (trading_) add_turnover(free, weights, program);
    const auto solution = solve(program, runtime);
    if (!solution) return {};

    for (Index f = 0; f < size_of(free); ++f) {
      const double current = positions_[free[f]].current;
      weights[free[f]] = std::abs(solution->x[f] - current) < kNoTrade ? current : solution->x[f];
    }
    const Vector& multipliers = solution->multipliers;
    const Index rows = mandate_.limits().count();
    return {stocks_,
            weights,
            0,
            multipliers.head(rows),
            multipliers[rows],
            trading_ ? multipliers[multipliers.size() - 1] : 0};
  }

 private:
  bool lacks_purchase(const Position& position) const {
    return !position.buys && position.current < mandate_.upper[position.stock];
  }
  bool lacks_sale(const Position& position) const {
    return !position.sells && position.current > mandate_.lower[position.stock];
  }

  Indices traded() const {
    Indices free;
    for (Index i = 0; i < size_of(positions_); ++i) {
      if (positions_[i].buys || positions_[i].sells) free.push_back(i);
    }
    return free;
  }

  // The constraints start with the linear limits, then the budget. `fixed` has the weights of the
  // positions that are not free, and zeros for the others.
  QuadraticProgram program_for(const Indices& free, const Vector& fixed) const {
    const LinearLimits& limits = mandate_.limits();
    const Vector pulls = linear_ - times(hessian_, fixed);
    Vector used = Vector::Zero(limits.count());
    for (Index i = 0; i < fixed.size(); ++i) used += fixed[i] * limits.coefficients.col(stocks_[i]);

    QuadraticProgram program{Matrix(size_of(free), size_of(free)), Vector(size_of(free)), {}};
    auto& constraints = program.constraints;
    for (Index r = 0; r < limits.count(); ++r) {
      constraints.push_back({{}, limits.lower[r] - used[r], limits.upper[r] - used[r]});
    }
    constraints.push_back(
        {{}, mandate_.budget_lower - fixed.sum(), mandate_.budget_upper - fixed.sum()});
    for (Index f = 0; f < size_of(free); ++f) {
      const auto& [stock, current, buys, sells] = positions_[free[f]];
      for (Index g = 0; g < size_of(free); ++g) program.hessian(g, f) = hessian_(free[g], free[f]);
      program.linear[f] = pulls[free[f]];
      for (Index r = 0; r < limits.count(); ++r) {
        const double coefficient = limits.coefficients(r, stock);
        if (coefficient != 0) constraints[r].terms.emplace_back(f, coefficient);
      }
      constraints[limits.count()].terms.emplace_back(f, 1);
      Constraint range{{{f, 1}}, mandate_.lower[stock], mandate_.upper[stock]};
      if (!sells) range.lower = std::max(range.lower, current);
      if (!buys) range.upper = std::min(range.upper, current);
      constraints.push_back(std::move(range));
    }
    return program;
  }

  // Appends a variable s >= max(current - w, 0) for each weight w that may move either way, which
  // makes abs(w - current) = w - current + 2 s linear. The last constraint is the turnover limit.
  void add_turnover(const Indices& free, const Vector& fixed, QuadraticProgram& program) const {
    Constraint turnover{
        {}, -kInfinity, mandate_.max_turnover - mandate_.current.lpNorm<1>() + fixed.lpNorm<1>()};
    Indices two_way;
    for (Index f = 0; f < size_of(free); ++f) {
      const auto& [stock, current, buys, sells] = positions_[free[f]];
      const double sign = buys ? 1 : -1;
      turnover.terms.emplace_back(f, sign);
      turnover.upper += std::abs(current) + sign * current;
      program.linear[f] -= sign * mandate_.trade_prices[stock];
      if (buys && sells && current > mandate_.lower[stock]) two_way.push_back(f);
    }

    const Index size = size_of(free) + size_of(two_way);
    program.hessian.conservativeResizeLike(Matrix::Zero(size, size));
    program.linear.conservativeResize(size);
    Index sale = size_of(free);
    for (const Index f : two_way) {
      // The term s (s + w - current) is zero at the answer, and keeps the Hessian definite.
      const Position& position = positions_[free[f]];
      const double curvature = risk_.specific[position.stock];
      program.hessian(sale, sale) = 2 * curvature;
      program.hessian(sale, f) = program.hessian(f, sale) = curvature;
      program.linear[sale] =
          curvature * position.current - 2 * mandate_.trade_prices[position.stock];
      program.constraints.push_back({{{sale, 1}}, 0, kInfinity});
      program.constraints.push_back({{{sale, 1}, {f, 1}}, position.current, kInfinity});
      turnover.terms.emplace_back(sale++, 2);
    }
    program.constraints.push_back(std::move(turnover));
  }

  const Risk& risk_;
  const Mandate& mandate_;
  const Indices& stocks_;
  Matrix hessian_;
  Vector linear_;
  bool trading_;
  std::vector<Position> positions_;
};

}  // namespace

double objective(const Portfolio& portfolio, const Risk& risk, const Mandate& mandate) {
  Vector trades = -mandate.current;
  for (Index i = 0; i < size_of(portfolio.stocks); ++i) {
    trades[portfolio.stocks[i]] += portfolio.weights[i];
  }
  return risk.value(portfolio.stocks, portfolio.weights) +
         mandate.trade_prices.dot(trades.cwiseAbs());
}

Portfolio minimise_quadratic(const Indices& stocks, const Risk& risk, const Quadratic& quadratic,
                             const Mandate& mandate, const Portfolio& guide,
                             const Runtime& runtime) {
  WeightProgram program(stocks, risk, quadratic, mandate, guide);
  program.allow_largest(1);
  for (Index more = kLeastNewTrades;;) {
    Portfolio portfolio = program.solve_allowed(runtime);
    if (!portfolio.feasible()) {
      if (!program.allow_largest(more)) return portfolio;
      more *= 4;
    } else if (!program.allow_gainful(portfolio)) {
      portfolio.objective = objective(portfolio, risk, mandate);
      return portfolio;
    }
  }
}

}  // namespace sturdy::tracking
