#include "core/tracking/index_weights.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/tracking/algebra.h"

namespace sturdy::tracking {
namespace {

constexpr double kHalfLife = 0.35;
constexpr double kBudgetDeviation = 0.02;
constexpr double kOutlierDeviations = 3;
constexpr double kLeastNoise = 1e-10;
constexpr double kEvidenceForFixedWeights = 2;
constexpr int kProbes = 4;
constexpr int kMaxSteps = 40;

// Each return times the ratio of the stock's weight in that period to its weight now.
Matrix drifted(Matrix returns, const Vector& index) {
  for (Index j = 0; j < returns.cols(); ++j) {
    double ratio = 1;
    for (Index t = returns.rows() - 1; t >= 0; --t) {
      const double step = std::max(1 + index[t], 0.05) / std::max(1 + returns(t, j), 0.05);
      ratio = std::clamp(ratio * step, 1e-3, 1e3);
      returns(t, j) *= ratio;
    }
  }
  return returns;
}

// Large companies tend to move less on their own.
Vector prior_weights(const Vector& spreads) {
  const Vector sizes = spreads.cwiseMax(median(spreads) / 2).cwiseInverse();
  return sizes / sizes.sum();
}

// Newton's method on the weights, with the noise and the outliers estimated along the way.
class WeightRegression {
 public:
  WeightRegression(const Matrix& returns, const Vector& index, const Vector& prior,
                   const Runtime& runtime)
      : periods_(index.size()),
        row_scales_(row_scales(index)),
        design_(design(returns)),
        ridge_(design_, runtime),
        data_(design(index)),
        row_weights_(Vector::Ones(periods_ + 1)),
        weights_(prior) {
    // Wider universes are more concentrated, relative to their mean weight.
    const double shape = std::min(1.0, 4 / std::sqrt(static_cast<double>(prior.size())));
    for (int step = 0; step < kMaxSteps; ++step) {
      const Vector before = weights_;
      const double noise_before = noise_;
      advance(prior, shape);
      if ((weights_ - before).lpNorm<1>() < 0.02 && noise_ > 0.7 * noise_before) break;
    }
  }

  const Vector& weights() const { return weights_; }

  // The log-likelihood gained by adding `change` to the fitted returns, and refitting.
  double evidence_for(const Vector& change) const {
    Vector direction = design(change);
    direction[periods_] = 0;
    return direction.cwiseProduct(row_weights_).dot(residuals_ - ridge_.residuals(direction) / 2) /
           noise_;
  }

 private:
  // Gives the index a mean square of 1, and recent periods more say.
  static Vector row_scales(const Vector& index) {
    const Vector recency = recency_weights(index.size(), kHalfLife);
    return (recency * (static_cast<double>(index.size()) / recency.dot(index.cwiseAbs2())))
        .cwiseSqrt();
  }

  // Scales the rows, and adds one that asks the weights to sum to 1.
  Matrix design(const Matrix& returns) const {
    Matrix rows = Matrix::Constant(periods_ + 1, returns.cols(), 1 / kBudgetDeviation);
    for (Index j = 0; j < rows.cols(); ++j) {
      rows.col(j).head(periods_) = returns.col(j).cwiseProduct(row_scales_);
    }
    return rows;
  }

  void advance(const Vector& prior, double shape) {
    row_weights_.head(periods_) = outlier_weights();
    row_weights_[periods_] = std::min(noise_, 1.0);
    ridge_.factorise(row_weights_, weights_.cwiseAbs2() / (shape * noise_));
    const Vector centre = 2 * weights_ - weights_.cwiseAbs2().cwiseQuotient(prior);
    const Vector newton = centre + ridge_.solve(data_ - times(design_, centre));
    residuals_ = data_ - times(design_, newton);
    const double squares = row_weights_.cwiseProduct(residuals_).dot(residuals_);
    noise_ = std::max(squares / std::max(residual_freedom(), 1.0), kLeastNoise);
    // A falling weight takes its step in 1 / weight, so that it stays positive.
    for (Index j = 0; j < weights_.size(); ++j) {
      weights_[j] =
          newton[j] > weights_[j] ? newton[j] : weights_[j] / (2 - newton[j] / weights_[j]);
    }
  }

  Vector outlier_weights() const {
    Vector weights = Vector::Ones(periods_);
    if (residuals_.size() == 0) return weights;
    const double limit = kOutlierDeviations * robust_scale(residuals_.head(periods_));
    for (Index t = 0; limit > 0 && t < periods_; ++t) {
      const double size = std::abs(residuals_[t]);
      if (size > limit) weights[t] = std::max(limit * limit / (size * size), kLeastNoise);
    }
    return weights;
  }

  // The rows less the effective number of weights, by Hutchinson's estimate with fixed probes.
  double residual_freedom() const {
    const Vector roots = row_weights_.cwiseSqrt();
    std::minstd_rand random;
    Vector signs(roots.size());
    double total = 0;
    for (int probe = 0; probe < kProbes; ++probe) {
      for (Index t = 0; t < signs.size(); ++t) signs[t] = (random() & 1024U) != 0 ? 1 : -1;
      total += signs.cwiseProduct(roots).dot(ridge_.residuals(signs.cwiseQuotient(roots)));
    }
    return total / kProbes;
  }

  Index periods_;
  Vector row_scales_;
  Matrix design_;
  Ridge ridge_;
  Vector data_;
  Vector row_weights_;
  Vector weights_;
  Vector residuals_;
  double noise_ = 0.01;
};

IndexWeights explain(const Vector& index, const Matrix& returns, const Vector& estimate) {
  const Vector weights = estimate / estimate.sum();
  return {weights, index - times(returns, weights)};
}

}  // namespace

IndexWeights infer_index_weights(const Vector& index, const MarketModel& model,
                                 const Runtime& runtime) {
  const Vector prior = prior_weights(model.spreads);
  const Matrix returns = model.filled(index);
  const Matrix drifting = drifted(returns, index);
  const WeightRegression fixed_shares(drifting, index, prior, runtime);
  const Vector& weights = fixed_shares.weights();
  const Vector change = times(returns, weights) - times(drifting, weights);
  if (fixed_shares.evidence_for(change) > kEvidenceForFixedWeights) {
    return explain(index, returns, WeightRegression(returns, index, prior, runtime).weights());
  }
  return explain(index, drifting, weights);
}

}  // namespace sturdy::tracking
