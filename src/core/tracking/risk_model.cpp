#include "core/tracking/risk_model.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <random>

namespace sturdy::tracking {
namespace {

// These gave the least error on the first halves of the benchmark's markets. The error is flat
// around each.
constexpr double kRiskHalfLife = 1;
// The sample gets as much say as the factor model once it has this many periods.
constexpr double kPeriodsOfPrior = 2500;
constexpr double kPeriodsOfDownsidePrior = 300;
// Selection seeks out the stocks whose risk is underestimated, so spreads are pulled together.
constexpr double kSpreadShrinkage = 0.3;
// News of one company says nothing of its correlations, which therefore see moves clipped at this
// many robust deviations.
constexpr double kClippedDeviations = 5;
// Every eigenvalue loses this share of the largest that pure noise would give.
constexpr double kNoiseEdgeShare = 0.6;
constexpr Index kComponents = 32;
// Components that have not converged by then are close to the edge, and count for little.
constexpr int kPowerSteps = 6;
constexpr double kLeastSpecificShare = 1e-7;

struct Components {
  Matrix series;
  Vector eigenvalues;
};

// The leading eigenvectors of a a', by subspace iteration.
Components leading_components(const Matrix& a, const Runtime& runtime) {
  const Tiled tiles = to_tiled(a);
  const Tiled transpose = tiles.transposed();
  Matrix start(a.rows(), std::min({kComponents, a.rows(), a.cols()}));
  std::minstd_rand random;
  for (Index i = 0; i < start.size(); ++i) start(i) = static_cast<double>(random() % 2001) - 1000;
  Tiled basis = to_tiled(start);
  for (int step = 0; step < kPowerSteps; ++step) {
    const Tiled image = cross(transpose, cross(tiles, basis, runtime), runtime);
    // The ridge lets a direction in which nothing moves fade away.
    Tiled overlaps = cross(image, image, runtime);
    const double ridge = 1e-10 * (1 + overlaps.at(0, 0));
    for (Index c = 0; c < overlaps.rows(); ++c) overlaps.at(c, c) += ridge;
    basis = cross(image.transposed(), inverse_root(std::move(overlaps), runtime), runtime);
  }
  const Eigen::SelfAdjointEigenSolver<Matrix> small(
      to_matrix(gram(cross(tiles, basis, runtime), runtime)));
  return {to_matrix(cross(basis.transposed(), to_tiled(small.eigenvectors()), runtime)),
          small.eigenvalues()};
}

// Series on which a stock's projections are its exposures to the factors.
Matrix factor_series(const Matrix& standard, const Runtime& runtime) {
  const Components components = leading_components(standard, runtime);
  const double shape = static_cast<double>(standard.cols()) / static_cast<double>(standard.rows());
  const double edge = kNoiseEdgeShare * std::pow(1 + std::sqrt(shape), 2);
  Matrix factors(standard.rows(), (components.eigenvalues.array() > edge).count());
  for (Index c = 0; c < factors.cols(); ++c) {
    const Index from = components.eigenvalues.size() - 1 - c;
    factors.col(c) =
        std::sqrt(1 - edge / components.eigenvalues[from]) * components.series.col(from);
  }
  return factors;
}

// Gives specific risk the variance that the scenarios lack, as they do where returns are missing.
Vector specific_variances(const Matrix& scenarios, const Vector& variances) {
  const Vector covered = scenarios.colwise().squaredNorm();
  return (variances - covered).cwiseMax(kLeastSpecificShare * variances);
}

// Clipped and weighted residuals. A column has length 1, less the share of its missing periods.
Matrix standard_residuals(const Market& market, const MarketModel& model, const Vector& recency) {
  const Vector roots = recency.cwiseSqrt();
  Matrix standard = model.residuals;
  for (Index j = 0; j < standard.cols(); ++j) {
    const auto missing = market.stocks.col(j).array().isNaN();
    const double scale = robust_scale(market.stocks.col(j) - model.betas[j] * market.index);
    const double limit = kClippedDeviations * std::max(scale, model.spreads[j] / 100);
    standard.col(j) = standard.col(j).cwiseMin(limit).cwiseMax(-limit).cwiseProduct(roots);
    const double length = standard.col(j).norm();
    if (length > 0) standard.col(j) *= std::sqrt(missing.select(0, recency).sum()) / length;
  }
  return standard;
}

// Vasicek's rule: each beta moves towards the mean by as much as its sampling variance warrants.
Vector shrunk_betas(const Vector& betas, const Vector& sampling_variances) {
  const Eigen::ArrayXd gaps = betas.array() - betas.mean();
  const double variety = gaps.square().mean();
  return betas.mean() + gaps * variety / (variety + sampling_variances.array());
}

}  // namespace

Risk sample_risk(const Market& market) {
  const Vector equal = recency_weights(market.index.size(), kInfinity);
  const MarketModel model(market, equal);
  const Matrix scenarios = model.filled(market.index) * std::sqrt(equal[0]);
  const Vector target = market.index * std::sqrt(equal[0]);
  const Vector variances =
      target.squaredNorm() * model.betas.cwiseAbs2() + model.spreads.cwiseAbs2();
  return {scenarios, target, 0, specific_variances(scenarios, variances),
          Vector::Zero(variances.size())};
}

RiskModel risk_model(const Market& market, const IndexWeights& index, bool downside,
                     const Runtime& runtime) {
  const Index periods = market.index.size();
  const Vector recency = recency_weights(periods, kRiskHalfLife);
  const MarketModel model(market, recency);
  const Matrix standard = standard_residuals(market, model, recency);
  const Matrix factors = factor_series(standard, runtime);
  const Vector spreads =
      model.spreads.array() * (median(model.spreads) / model.spreads.array()).pow(kSpreadShrinkage);
  const Vector index_returns = market.index.cwiseProduct(recency.cwiseSqrt());
  const Vector betas = shrunk_betas(
      model.betas, spreads.cwiseAbs2() * (recency.squaredNorm() / index_returns.squaredNorm()));

  // A series becomes its periods, then its exposures to the factors and to the index.
  const double prior = downside ? kPeriodsOfDownsidePrior : kPeriodsOfPrior;
  const double shrinkage = prior / (prior + static_cast<double>(periods));
  const auto as_scenarios = [&](double beta, const Vector& residuals) {
    Vector scenarios(periods + factors.cols() + 1);
    scenarios.head(periods) = std::sqrt(1 - shrinkage) * (beta * index_returns + residuals);
    scenarios.segment(periods, factors.cols()) =
        std::sqrt(shrinkage) * transpose_times(factors, residuals);
    scenarios[scenarios.size() - 1] = std::sqrt(shrinkage) * beta * index_returns.norm();
    return scenarios;
  };
  Risk risk{Matrix(periods + factors.cols() + 1, spreads.size()), {}, 0, {}, index.weights};
  for (Index j = 0; j < spreads.size(); ++j) {
    risk.scenarios.col(j) = as_scenarios(betas[j], spreads[j] * standard.col(j));
  }
  risk.specific = specific_variances(
      risk.scenarios, index_returns.squaredNorm() * betas.cwiseAbs2() + spreads.cwiseAbs2());

  const Vector rest = index.unexplained.cwiseProduct(recency.cwiseSqrt());
  const double rest_beta = rest.dot(index_returns) / index_returns.squaredNorm();
  const Vector own_rest = rest - rest_beta * index_returns;
  risk.target = times(risk.scenarios, index.weights) + as_scenarios(rest_beta, own_rest);
  const double unseen_noise = std::max(index.noise - as_scenarios(0, own_rest).squaredNorm(), 0.0);
  return {std::move(risk), unseen_noise};
}

}  // namespace sturdy::tracking
