#include "core/tracking/search.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/tracking/moves.h"

namespace sturdy::tracking {
namespace {

// Moves tried exactly before a portfolio counts as a local optimum.
constexpr Index kShortlistLength = 32;
// Reweighting more stocks than this is slow, so several moves are tried at once.
constexpr Index kStocksForJointMoves = 100;
constexpr double kBudgetStiffness = 100;
constexpr Index kStocksForWholeHessian = 800;

Indices in_decreasing_order(const Vector& scores) {
  Indices order = sequence(scores.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return scores[a] > scores[b]; });
  return order;
}

class Search {
 public:
  Search(const Risk& risk, const Mandate& mandate, const Runtime& runtime)
      : risk_(risk),
        mandate_(mandate),
        runtime_(runtime),
        quadratic_(risk, Vector::Ones(risk.target.size()), sequence(mandate.stock_count())),
        stiffness_(mandate.budget_lower == mandate.budget_upper
                       ? kBudgetStiffness * quadratic_.diagonal().mean()
                       : 0),
        hedges_(quadratic_, stiffness_),
        preference_(in_decreasing_order(2 * quadratic_.linear() - quadratic_.diagonal())) {
    if (risk.one_sided == 0 && mandate.stock_count() <= kStocksForWholeHessian) {
      quadratic_.make_all_columns(runtime);
    }
  }

  // The required stocks, then as many of the wanted ones as there is room for.
  Indices admit(const Indices& wanted) const {
    Indices stocks = mandate_.required;
    for (const Index stock : wanted) {
      if (size_of(stocks) == mandate_.max_stocks) break;
      if (!mandate_.is_required(stock)) stocks.push_back(stock);
    }
    return stocks;
  }

  // Forward selection, heeding only the budget and the signs that weights may have.
  Indices fill(const Indices& stocks, const Indices& barred) {
    hedges_.hold(stocks, runtime_);
    std::vector<bool> closed(mandate_.stock_count());
    for (const Index stock : stocks) closed[stock] = true;
    for (const Index stock : barred) closed[stock] = true;
    const Vector pull = quadratic_.linear().array() + stiffness_ * mandate_.budget_upper;
    while (size_of(hedges_.held()) < mandate_.max_stocks) {
      runtime_.check_interrupt();
      const Vector pulls = hedges_.hedged_slopes(pull);
      Index best = kNoStock;
      double best_gain = 0;
      for (Index j = 0; j < pulls.size(); ++j) {
        if (closed[j] || (pulls[j] < 0 && mandate_.lower[j] >= 0)) continue;
        const double gain = pulls[j] * pulls[j] / hedges_.unexplained()[j];
        if (gain > best_gain) {
          best_gain = gain;
          best = j;
        }
      }
      if (best == kNoStock) break;
      hedges_.add(best);
      closed[best] = true;
    }
    return hedges_.held();
  }

  Portfolio weigh_all() const {
    return allocate(sequence(mandate_.stock_count()), risk_, quadratic_, mandate_, {}, runtime_);
  }

  // Repairs the set, then makes improving moves until there is none.
  Portfolio descend(Indices stocks, bool may_sell = true) {
    if (!repair(mandate_, preference_, stocks, runtime_) || stocks.empty()) return {};
    Portfolio portfolio = allocate(stocks, risk_, quadratic_, mandate_, {}, runtime_);
    while (portfolio.feasible() && improve(portfolio, may_sell)) runtime_.check_interrupt();
    return portfolio;
  }

 private:
  bool improve(Portfolio& portfolio, bool may_sell) {
    const Vector counted = risk_.counted(portfolio.stocks, portfolio.weights);
    if (counted != quadratic_.counted()) {
      quadratic_ = Quadratic(risk_, counted, sequence(mandate_.stock_count()));
      hedges_ = Hedges(quadratic_, stiffness_);
    }
    hedges_.hold(portfolio.stocks, runtime_);
    const Vector gradient = quadratic_.gradient(portfolio.stocks, portfolio.weights);
    const Index size = size_of(portfolio.stocks);
    const bool large = size > kStocksForJointMoves;
    const std::vector<Move> moves = promising_moves(portfolio, gradient, hedges_, mandate_,
                                                    may_sell, large ? 32 * size : kShortlistLength);
    if (large) {
      std::vector<Move> joint = independent_moves(moves, mandate_.max_stocks - size);
      for (; joint.size() > 1; joint.resize(joint.size() / 2)) {
        if (apply_if_better(joint, portfolio)) return true;
      }
    }
    for (Index i = 0; i < std::min(kShortlistLength, size_of(moves)); ++i) {
      if (apply_if_better({moves[i]}, portfolio)) return true;
    }
    return false;
  }

  bool apply_if_better(const std::vector<Move>& moves, Portfolio& portfolio) const {
    Indices stocks = portfolio.stocks;
    for (const Move move : moves) stocks = after_move(stocks, move);
    Portfolio moved = allocate(stocks, risk_, quadratic_, mandate_, portfolio, runtime_);
    if (!(moved.objective < portfolio.objective * (1 - 1e-9))) return false;
    portfolio = std::move(moved);
    return true;
  }

  const Risk& risk_;
  const Mandate& mandate_;
  const Runtime& runtime_;
  Quadratic quadratic_;
  double stiffness_;
  Hedges hedges_;
  Indices preference_;
};

// Then there is nothing to select, and the problem is convex.
bool admits_all_stocks(const Mandate& mandate) {
  return mandate.max_stocks >= mandate.stock_count() && mandate.lower.maxCoeff() <= 0 &&
         mandate.upper.minCoeff() >= 0;
}

Indices largest_holdings(const Vector& current) {
  Indices order = in_decreasing_order(current.cwiseAbs());
  order.resize((current.array() != 0).count());
  return order;
}

}  // namespace

Portfolio search_portfolios(const Risk& risk, const Mandate& mandate, const SearchPlan& plan,
                            const Runtime& runtime) {
  Search search(risk, mandate, runtime);
  if (admits_all_stocks(mandate)) return search.weigh_all();
  Portfolio best;
  const auto consider = [&](const Indices& stocks) {
    Portfolio found = search.descend(stocks, plan.may_sell);
    if (found.objective < best.objective * (1 - 1e-9)) best = std::move(found);
  };
  const Indices holdings = largest_holdings(mandate.current);
  if (!plan.start.empty()) {
    consider(search.admit(plan.start));
    if (plan.only_start) return best;
  } else if (mandate.counts_turnover() && !holdings.empty()) {
    consider(search.fill(search.admit(holdings), {}));
  }
  if (!best.feasible() || plan.restarts > 0) consider(search.fill(mandate.required, {}));
  if (!best.feasible()) consider(search.admit(holdings));

  // A fixed stream, drawing by rank of weight, so that neither a seed nor column order matters.
  std::minstd_rand random;
  for (Index round = 0; round < plan.restarts && best.feasible(); ++round) {
    Indices kept = gather(best.stocks, in_decreasing_order(best.weights));
    Indices barred;
    const Index replaced = 2 + round % std::clamp<Index>(size_of(kept) / 2, 2, 8);
    for (Index draw = 0; draw < replaced && !kept.empty(); ++draw) {
      const Index stock = kept[random() % kept.size()];
      if (mandate.is_required(stock)) continue;
      barred.push_back(stock);
      kept = after_move(kept, {stock, kNoStock});
    }
    consider(search.fill(kept, barred));
  }
  return best;
}

}  // namespace sturdy::tracking
