#include "core/tracking/market_model.h"

#include <cmath>

namespace sturdy::tracking {

MarketModel::MarketModel(const Market& market, const Vector& period_weights)
    : betas(market.stocks.cols()), residuals(market.stocks), spreads(market.stocks.cols()) {
  const double index_spread = std::sqrt(period_weights.dot(market.index.cwiseAbs2()));
  for (Index j = 0; j < residuals.cols(); ++j) {
    Vector seen = period_weights;
    for (Index t = 0; t < seen.size(); ++t) {
      if (std::isnan(residuals(t, j))) residuals(t, j) = seen[t] = 0;
    }
    const Vector weighted_index = seen.cwiseProduct(market.index);
    const double square = weighted_index.dot(market.index);
    betas[j] = square > 0 ? weighted_index.dot(residuals.col(j)) / square : 1;
    for (Index t = 0; t < seen.size(); ++t) {
      if (seen[t] > 0) residuals(t, j) -= betas[j] * market.index[t];
    }
    spreads[j] =
        square > 0 ? std::sqrt(seen.dot(residuals.col(j).cwiseAbs2()) / seen.sum()) : index_spread;
  }
  spreads = spreads.cwiseMax(1e-6 * index_spread);
}

Matrix MarketModel::filled(const Vector& index) const {
  Matrix returns = residuals;
  for (Index j = 0; j < returns.cols(); ++j) returns.col(j) += betas[j] * index;
  return returns;
}

Vector recency_weights(Index periods, double half_life) {
  const double decay = std::exp2(-1 / (half_life * static_cast<double>(periods)));
  Vector weights = Vector::Ones(periods);
  for (Index t = periods - 2; t >= 0; --t) weights[t] = decay * weights[t + 1];
  return weights / weights.sum();
}

}  // namespace sturdy::tracking
