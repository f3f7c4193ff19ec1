#include "core/start/leverage.h"

#include "core/data/statistics.h"

namespace sturdy {

Doubles leverage_shares(const Space& space, const Doubles& weights, double multiple) {
  constexpr double kNegligible = 1e-4;
  Doubles shares = space.diagonal();
  const double limit = multiple * weighted_quantile(shares, weights, 0.5);
  for (double& share : shares) {
    const double ratio = limit > 0 && share > limit ? limit / share : 1;
    share = ratio * ratio < kNegligible ? 0 : ratio * ratio;
  }
  return shares;
}

}  // namespace sturdy
