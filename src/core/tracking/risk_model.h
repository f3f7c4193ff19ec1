#ifndef STURDYSVM_CORE_TRACKING_RISK_MODEL_H_
#define STURDYSVM_CORE_TRACKING_RISK_MODEL_H_

#include "core/tracking/index_weights.h"
#include "core/tracking/risk.h"

// Twice a risk's value is a mean squared tracking error per period. The first scenarios are the
// periods of the market.
namespace sturdy::tracking {

// The error on the returns as they were.
Risk sample_risk(const Market& market);

struct RiskModel {
  Risk risk;
  double unavoidable;  // The mean square that comes from not knowing the index, whatever is held.
};

// The error to come against the index's present weights, which become the anchor. The covariance is
// mostly that of the index, the principal components that stand out from noise, and a diagonal.
// Only the periods can tell a shortfall from a gain, so for `downside` they get more say.
RiskModel risk_model(const Market& market, const IndexWeights& index, bool downside,
                     const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_RISK_MODEL_H_
