#ifndef STURDYSVM_CORE_TRACKING_MANDATE_H_
#define STURDYSVM_CORE_TRACKING_MANDATE_H_

#include <vector>

#include "core/runtime.h"
#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// What a portfolio must satisfy.
struct Mandate {
  Index max_stocks;
  Vector lower;  // The limits on a stock's weight apply only when it is held.
  Vector upper;
  Indices required;
  Indices sector;  // Every stock is in exactly one.
  Vector sector_lower;
  Vector sector_upper;
  double budget_lower;  // Limits on the sum of the weights.
  double budget_upper;
  Vector current;
  double max_turnover;  // Turnover is the sum of abs(weight - current).
  double turnover_penalty;

  Index stock_count() const { return lower.size(); }
  bool counts_turnover() const { return max_turnover < kInfinity || turnover_penalty > 0; }
  bool is_required(Index stock) const;
};

// Sells one stock and buys another. Either may be kNoStock.
constexpr Index kNoStock = -1;
struct Move {
  Index sell;
  Index buy;
};
Indices after_move(Indices stocks, Move move);

// Tells in closed form whether any weights on a set of stocks satisfy the mandate.
class Feasibility {
 public:
  Feasibility(const Mandate& mandate, const Indices& stocks);

  // How far the set is from feasible after the move: zero when it is feasible.
  double violation(Move move = {kNoStock, kNoStock}) const;

 private:
  // Sums over a sector's stocks. `nearest` is the allowed weight closest to the current one.
  struct Totals {
    double lower = 0;
    double upper = 0;
    double nearest = 0;
    double turnover = 0;
  };
  void count(Index stock, double sign, Totals& totals) const;

  const Mandate& mandate_;
  std::vector<Totals> sectors_;
  double turnover_of_selling_all_;
};

// Makes the moves that reduce the violation most, until there is none. False if it gets stuck.
// `preference` lists every stock, and breaks ties.
bool repair(const Mandate& mandate, const Indices& preference, Indices& stocks,
            const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_MANDATE_H_
