#ifndef STURDYSVM_CORE_TRACKING_MARKET_H_
#define STURDYSVM_CORE_TRACKING_MARKET_H_

#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// Returns with a row per period and a column per stock. NaN marks a missing one.
struct Market {
  Matrix stocks;
  Vector index;
};

// The median of the values that are not NaN, or 0 if there is none.
double median(const Vector& values);

// The median absolute value, scaled to estimate the standard deviation of a normal variable.
double robust_scale(const Vector& values);

// The periods whose index return is more than `threshold` robust deviations from the median stock.
Indices wild_index_periods(const Market& market, double threshold, const Runtime& runtime);

// Each stock's robust regression on the index.
struct Surprises {
  Matrix residuals;
  Vector scales;  // Robust deviations; zero only if most of the market never moves.
};
Surprises surprises(const Market& market, const Runtime& runtime);

// Each stock's regression on the index, through the origin. A stock with hardly any returns is
// taken to be a typical one.
struct MarketModel {
  MarketModel(const Market& market, const Vector& period_weights);

  // The returns, with beta times the index in place of the missing ones.
  Matrix filled(const Vector& index) const;

  Vector betas;
  Matrix residuals;  // Zero where the return is missing.
  Vector spreads;    // Root mean square of the observed residuals; always positive.
};

// Weights that sum to 1 and halve with each `half_life` share of the periods back from the last.
Vector recency_weights(Index periods, double half_life);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_MARKET_H_
