#ifndef STURDYSVM_CORE_TRACKING_WEIGHT_PRIOR_H_
#define STURDYSVM_CORE_TRACKING_WEIGHT_PRIOR_H_

#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// What is known of an index's weights before its returns are seen. Like the sizes of companies they
// are lognormal, and large companies tend to move less on their own.
class WeightPrior {
 public:
  // `spreads` says how much each stock moves on its own.
  explicit WeightPrior(const Vector& spreads);

  Beliefs moments() const;
  // The moments of the prior times a normal likelihood of each weight. The prior's own level, slope
  // and width then take a step of the EM algorithm.
  Beliefs update(const Beliefs& likelihoods);

 private:
  Vector log_spreads_;  // Centred.
  Vector centres_;      // Of the log weights.
  double width_;
};

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_WEIGHT_PRIOR_H_
