#ifndef STURDYSVM_CORE_TRACKING_MANDATE_H_
#define STURDYSVM_CORE_TRACKING_MANDATE_H_

#include <vector>

#include "core/runtime.h"
#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// lower <= coefficients * weights <= upper. Every limit on more than one stock is such a row.
struct LinearLimits {
  Matrix coefficients;
  Vector lower;
  Vector upper;

  Index count() const { return lower.size(); }
  LinearLimits rows(const Indices& wanted) const;
};

// The rows that each sum a set of stocks, none of which is in an earlier such row. The stocks that
// are left form a last sector with no limits.
struct Sectors {
  Sectors() = default;
  explicit Sectors(const LinearLimits& limits);

  Indices of_stock;
  Doubles lower;
  Doubles upper;
  Indices rows;
  Indices other_rows;
};

// What a portfolio must satisfy.
struct Mandate {
  Index max_stocks;
  Vector lower;  // The limits on a stock's weight apply only when it is held.
  Vector upper;
  Indices required;
  double budget_lower;  // Limits on the sum of the weights.
  double budget_upper;
  Vector current;
  double max_turnover;  // Turnover is the sum of abs(weight - current).
  Vector trade_prices;  // What a unit of each stock's turnover adds to the objective.

  Index stock_count() const { return lower.size(); }
  bool counts_turnover() const { return max_turnover < kInfinity || trade_prices.maxCoeff() > 0; }
  bool is_required(Index stock) const;

  // Scales each row to a largest coefficient of 1, so that one tolerance suits all.
  void set_limits(LinearLimits limits);
  const LinearLimits& limits() const { return limits_; }
  const Sectors& sectors() const { return sectors_; }

 private:
  LinearLimits limits_;
  Sectors sectors_;
};

// Sells one stock and buys another. Either may be kNoStock.
constexpr Index kNoStock = -1;
struct Move {
  Index sell;
  Index buy;
};
Indices after_move(Indices stocks, Move move);

// Tells in closed form whether any weights on a set of stocks satisfy the mandate, apart from the
// rows that are not sectors.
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
