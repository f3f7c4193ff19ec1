#include "core/tracking/mandate.h"

#include <algorithm>
#include <cmath>

namespace sturdy::tracking {
namespace {

constexpr double kTolerance = 1e-10;
// Closing a gap in the weights costs turnover, and must count as progress all the same.
constexpr double kGapOverTurnover = 4;

double nearest_in(double value, double lower, double upper) {
  return std::min(std::max(value, lower), upper);
}

}  // namespace

bool Mandate::is_required(Index stock) const {
  return std::find(required.begin(), required.end(), stock) != required.end();
}

Indices after_move(Indices stocks, Move move) {
  stocks.erase(std::remove(stocks.begin(), stocks.end(), move.sell), stocks.end());
  if (move.buy != kNoStock) stocks.push_back(move.buy);
  return stocks;
}

Feasibility::Feasibility(const Mandate& mandate, const Indices& stocks)
    : mandate_(mandate),
      sectors_(mandate.sector_lower.size()),
      turnover_of_selling_all_(mandate.current.lpNorm<1>()) {
  for (const Index stock : stocks) count(stock, 1, sectors_[mandate.sector[stock]]);
}

void Feasibility::count(Index stock, double sign, Totals& totals) const {
  const double current = mandate_.current[stock];
  const double nearest = nearest_in(current, mandate_.lower[stock], mandate_.upper[stock]);
  totals.lower += sign * mandate_.lower[stock];
  totals.upper += sign * mandate_.upper[stock];
  totals.nearest += sign * nearest;
  totals.turnover += sign * (std::abs(nearest - current) - std::abs(current));
}

// Moving each stock, then each sector, then the whole to its nearest allowed weight trades least,
// since no later stage can undo an earlier one.
double Feasibility::violation(Move move) const {
  Totals whole;
  double gap = 0;
  for (Index s = 0; s < size_of(sectors_); ++s) {
    Totals sector = sectors_[s];
    if (move.sell != kNoStock && mandate_.sector[move.sell] == s) count(move.sell, -1, sector);
    if (move.buy != kNoStock && mandate_.sector[move.buy] == s) count(move.buy, 1, sector);
    const double lower = std::max(sector.lower, mandate_.sector_lower[s]);
    const double upper = std::min(sector.upper, mandate_.sector_upper[s]);
    const double nearest = nearest_in(sector.nearest, lower, upper);
    gap += std::max(lower - upper, 0.0);
    whole.lower += lower;
    whole.upper += upper;
    whole.nearest += nearest;
    whole.turnover += sector.turnover + std::abs(nearest - sector.nearest);
  }
  gap += std::max(whole.lower - mandate_.budget_upper, 0.0) +
         std::max(mandate_.budget_lower - whole.upper, 0.0);
  const double invested = nearest_in(whole.nearest, mandate_.budget_lower, mandate_.budget_upper);
  const double turnover =
      turnover_of_selling_all_ + whole.turnover + std::abs(invested - whole.nearest);
  const double total = kGapOverTurnover * gap + std::max(turnover - mandate_.max_turnover, 0.0);
  return total > kTolerance ? total : 0;
}

bool repair(const Mandate& mandate, const Indices& preference, Indices& stocks,
            const Runtime& runtime) {
  for (;;) {
    const Feasibility feasibility(mandate, stocks);
    double least = feasibility.violation();
    if (least == 0) return true;

    std::vector<bool> held(preference.size());
    for (const Index stock : stocks) held[stock] = true;
    Indices sells = {kNoStock};
    Indices buys;
    for (const Index stock : preference) {
      if (!held[stock]) buys.push_back(stock);
      if (held[stock] && !mandate.is_required(stock)) sells.insert(sells.begin() + 1, stock);
    }
    buys.push_back(kNoStock);

    Move best{kNoStock, kNoStock};
    for (const Index sell : sells) {
      runtime.check_interrupt();
      if (sell == kNoStock && size_of(stocks) >= mandate.max_stocks) continue;
      for (const Index buy : buys) {
        const double violation = feasibility.violation({sell, buy});
        if (violation < least - kTolerance / 2) {
          least = violation;
          best = {sell, buy};
        }
      }
    }
    if (best.sell == kNoStock && best.buy == kNoStock) return false;
    stocks = after_move(stocks, best);
  }
}

}  // namespace sturdy::tracking
