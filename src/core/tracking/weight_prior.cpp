#include "core/tracking/weight_prior.h"

#include <algorithm>
#include <cmath>

#include "core/tracking/market.h"

namespace sturdy::tracking {
namespace {

// The log weights of broad indices have about this standard deviation, and this slope on the log
// spread. The data move both.
constexpr double kUsualWidth = 1.1;
constexpr double kUsualSlope = -1;
// The usual slope has the say of this sum of squared log spreads, which some 20 stocks have.
constexpr double kSlopeEvidence = 2;
// From nearly equal weights to an index that holds few of the stocks.
constexpr double kLeastWidth = 0.1;
constexpr double kMostWidth = 4;
// The quadrature spans this many deviations of the prior and of the likelihood, with nodes close
// enough to resolve the narrower.
constexpr double kSpan = 5;
constexpr Index kNodes = 40;

struct Moments {
  double mean;
  double variance;
  double log_mean;
  double log_variance;
};

Moments tilted_moments(double centre, double width, double mean, double variance) {
  const double reach = kSpan * std::sqrt(variance);
  const double top = std::log(std::min(std::max(mean, 0.0) + reach, 2.0));
  double bottom = std::min(centre, top - 1) - kSpan * width;
  if (mean > reach) bottom = std::max(bottom, std::log(std::min(mean - reach, 1.0)));
  using Nodes = Eigen::Array<double, kNodes, 1>;
  const Nodes logs = Nodes::LinSpaced(bottom, top);
  const Nodes weights = logs.exp();
  const Nodes exponents =
      (logs - centre).square() / (2 * width * width) + (weights - mean).square() / (2 * variance);
  Nodes mass = (exponents.minCoeff() - exponents).max(-30).exp();
  mass /= mass.sum();
  const double first = (mass * weights).sum();
  const double log_first = (mass * logs).sum();
  return {first, (mass * (weights - first).square()).sum(), log_first,
          (mass * (logs - log_first).square()).sum()};
}

}  // namespace

WeightPrior::WeightPrior(const Vector& spreads)
    : log_spreads_(spreads.cwiseMax(median(spreads) / 2).array().log()), width_(kUsualWidth) {
  log_spreads_.array() -= log_spreads_.mean();
  centres_ = kUsualSlope * log_spreads_;
  centres_.array() -= std::log(moments().means.sum());
}

Beliefs WeightPrior::moments() const {
  const Vector means = (centres_.array() + width_ * width_ / 2).exp();
  return {means, std::expm1(width_ * width_) * means.cwiseAbs2()};
}

Beliefs WeightPrior::update(const Beliefs& likelihoods) {
  const Index count = centres_.size();
  Beliefs tilted{Vector(count), Vector(count)};
  Vector logs(count);
  double doubt = 0;
  for (Index j = 0; j < count; ++j) {
    const Moments found =
        tilted_moments(centres_[j], width_, likelihoods.means[j], likelihoods.variances[j]);
    tilted.means[j] = found.mean;
    tilted.variances[j] = found.variance;
    logs[j] = found.log_mean;
    doubt += found.log_variance;
  }
  const double slope = (log_spreads_.dot(logs) + kSlopeEvidence * kUsualSlope) /
                       (log_spreads_.squaredNorm() + kSlopeEvidence);
  centres_ = logs.mean() + slope * log_spreads_.array();
  const double variance = ((logs - centres_).squaredNorm() + doubt) / static_cast<double>(count);
  width_ = std::clamp(std::sqrt(variance), kLeastWidth, kMostWidth);
  return tilted;
}

}  // namespace sturdy::tracking
