#ifndef STURDYSVM_CORE_LEARN_LEARNER_H_
#define STURDYSVM_CORE_LEARN_LEARNER_H_

#include <functional>

#include "core/learn/observations.h"
#include "core/noise/noise_model.h"

namespace sturdy {

// A kernel, and what was found out about the rows while it was learnt.
struct Lesson {
  Sites sites;
  SiteTable table;
  Mixture mixture;
  // In regression, the function's variance over the noise's: twice the square loss's cost. In
  // classification, the function's variance on the probit scale.
  double signal = 1;
  // In regression, the verdict on every row's held-out residual, and the mean of the sound y.
  Noise noise;
  double center = 0;
};

// Climbs the likelihood of held-out predictions: each row's, given those before it. `variables`
// has the user's variable of each column, and `progress` is told the share that is done.
Lesson learn_kernel(const Features& x, const Indices& variables, const Response& response,
                    const Runtime& runtime, const std::function<void(double)>& progress);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_LEARNER_H_
