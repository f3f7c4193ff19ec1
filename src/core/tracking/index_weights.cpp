#include "core/tracking/index_weights.h"

#include <algorithm>
#include <cmath>

#include "core/tracking/algebra.h"
#include "core/tracking/weight_prior.h"

namespace sturdy::tracking {
namespace {

// Members and share counts change, so old periods say less. A share of the periods.
constexpr double kHalfLife = 0.5;
// How far from 1 the weights may sum, since the table may lack some members.
constexpr double kBudgetDeviation = 0.02;
// A lower limit also discounts sound periods, each of which is a scarce equation.
constexpr double kOutlierDeviations = 4;
// The noise of a real index, as a share of its mean square. It has the say of one period, which
// keeps more stocks than periods from fitting that noise exactly.
constexpr double kUsualNoise = 0.003;
constexpr double kLeastRowWeight = 1e-9;
// In log-likelihood. Most indices have fixed share counts, so the other kind must earn its place.
constexpr double kEvidenceForFixedWeights = 2;
// All weights are updated at once, which overshoots unless the step is shortened.
constexpr double kStepShare = 0.7;
// The prior may be too flat for any normal belief to match, and then counts this much beside the
// data.
constexpr double kLeastPriorShare = 0.1;
// Changes in the weights that sum to less than this no longer alter the tracking error.
constexpr double kSettledChange = 0.01;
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

// Stands a normal belief in for each weight's prior, such that the regression gives the weight the
// mean and variance that the true prior would. The noise and the outliers are estimated meanwhile.
class WeightRegression {
 public:
  WeightRegression(const Matrix& returns, const Vector& index, const Vector& spreads,
                   const Runtime& runtime)
      : periods_(index.size()),
        row_scales_(row_scales(index)),
        design_(design(returns)),
        ridge_(design_, runtime),
        data_(design(index)),
        row_weights_(Vector::Ones(periods_ + 1)),
        prior_(spreads),
        stand_ins_(prior_.moments()),
        weights_(stand_ins_.means) {
    for (int step = 0; step < kMaxSteps; ++step) {
      const Vector before = weights_;
      const double noise_before = noise_;
      regress();
      match_prior();
      if ((weights_ - before).lpNorm<1>() < kSettledChange && noise_ > 0.7 * noise_before) break;
    }
  }

  IndexWeights result(const Vector& index, const Matrix& returns) const {
    const Vector weights = weights_ / weights_.sum();
    const Vector held_out = residuals_.cwiseQuotient(ridge_.residual_shares().cwiseMax(1e-9));
    return {weights, index - times(returns, weights),
            held_out.head(periods_).squaredNorm() / row_scales_.squaredNorm()};
  }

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

  void regress() {
    row_weights_.head(periods_) = outlier_weights();
    row_weights_[periods_] = std::min(noise_, 1.0);
    ridge_.factorise(row_weights_, noise_, stand_ins_.variances);
    posterior_.means = stand_ins_.means + ridge_.solve(data_ - times(design_, stand_ins_.means));
    // Rounding must leave each variance positive, and below its stand-in's.
    posterior_.variances = ridge_.posterior_variances()
                               .cwiseMax(1e-12 * stand_ins_.variances)
                               .cwiseMin((1 - 1e-6) * stand_ins_.variances);
    residuals_ = data_ - times(design_, posterior_.means);
    const double freedom = static_cast<double>(design_.rows() - design_.cols()) +
                           posterior_.variances.cwiseQuotient(stand_ins_.variances).sum();
    const double squares = row_weights_.cwiseProduct(residuals_).dot(residuals_);
    noise_ = (squares + kUsualNoise) / (std::max(freedom, 0.0) + 1);
  }

  void match_prior() {
    using Array = Eigen::ArrayXd;
    Array precisions = stand_ins_.variances.array().inverse();
    Array pulls = stand_ins_.means.array() * precisions;
    const Array data_precisions = posterior_.variances.array().inverse() - precisions;
    const Array data_pulls = posterior_.means.array() / posterior_.variances.array() - pulls;
    const Beliefs tilted = prior_.update({data_pulls / data_precisions, 1 / data_precisions});
    const Array least = kLeastPriorShare * data_precisions.min(tilted.means.array().pow(-2));
    const Array wanted = (1 / tilted.variances.array() - data_precisions).max(least);
    precisions += kStepShare * (wanted - precisions);
    pulls += kStepShare * (tilted.means.array() * (wanted + data_precisions) - data_pulls - pulls);
    stand_ins_ = {pulls / precisions, 1 / precisions};
    weights_ = tilted.means;
  }

  Vector outlier_weights() const {
    Vector weights = Vector::Ones(periods_);
    if (residuals_.size() == 0) return weights;
    const double limit = kOutlierDeviations * robust_scale(residuals_.head(periods_));
    for (Index t = 0; limit > 0 && t < periods_; ++t) {
      const double size = std::abs(residuals_[t]);
      if (size > limit) weights[t] = std::max(limit * limit / (size * size), kLeastRowWeight);
    }
    return weights;
  }

  Index periods_;
  Vector row_scales_;
  Matrix design_;
  Ridge ridge_;
  Vector data_;
  Vector row_weights_;
  WeightPrior prior_;
  Beliefs stand_ins_;
  Beliefs posterior_;
  Vector weights_;
  Vector residuals_;
  double noise_ = kUsualNoise;
};

}  // namespace

IndexWeights infer_index_weights(const Market& market, const Runtime& runtime) {
  const Vector& index = market.index;
  const MarketModel model(market, recency_weights(index.size(), kInfinity));
  const Matrix returns = model.filled(index);
  const Matrix drifting = drifted(returns, index);
  const WeightRegression fixed_shares(drifting, index, model.spreads, runtime);
  IndexWeights found = fixed_shares.result(index, drifting);
  const Vector change = times(returns, found.weights) - times(drifting, found.weights);
  if (fixed_shares.evidence_for(change) <= kEvidenceForFixedWeights) return found;
  return WeightRegression(returns, index, model.spreads, runtime).result(index, returns);
}

IndexWeights known_index_weights(const Market& market, const Vector& weights) {
  const Vector& index = market.index;
  IndexWeights known{weights, Vector::Zero(index.size()), 0};
  // The past index had other members and share counts, so it is consulted only for what is missing.
  if (weights.sum() < 1 - 1e-9) {
    const Vector equal = recency_weights(index.size(), kInfinity);
    const Matrix returns = MarketModel(market, equal).filled(index);
    const Vector fixed_shares = index - times(drifted(returns, index), weights);
    const Vector fixed_weights = index - times(returns, weights);
    const Vector missing = (1 - weights.sum()) * index;
    const bool drifts = (fixed_shares - missing).norm() <= (fixed_weights - missing).norm();
    known.unexplained = drifts ? fixed_shares : fixed_weights;
    known.noise = equal.dot((known.unexplained - missing).cwiseAbs2());
  }
  return known;
}

}  // namespace sturdy::tracking
