#ifndef STURDYSVM_CORE_TRACKING_RISK_MODELS_H_
#define STURDYSVM_CORE_TRACKING_RISK_MODELS_H_

#include "core/tracking/cleaning.h"
#include "core/tracking/risk.h"

// Twice a risk's value is a mean squared tracking error per period. With `downside` it is twice the
// mean squared shortfall, which is the same thing when errors are symmetric.
namespace sturdy::tracking {

// The error on the returns as they were.
Risk sample_risk(const Market& market, bool downside);

// The error against the index's inferred present weights, which become the anchor. The covariance
// is shrunk towards the index, a few principal components and a diagonal.
Risk shrunk_risk(const Market& market, bool downside, const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_RISK_MODELS_H_
