#include "core/tracking/market.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/statistics.h"

namespace sturdy::tracking {
namespace {

constexpr double kWorkPerMedianValue = 30;
// With fewer stocks, their median says nothing about the market.
constexpr Index kStocksForConsensus = 5;
// With fewer returns, a beta of 1 is the better guess.
constexpr Index kPeriodsForRegression = 8;

// Least squares on the periods in which the stock stays near the index.
double robust_beta(const Vector& stock, const Vector& index) {
  const Vector gaps = stock - index;
  const double limit = 5 * robust_scale(gaps);
  double cross = 0;
  double square = 0;
  for (Index t = 0; t < gaps.size(); ++t) {
    if (!(std::abs(gaps[t]) <= limit)) continue;
    cross += stock[t] * index[t];
    square += index[t] * index[t];
  }
  return square > 0 ? cross / square : 1;
}

}  // namespace

double median(const Vector& values) {
  Doubles seen(values.data(), values.data() + values.size());
  seen.erase(std::remove_if(seen.begin(), seen.end(), [](double v) { return std::isnan(v); }),
             seen.end());
  if (seen.empty()) return 0;
  const auto middle = seen.begin() + size_of(seen) / 2;
  std::nth_element(seen.begin(), middle, seen.end());
  return *middle;
}

double robust_scale(const Vector& values) {
  return kSdPerMedianDistance * median(values.cwiseAbs());
}

Indices wild_index_periods(const Market& market, double threshold, const Runtime& runtime) {
  if (market.stocks.cols() < kStocksForConsensus) return {};
  Vector gaps(market.index.size());
  const double work = kWorkPerMedianValue * static_cast<double>(market.stocks.size());
  runtime.parallel_for(gaps.size(), work, [&](Index t) {
    gaps[t] = market.index[t] - median(market.stocks.row(t).transpose());
  });
  const double scale = std::max(robust_scale(gaps), robust_scale(market.index) / 4);
  Indices wild;
  for (Index t = 0; t < gaps.size(); ++t) {
    if (scale > 0 && std::abs(gaps[t]) > threshold * scale) wild.push_back(t);
  }
  return wild;
}

Surprises surprises(const Market& market, const Runtime& runtime) {
  Matrix residuals = market.stocks;
  Vector scales(residuals.cols());
  const double work = 2 * kWorkPerMedianValue * static_cast<double>(residuals.size());
  runtime.parallel_for(residuals.cols(), work, [&](Index j) {
    residuals.col(j) -= robust_beta(residuals.col(j), market.index) * market.index;
    scales[j] = robust_scale(residuals.col(j));
  });
  // A stock that seldom trades has almost no spread, yet its moves are real.
  const double least_scale = std::max(median(scales) / 2, robust_scale(market.index) / 4);
  return {std::move(residuals), scales.cwiseMax(least_scale)};
}

MarketModel::MarketModel(const Market& market, const Vector& period_weights)
    : betas(market.stocks.cols()), residuals(market.stocks), spreads(market.stocks.cols()) {
  const double index_spread = std::sqrt(period_weights.dot(market.index.cwiseAbs2()));
  for (Index j = 0; j < residuals.cols(); ++j) {
    Vector seen = period_weights;
    for (Index t = 0; t < seen.size(); ++t) {
      if (std::isnan(residuals(t, j))) residuals(t, j) = seen[t] = 0;
    }
    const Vector weighted_index = seen.cwiseProduct(market.index);
    const bool enough = (seen.array() > 0).count() >= kPeriodsForRegression;
    const double square = enough ? weighted_index.dot(market.index) : 0;
    betas[j] = square > 0 ? weighted_index.dot(residuals.col(j)) / square : 1;
    for (Index t = 0; t < seen.size(); ++t) {
      if (seen[t] > 0) residuals(t, j) -= betas[j] * market.index[t];
    }
    spreads[j] =
        square > 0 ? std::sqrt(seen.dot(residuals.col(j).cwiseAbs2()) / seen.sum()) : std::nan("");
  }
  const double typical = median(spreads);
  for (Index j = 0; j < spreads.size(); ++j) {
    spreads[j] = std::max(std::isnan(spreads[j]) ? typical : spreads[j], 1e-6 * index_spread);
  }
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
