#include "core/tracking/risk.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/tracking/index_weights.h"

namespace sturdy::tracking {

Vector Risk::shortfall(const Indices& stocks, const Vector& weights) const {
  Vector gaps = target;
  for (Index i = 0; i < size_of(stocks); ++i) gaps -= weights[i] * scenarios.col(stocks[i]);
  for (Index t = 0; t < one_sided; ++t) gaps[t] = std::max(gaps[t], 0.0);
  return gaps;
}

Vector Risk::counted(const Indices& stocks, const Vector& weights) const {
  const Vector gaps = shortfall(stocks, weights);
  Vector counts = Vector::Ones(gaps.size());
  for (Index t = 0; t < one_sided; ++t) counts[t] = gaps[t] > 0 ? 1 : 0;
  return counts;
}

double Risk::value(const Indices& stocks, const Vector& weights) const {
  Vector active = -anchor;
  for (Index i = 0; i < size_of(stocks); ++i) active[stocks[i]] += weights[i];
  return (shortfall(stocks, weights).squaredNorm() + specific.dot(active.cwiseAbs2())) / 2;
}

Quadratic::Quadratic(const Risk& risk, Vector counted, const Indices& scope)
    : risk_(&risk),
      counted_(std::move(counted)),
      linear_(risk.specific.cwiseProduct(risk.anchor)),
      diagonal_(risk.specific),
      columns_(risk.specific.size()) {
  for (const Index stock : scope) {
    const Vector returns = risk.scenarios.col(stock).cwiseProduct(counted_);
    linear_[stock] += returns.dot(risk.target);
    diagonal_[stock] += returns.squaredNorm();
  }
}

const Vector& Quadratic::column(Index stock) {
  Vector& column = columns_[stock];
  if (column.size() == 0) {
    column = transpose_times(risk_->scenarios, counted_.cwiseProduct(risk_->scenarios.col(stock)));
    column[stock] = diagonal_[stock];
  }
  return column;
}

void Quadratic::make_all_columns(const Runtime& runtime) {
  Matrix rows = risk_->scenarios.transpose();
  for (Index t = 0; t < rows.cols(); ++t) rows.col(t) *= counted_[t];
  const Matrix gram = outer_gram(rows, runtime);
  for (Index j = 0; j < gram.cols(); ++j) {
    columns_[j] = gram.col(j);
    columns_[j].head(j) = gram.row(j).head(j).transpose();
    columns_[j][j] = diagonal_[j];
  }
}

Matrix Quadratic::block(const Indices& stocks) const {
  const auto entry = [&](Index a, Index b) {
    if (a == b) return diagonal_[a];
    if (columns_[a].size() > 0) return columns_[a][b];
    if (columns_[b].size() > 0) return columns_[b][a];
    return risk_->scenarios.col(a).cwiseProduct(counted_).dot(risk_->scenarios.col(b));
  };
  Matrix block(size_of(stocks), size_of(stocks));
  for (Index j = 0; j < block.cols(); ++j) {
    for (Index i = 0; i <= j; ++i) block(i, j) = block(j, i) = entry(stocks[i], stocks[j]);
  }
  return block;
}

Vector Quadratic::gradient(const Indices& stocks, const Vector& weights) {
  Vector slopes = -linear_;
  for (Index i = 0; i < size_of(stocks); ++i) slopes += weights[i] * column(stocks[i]);
  return slopes;
}

namespace {

constexpr double kRiskHalfLife = 1;
// The sample gets as much say as the factor model once it has this many periods.
constexpr double kPeriodsOfPrior = 300;
// Selection seeks out the stocks whose risk is underestimated, so spreads are pulled together.
constexpr double kSpreadShrinkage = 0.2;
constexpr Index kComponents = 3;
constexpr int kPowerSteps = 8;
constexpr double kLeastSpecificShare = 1e-7;

// An orthonormal basis near the leading left singular vectors, by subspace iteration.
Matrix leading_components(const Matrix& a, const Runtime& runtime) {
  Matrix basis(a.rows(), std::min(kComponents, std::min(a.rows(), a.cols()) / 5));
  std::minstd_rand random;
  for (Index i = 0; i < basis.size(); ++i) basis(i) = static_cast<double>(random() % 2001) - 1000;
  for (int step = 0; step < kPowerSteps; ++step) {
    runtime.parallel_for(
        basis.cols(), static_cast<double>(2 * a.size() * basis.cols()),
        [&](Index c) { basis.col(c) = times(a, transpose_times(a, basis.col(c))); });
    for (Index c = 0; c < basis.cols(); ++c) {
      for (Index d = 0; d < c; ++d) basis.col(c) -= basis.col(d).dot(basis.col(c)) * basis.col(d);
      basis.col(c).normalize();
    }
  }
  return basis;
}

// Gives specific risk the variance that the scenarios lack, as they do where returns are missing.
void complete(Risk& risk, const Vector& variances, Index periods, bool downside) {
  risk.specific = variances;
  for (Index j = 0; j < variances.size(); ++j) {
    risk.specific[j] -= risk.scenarios.col(j).squaredNorm();
  }
  risk.specific = risk.specific.cwiseMax(kLeastSpecificShare * variances);
  risk.one_sided = downside ? periods : 0;
  risk.scenarios.topRows(risk.one_sided) *= std::sqrt(2.0);
  risk.target.head(risk.one_sided) *= std::sqrt(2.0);
}

}  // namespace

Risk sample_risk(const Market& market, bool downside) {
  const Index periods = market.index.size();
  const Vector equal = recency_weights(periods, kInfinity);
  const MarketModel model(market, equal);
  Risk risk;
  risk.scenarios = model.filled(market.index) * std::sqrt(equal[0]);
  risk.target = market.index * std::sqrt(equal[0]);
  risk.anchor = Vector::Zero(model.betas.size());
  complete(risk, risk.target.squaredNorm() * model.betas.cwiseAbs2() + model.spreads.cwiseAbs2(),
           periods, downside);
  return risk;
}

Risk shrunk_risk(const Market& market, bool downside, const Runtime& runtime) {
  const Index periods = market.index.size();
  const Vector recency = recency_weights(periods, kRiskHalfLife);
  const Vector roots = recency.cwiseSqrt();
  MarketModel model(market, recency);
  const IndexWeights index = infer_index_weights(market.index, model, runtime);

  Matrix& standard = model.residuals;
  Vector spreads = model.spreads;
  const double typical_spread = median(spreads);
  for (Index j = 0; j < spreads.size(); ++j) {
    standard.col(j) = standard.col(j).cwiseProduct(roots) / spreads[j];
    spreads[j] *= std::pow(typical_spread / spreads[j], kSpreadShrinkage);
  }
  const Vector index_returns = market.index.cwiseProduct(roots);
  const Matrix components = leading_components(standard, runtime);
  Matrix factors(periods, components.cols() + 1);
  factors.leftCols(components.cols()) = components;
  factors.col(components.cols()) = index_returns.normalized();

  // A series becomes its periods, then its exposures to the factors.
  const double shrinkage = kPeriodsOfPrior / (kPeriodsOfPrior + static_cast<double>(periods));
  const auto as_scenarios = [&](const Vector& series) {
    Vector scenarios(periods + factors.cols());
    scenarios.head(periods) = std::sqrt(1 - shrinkage) * series;
    scenarios.tail(factors.cols()) = std::sqrt(shrinkage) * transpose_times(factors, series);
    return scenarios;
  };
  Risk risk;
  risk.scenarios.resize(periods + factors.cols(), spreads.size());
  for (Index j = 0; j < spreads.size(); ++j) {
    risk.scenarios.col(j) =
        as_scenarios(model.betas[j] * index_returns + spreads[j] * standard.col(j));
  }
  risk.anchor = index.weights;
  risk.target =
      times(risk.scenarios, index.weights) + as_scenarios(index.unexplained.cwiseProduct(roots));
  complete(risk, index_returns.squaredNorm() * model.betas.cwiseAbs2() + spreads.cwiseAbs2(),
           periods, downside);
  return risk;
}

}  // namespace sturdy::tracking
