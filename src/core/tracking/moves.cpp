#include "core/tracking/moves.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace sturdy::tracking {

Hedges::Hedges(Quadratic& quadratic, double stiffness)
    : quadratic_(&quadratic),
      stiffness_(stiffness),
      sweeps_(quadratic.diagonal().size()),
      unexplained_(quadratic.diagonal().array() + stiffness) {}

void Hedges::hold(const Indices& stocks, const Runtime& runtime) {
  std::vector<bool> wanted(sweeps_.size());
  for (const Index stock : stocks) wanted[stock] = true;
  for (const Index stock : Indices(held_)) {
    runtime.check_interrupt();
    if (!wanted[stock]) remove(stock);
  }
  for (const Index stock : stocks) {
    runtime.check_interrupt();
    if (sweeps_[stock].coefficients.size() == 0) add(stock);
  }
}

void Hedges::add(Index stock) {
  const Vector covariances = hedged_slopes(quadratic_->column(stock).array() + stiffness_);
  const double variance = std::max(covariances[stock], 1e-14 * quadratic_->diagonal()[stock]);
  Sweep added{covariances / variance, Vector::Zero(covariances.size())};
  added.inverse[stock] = 1 / variance;
  for (const Index other : held_) {
    added.inverse[other] = -sweeps_[other].coefficients[stock] / variance;
  }
  for (const Index other : held_) {
    Sweep& sweep = sweeps_[other];
    const double share = sweep.coefficients[stock];
    sweep.coefficients -= share * added.coefficients;
    for (const Index row : held_) sweep.inverse[row] -= share * added.inverse[row];
    sweep.inverse[stock] = added.inverse[other];
  }
  unexplained_ -= covariances.cwiseProduct(added.coefficients);
  sweeps_[stock] = std::move(added);
  held_.push_back(stock);
}

void Hedges::remove(Index stock) {
  held_.erase(std::find(held_.begin(), held_.end(), stock));
  const Sweep removed = std::exchange(sweeps_[stock], Sweep{});
  for (const Index other : held_) {
    Sweep& sweep = sweeps_[other];
    const double share = removed.inverse[other] / removed.inverse[stock];
    sweep.coefficients -= share * removed.coefficients;
    for (const Index row : held_) sweep.inverse[row] -= share * removed.inverse[row];
  }
  unexplained_ += removed.coefficients.cwiseAbs2() / removed.inverse[stock];
}

Vector Hedges::hedged_slopes(const Vector& slopes) const {
  Vector hedged = slopes;
  for (const Index stock : held_) hedged -= slopes[stock] * coefficients(stock);
  return hedged;
}

namespace {

// The feasible moves with the lowest bounds so far.
class Shortlist {
 public:
  Shortlist(Feasibility feasibility, Index capacity, double threshold)
      : feasibility_(std::move(feasibility)), capacity_(capacity), threshold_(threshold) {}

  double threshold() const { return threshold_; }

  void offer(Move move, double bound) {
    if (!(bound < threshold_) || feasibility_.violation(move) > 0) return;
    entries_.push({move, bound});
    if (size_of(entries_) > capacity_) entries_.pop();
    if (size_of(entries_) == capacity_) threshold_ = entries_.top().bound;
  }

  std::vector<Move> take() {
    std::vector<Move> moves(entries_.size());
    for (; !entries_.empty(); entries_.pop()) moves[entries_.size() - 1] = entries_.top().move;
    return moves;
  }

 private:
  struct Entry {
    Move move;
    double bound;
    bool operator<(const Entry& other) const { return bound < other.bound; }
  };
  Feasibility feasibility_;
  Index capacity_;
  double threshold_;
  std::priority_queue<Entry> entries_;
};

// The least of curvature t^2 / 2 + slope t + price * (added turnover) over the stock's weights t.
double best_purchase(Index stock, double curvature, double slope, double price,
                     const Mandate& mandate) {
  const double current = mandate.current[stock];
  const double excess = -slope / curvature - current;
  const double traded = std::copysign(std::max(std::abs(excess) - price / curvature, 0.0), excess);
  const double weight = std::clamp(current + traded, mandate.lower[stock], mandate.upper[stock]);
  return weight * (curvature * weight / 2 + slope) +
         price * (std::abs(weight - current) - std::abs(current));
}

}  // namespace

std::vector<Move> promising_moves(const Portfolio& portfolio, const Vector& gradient,
                                  const Hedges& hedges, const Mandate& mandate, bool may_sell,
                                  Index count) {
  Vector slopes = gradient + transpose_times(mandate.limits().coefficients, portfolio.limit_prices);
  slopes.array() += portfolio.budget_price;
  std::vector<bool> held(slopes.size());
  for (const Index stock : portfolio.stocks) held[stock] = true;
  Indices buys;
  for (Index j = 0; j < slopes.size(); ++j) {
    if (!held[j]) buys.push_back(j);
  }
  const Vector variances = hedges.unexplained().cwiseMax(1e-300);
  const Vector prices = mandate.trade_prices.array() + portfolio.turnover_price;
  Shortlist shortlist({mandate, portfolio.stocks}, count, -1e-9 * portfolio.objective);

  if (size_of(portfolio.stocks) < mandate.max_stocks) {
    for (const Index buy : buys) {
      shortlist.offer({kNoStock, buy},
                      best_purchase(buy, variances[buy], slopes[buy], prices[buy], mandate));
    }
  }
  for (Index i = 0; may_sell && i < size_of(portfolio.stocks); ++i) {
    const Index sell = portfolio.stocks[i];
    if (mandate.is_required(sell)) continue;
    const double weight = portfolio.weights[i];
    const double current = mandate.current[sell];
    const double uniqueness = hedges.uniqueness(sell);
    const double sale = weight * (uniqueness * weight / 2 - slopes[sell]) +
                        prices[sell] * (std::abs(current) - std::abs(weight - current));
    shortlist.offer({sell, kNoStock}, sale);
    const Vector& shares = hedges.coefficients(sell);
    for (const Index buy : buys) {
      const double curvature = variances[buy] + uniqueness * shares[buy] * shares[buy];
      const double slope = slopes[buy] - uniqueness * weight * shares[buy];
      // Most pairs fail even with no limit on the weight, which needs no division to see.
      const double margin =
          sale - prices[buy] * std::abs(mandate.current[buy]) - shortlist.threshold();
      if (slope * slope < 2 * curvature * margin) continue;
      shortlist.offer({sell, buy},
                      sale + best_purchase(buy, curvature, slope, prices[buy], mandate));
    }
  }
  return shortlist.take();
}

std::vector<Move> independent_moves(const std::vector<Move>& moves, Index room) {
  std::vector<Move> kept;
  for (const Move move : moves) {
    const bool overlaps = std::any_of(kept.begin(), kept.end(), [&](Move other) {
      return (move.sell != kNoStock && move.sell == other.sell) ||
             (move.buy != kNoStock && move.buy == other.buy);
    });
    if (overlaps || (move.sell == kNoStock && room <= 0)) continue;
    if (move.sell == kNoStock) --room;
    kept.push_back(move);
  }
  return kept;
}

}  // namespace sturdy::tracking
