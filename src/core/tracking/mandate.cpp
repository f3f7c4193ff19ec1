#include "core/tracking/mandate.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdy::tracking {
namespace {

constexpr double kTolerance = 1e-10;
// Closing a gap in the weights costs turnover, and must count as progress all the same.
constexpr double kGapOverTurnover = 4;

double nearest_in(double value, double lower, double upper) {
  return std::min(std::max(value, lower), upper);
}

}  // namespace

LinearLimits LinearLimits::rows(const Indices& wanted) const {
  const Index size = size_of(wanted);
  LinearLimits kept{Matrix(size, coefficients.cols()), Vector(size), Vector(size)};
  for (Index r = 0; r < size; ++r) {
    kept.coefficients.row(r) = coefficients.row(wanted[r]);
    kept.lower[r] = lower[wanted[r]];
    kept.upper[r] = upper[wanted[r]];
  }
  return kept;
}

Sectors::Sectors(const LinearLimits& limits) : of_stock(limits.coefficients.cols(), -1) {
  for (Index r = 0; r < limits.count(); ++r) {
    const Vector row = limits.coefficients.row(r);
    bool is_sector = true;
    for (Index j = 0; j < row.size(); ++j) {
      is_sector = is_sector && (row[j] == 0 || (row[j] == 1 && of_stock[j] < 0));
    }
    (is_sector ? rows : other_rows).push_back(r);
    if (!is_sector) continue;
    for (Index j = 0; j < row.size(); ++j) {
      if (row[j] == 1) of_stock[j] = size_of(lower);
    }
    lower.push_back(limits.lower[r]);
    upper.push_back(limits.upper[r]);
  }
  std::replace(of_stock.begin(), of_stock.end(), Index{-1}, size_of(lower));
  lower.push_back(-kInfinity);
  upper.push_back(kInfinity);
}

void Mandate::set_limits(LinearLimits limits) {
  for (Index r = 0; r < limits.count(); ++r) {
    const double largest = limits.coefficients.row(r).cwiseAbs().maxCoeff();
    if (largest == 0) continue;
    limits.coefficients.row(r) /= largest;
    limits.lower[r] /= largest;
    limits.upper[r] /= largest;
  }
  limits_ = std::move(limits);
  sectors_ = Sectors(limits_);
}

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
      sectors_(mandate.sectors().lower.size()),
      turnover_of_selling_all_(mandate.current.lpNorm<1>()) {
  for (const Index stock : stocks) count(stock, 1, sectors_[mandate.sectors().of_stock[stock]]);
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
  const Sectors& limits = mandate_.sectors();
  Totals whole;
  double gap = 0;
  for (Index s = 0; s < size_of(sectors_); ++s) {
    Totals sector = sectors_[s];
    if (move.sell != kNoStock && limits.of_stock[move.sell] == s) count(move.sell, -1, sector);
    if (move.buy != kNoStock && limits.of_stock[move.buy] == s) count(move.buy, 1, sector);
    const double lower = std::max(sector.lower, limits.lower[s]);
    const double upper = std::min(sector.upper, limits.upper[s]);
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
