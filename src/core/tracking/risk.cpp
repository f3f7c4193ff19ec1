#include "core/tracking/risk.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

Risk downside_of(Risk risk, Index periods) {
  risk.one_sided = periods;
  risk.scenarios.topRows(periods) *= std::sqrt(2.0);
  risk.target.head(periods) *= std::sqrt(2.0);
  return risk;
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
  const Matrix counted_rows = risk_->scenarios.array().colwise() * counted_.array();
  const Matrix products = to_matrix(gram(to_tiled(counted_rows), runtime));
  for (Index j = 0; j < products.cols(); ++j) {
    columns_[j] = products.col(j);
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

}  // namespace sturdy::tracking
