#ifndef STURDYSVM_CORE_TWIN_SCORE_H_
#define STURDYSVM_CORE_TWIN_SCORE_H_

#include "core/twin/model.h"

// How well planes predict. No single row can sway these measures, whatever the model's loss is.
namespace sturdy::twin {

// The weighted sum of errors between 0 and 1. An error is the Brier score of the decision value
// cut off at the margins, or a squared residual that levels off.
double bounded_error(const Model& model, const Planes& planes, const Cases& cases);

// The weighted sum of what stands for minus twice a row's log-likelihood.
double deviance(const Model& model, const Planes& planes, const Cases& cases);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SCORE_H_
