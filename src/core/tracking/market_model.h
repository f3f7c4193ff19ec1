#ifndef STURDYSVM_CORE_TRACKING_MARKET_MODEL_H_
#define STURDYSVM_CORE_TRACKING_MARKET_MODEL_H_

#include "core/tracking/cleaning.h"

namespace sturdy::tracking {

// Each stock's regression on the index, through the origin.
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

#endif  // STURDYSVM_CORE_TRACKING_MARKET_MODEL_H_
